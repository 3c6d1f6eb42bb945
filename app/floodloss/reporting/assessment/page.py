"""An assessment's page: the totals, the map, the loss-probability curve and the regions."""

import json
from dataclasses import dataclass

import numpy as np

from floodloss.db import Database, Row
from floodloss.reporting.assessment import loss_map, summary
from floodloss.reporting.charts import marks
from floodloss.reporting.charts.labels import titled
from floodloss.reporting.charts.sheet import BLUE, Panel, Views, figure
from floodloss.reporting.page import Page, Section
from floodloss.reporting.results import CAVEATS
from floodloss.reporting.wording import counted

SHOWN_REGIONS = 50
ENDS = ("loss", "loss_low", "loss_high")


@dataclass(frozen=True)
class _Origin:
    assessment: Row

    @property
    def source(self) -> str:
        parts = (
            "Assessment {assessment} · model {model} · buildings {collection} · floodloss {version}"
        )
        return parts.format_map(self.assessment)

    def caveats(self, optimistic: bool) -> list[str]:
        return [CAVEATS["synthetic"]] * self.assessment["synthetic"]


def page(db: Database, name: str) -> Page:
    assessment = summary.finished(db, name)
    origin, totals = _Origin(assessment), assessment["totals"]
    sections = [
        Section("Totals", [], table=summary.table(assessment), sentences=assessment["notes"])
    ]
    if drawn := loss_map.views(db, assessment, origin):
        sections.append(Section("Map", [drawn]))
    if assessment["ead"] is not None:
        sections.append(Section("Loss and probability", [_curve(assessment, origin)]))
    if regions := db.rows("loss_map.regions", name=name):
        sections.append(_regions(assessment, regions))
    return Page(
        name=name,
        question="What would these floods cost?"
        if len(totals) > 1
        else "What would this flood cost?",
        note=f"{counted(assessment['buildings'], 'building')} of {assessment['collection']}, with "
        f"the model {assessment['model']}. Depth is {summary.SAMPLINGS[assessment['sampling']]}. "
        f"{summary.prices(assessment)}",
        findings=[*filter(None, [" ".join(summary.annual(assessment))])]
        + [_finding(assessment, total) for total in totals],
        caveats=origin.caveats(optimistic=False),
        table=(),
        sections=sections,
        provenance={
            "Buildings": assessment["collection"],
            "Hazards": ", ".join(total["hazard"] for total in totals),
            "Model": assessment["model"],
            "Version": f"floodloss {assessment['version']}",
            "Submitted": f"{assessment['created_at']:%Y-%m-%d %H:%M %Z}",
        },
        settings=json.dumps(assessment["settings"], indent=2, ensure_ascii=False),
        synthetic=assessment["synthetic"],
    )


def _finding(assessment: Row, total: Row) -> str:
    band = summary.interval(total["loss_low"], total["loss_high"])
    text = (
        f"{total['hazard']} wets {counted(total['wet'], 'building')}. "
        f"{summary.loss_title(assessment)}: {summary.money(total['loss'])}"
        f"{band and f' (90% interval {band})'}"
    )
    if outside := summary.share(total, "loss_not_applicable"):
        text += f", of which {outside} is outside the model's applicability"
    if unknown := total["no_data"] + total["no_value"]:
        text += f". That leaves out {counted(unknown, 'building')} of unknown loss"
    return f"{text}."


def _curve(assessment: Row, origin: _Origin) -> Views:
    """The area that is shaded is the expected annual damage."""
    totals = [total for total in assessment["totals"][::-1] if total["loss"] is not None]
    convention = assessment["settings"]["ead"]
    at = [1 / total["return_period"] for total in totals]
    losses, knots = [total["loss"] for total in totals], list(at)
    if zero := convention.get("no_loss_at"):
        knots, losses = [*at, 1 / zero], [*losses, 0]
    last = min(knots[-1], 1 / convention.get("protection", 1e-9))
    p = np.unique([*np.geomspace(knots[0], max(last, knots[0]), 80), *np.minimum(knots, last)])
    scale = np.log if convention["interpolation"] == "log" else np.positive
    counted_losses = np.interp(scale(p), scale(knots), losses)
    if convention["tail"]:
        p, counted_losses = np.append(0, p), np.append(losses[0], counted_losses)
    area = marks.line(
        p.tolist(), counted_losses.tolist(), {"color": BLUE}, "Expected annual damage"
    )
    dots = {"type": "scatter", "mode": "markers", "name": "Flood maps", "showlegend": True}
    dots |= {"x": at, "y": losses[: len(at)], "marker": {"color": BLUE, "size": 9}}
    dots |= {"customdata": [total["return_period"] for total in totals]}
    dots |= {"hovertemplate": "1 in %{customdata} years<br>%{y:,.0f}<extra></extra>"}
    if all(total["loss_low"] is not None for total in totals):
        dots["name"] = "Flood maps, with 90% intervals"
        dots["error_y"] = {
            "array": [total["loss_high"] - total["loss"] for total in totals],
            "arrayminus": [total["loss"] - total["loss_low"] for total in totals],
        } | {"color": BLUE, "thickness": 1.2, "symmetric": False}
    x = titled("Chance of being exceeded in a year") | {"tickformat": ".3~%", "rangemode": "tozero"}
    y = titled(summary.loss_title(assessment)) | {"rangemode": "tozero", "exponentformat": "B"}
    panel = Panel([area | {"fill": "tozeroy", "fillcolor": f"{BLUE}26"}, dots], x=x, y=y)
    about = " ".join(summary.annual(assessment))
    return {"curve": figure(origin, "Loss by probability", about, [panel], 360)}


def _regions(assessment: Row, rows: list[Row]) -> Section:
    """The regions that lose most on the last map."""
    hazards = [total["hazard"] for total in assessment["totals"]]
    regions: dict[str, dict[str, Row]] = {}
    for row in rows:
        regions.setdefault(row["region"], {})[row["hazard"]] = row
    ranked = sorted(regions, key=lambda name: (-(regions[name][hazards[-1]]["loss"] or 0), name))
    table, title = [], summary.loss_title(assessment)
    for name in ranked[:SHOWN_REGIONS]:
        own = [regions[name][hazard] for hazard in hazards]
        cells = {"Region": name, "Buildings": f"{own[0]['buildings']:,}"}
        unknown = max(row["loss_unknown"] for row in own)
        cells |= {"Loss unknown": f"{unknown:,}"}
        cells |= {f"{title} in {row['hazard']}": _with_interval(*map(row.get, ENDS)) for row in own}
        if assessment["ead_convention"]:
            parts = [[r["ead_weight"] * r[end] for r in own if r[end] is not None] for end in ENDS]
            annual = _with_interval(*(sum(part) if part else None for part in parts))
            cells["Expected annual damage"] = "at least " * bool(unknown and parts[0]) + annual
        table.append(cells)
    sentences = ["Regions may nest and overlap, so their losses need not add up to the total."]
    if any(row["loss_low"] for row in rows):
        sentences.append("In brackets are 90% intervals.")
    if len(ranked) > SHOWN_REGIONS:
        sentences.append(f"These lose most. report.region_losses has all {len(ranked):,}.")
    return Section("Regions", [], sentences=sentences, table=table)


def _with_interval(amount: float | None, low: float | None, high: float | None) -> str:
    return summary.money(amount) + (f" ({summary.interval(low, high)})" if high else "")
