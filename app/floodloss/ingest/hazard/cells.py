"""A band's values by window, with an eye on those that look like codes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rasterio.enums import MaskFlags
from rasterio.errors import RasterioError
from rasterio.windows import Window

from floodloss.errors import BadInput
from floodloss.hazards.grid import Floats
from floodloss.hazards.tiles import DIGITS
from floodloss.ingest.hazard.files import Band

DRY = -np.inf
USUAL_CODES = (
    *(-(10**digits - 1) for digits in range(2, 9)),
    *(-32768, -32767, -9998, -8888, -7777, -9999.99, -9999.9, -999.99, -999.9, -99.99, -99.9),
    *(-(10**digits) for digits in range(4, 9)),
    *(999, 9999, 32767, 65535, 99999),
)
HUGE = 1e9
# A true 999 mm lies among other depths, and is no more common than they are.
GAP, SPIKE_SHARE, SPIKE_CELLS = 1.1, 0.05, 1000


@dataclass(frozen=True)
class Codes:
    """What the user says of values as the file stores them."""

    nodata: Sequence[float] = ()
    dry: Sequence[float] = ()
    keep: Sequence[float] = ()
    nodata_is_dry: bool = False


class Reader:
    """Gives values times `factor`, NaN for no data, and DRY for cells that are coded as dry."""

    def __init__(self, band: Band, codes: Codes, factor: float = 1) -> None:
        self.band, self.grid, self._codes = band, band.grid, codes
        dataset, at = band.dataset, band.index - 1
        self._scale, self._offset = dataset.scales[at] * factor, dataset.offsets[at] * factor
        self._is_masked = MaskFlags.all_valid not in dataset.mask_flag_enums[at]
        kind = np.dtype(dataset.dtypes[at])
        ends = (np.iinfo(kind).min, np.iinfo(kind).max) if kind.kind in "iu" else ()
        as_stored = kind.type if kind.kind == "f" else float
        usual, kept = ({float(as_stored(c)) for c in each} for each in (USUAL_CODES, codes.keep))
        self._suspects = sorted({*usual, *ends} - {0, *kept})
        self._found: Counter[float] = Counter()
        self._others, self._lowest, self._highest = 0, 0.0, 0.0

    def read(self, window: Window) -> Floats:
        dataset, index, codes = self.band.dataset, self.band.index, self._codes
        try:
            raw = dataset.read(index, window=window)
            missing = ~np.isfinite(raw)
            if self._is_masked:
                missing |= dataset.read_masks(index, window=window) == 0
        except RasterioError as error:
            cause = error.__cause__ or error
            raise BadInput(f"{self.band.file} is damaged or cut short: {cause}") from error
        dry = np.zeros_like(missing)
        for marks, listed in ((missing, codes.nodata), (dry, codes.dry)):
            for code in listed:
                # Nobody types all the digits of -3.4028235e38.
                marks |= np.abs(raw) >= HUGE if abs(code) >= HUGE else raw == code
        self._tally(raw[(raw != 0) & ~(missing | dry)])
        values: Floats = np.multiply(
            raw, self._scale, dtype=float, where=~missing, out=np.empty(raw.shape)
        )
        values[missing] = DRY if codes.nodata_is_dry else np.nan
        values += self._offset
        values[dry] = DRY
        return values

    def read_at(self, x: Floats, y: Floats, crs: str) -> Floats:
        """The values of the cells that these points lie in; NaN off the map."""
        column, row = self.grid.locate(x, y, crs)
        values = np.full(len(x), np.nan)
        if (inside := self.grid.holds(column, row)).any():
            columns, rows = column[inside].astype(int), row[inside].astype(int)
            left, top = columns.min(), rows.min()
            window = Window(left, top, columns.max() - left + 1, rows.max() - top + 1)
            values[inside] = self.read(window)[rows - top, columns - left]
        return values

    def refuse_codes(self, may_be_dry: bool = True) -> None:
        """Call it once all is read."""
        found = {
            code: count
            for code, count in sorted(self._found.items())
            if not GAP * self._lowest <= code <= GAP * self._highest
            or count > max(SPIKE_CELLS, SPIKE_SHARE * self._others)
        }
        if found:
            listed = " and ".join(f"{code:.8g} in {count:,} cells" for code, count in found.items())
            code = f"{next(iter(found)):.8g}"
            dry = f"--dry {code} if it means dry, " if may_be_dry else ""
            raise BadInput(
                f"{self.band.file} holds {listed}: a code, it seems, that the file does not "
                f"declare. For each, add --nodata {code} if it means unknown, {dry}or "
                f"--keep {code} if it is a true value."
            )

    def refuse_negatives(self) -> None:
        """Of a further raster, where they would pass for 0. Call it once all is read."""
        if round(lowest := self._lowest * self._scale + self._offset, DIGITS) < 0:
            raise BadInput(
                f"{self.band.file} holds values down to {lowest:.8g}, and a further raster may "
                "have none below 0. Give magnitudes, or add --nodata if that is a code."
            )

    def _tally(self, raw: Floats) -> None:
        if not raw.size:
            return
        lowest, highest = float(raw.min()), float(raw.max())
        suspects = [code for code in self._suspects if lowest <= code <= highest]
        for code in {*suspects, *(end for end in (lowest, highest) if abs(end) >= HUGE)}:
            if count := int(np.count_nonzero(raw == code)):
                self._found[code] += count
                raw = raw[raw != code]
        self._others += raw.size
        self._lowest = min(self._lowest, float(raw.min(initial=0)))
        self._highest = max(self._highest, float(raw.max(initial=0)))
