"""A model's page: its depth-loss curve, its calibration, and where its intervals hold."""

from dataclasses import dataclass

from floodloss.db import Database
from floodloss.models import evidence, findings, store
from floodloss.models.card import Card, DepthCurve, Predictor, Score
from floodloss.reporting.charts import marks
from floodloss.reporting.charts.labels import categories, key, titled
from floodloss.reporting.charts.sheet import BLUE, MUTED, ORANGE, Json, Panel, Views, figure
from floodloss.reporting.page import Page, Section
from floodloss.reporting.privacy import identifies
from floodloss.reporting.results import CAVEATS
from floodloss.reporting.wording import METRICS, NOMINAL, number

SCHEMES = {
    "buildings": ("Other buildings, same floods", BLUE),
    "event": ("Whole events held out", ORANGE),
    "region": ("Whole regions held out", ORANGE),
    "original": ("Before recalibration", ORANGE),
    "recalibrated": ("After recalibration", BLUE),
}
DEPTH_TITLES = {"depth_m": "Depth above ground (m)", "depth_above_floor_m": "Depth above floor (m)"}


@dataclass(frozen=True)
class _Origin:
    name: str
    card: Card

    @property
    def source(self) -> str:
        card = self.card
        origin = card.dataset and f"dataset {card.dataset} ({card.dataset_hash:.12})"
        parts = f"Model {self.name}", origin, card.source, f"floodloss {card.version}"
        return " · ".join(filter(None, parts))

    def caveats(self, optimistic: bool) -> list[str]:
        return [CAVEATS["synthetic"]] * self.card.synthetic


def page(db: Database, name: str) -> Page:
    stored = store.find(db, name)
    card = Card(**stored["card"])
    origin = _Origin(name, card)
    sections = [Section("Depth and loss", [_curve(origin, card.curve)])] if card.curve else []
    if card.scores:
        table = [_scores(card, score) for score in card.scores if not score.by]
        sections.append(Section("Calibration", [_calibration(origin)], table=table))
    if splits := dict.fromkeys(score.by for score in card.scores if score.by):
        sections.append(Section("Coverage", [_coverage(origin, by) for by in splits]))
    provenance = {
        "Source": card.source,
        "Dataset": card.dataset,
        "Dataset hash": card.dataset_hash,
        "Recalibrated on": ", ".join(step["dataset"] for step in card.recalibrations),
        "Settings": ", ".join(f"{setting} {value}" for setting, value in card.settings.items()),
        "Seed": card.seed,
        "Model hash": stored["hash"],
        "Version": f"floodloss {card.version}",
    }
    return Page(
        name=name,
        question="How far can this model be trusted?",
        note=f"Learner: {card.learner}{', recalibrated' * bool(card.recalibrations)}. "
        "Errors are in units of the loss ratio.",
        findings=findings.sentences(card),
        caveats=origin.caveats(optimistic=False),
        table=[_predictor(each) for each in card.predictors],
        sections=sections,
        provenance={title: value for title, value in provenance.items() if value not in ("", None)},
        synthetic=card.synthetic,
    )


def _predictor(predictor: Predictor) -> dict[str, str]:
    seen = "withheld: it could identify a household" if identifies(predictor) else predictor.range
    return {"Predictor": predictor.name, "Kind": predictor.describe(), "Range": seen}


def _scores(card: Card, score: Score) -> dict[str, str]:
    names = ("mae", "hit_rate", "interval_score", "crps")
    shown = names if card.has_intervals(score.scheme) else names[:1]
    return {
        "Held out": SCHEMES[score.scheme][0],
        "Rows": f"{score.rows:,}",
        **{METRICS[name]: number(getattr(score, name)) if name in shown else "–" for name in names},
        "Bias of the total": "–" if score.bias is None else f"{score.bias:+.1%}".replace("-", "−"),
    }


def _curve(origin: _Origin, curve: DepthCurve) -> Views:
    traces = [marks.line(curve.depth_m, curve.mean, {"color": BLUE, "width": 2.5}, "Mean")]
    about = "As tabulated."
    if curve.p50:
        outline = (*curve.depth_m, *curve.depth_m[::-1]), (*curve.p05, *curve.p95[::-1])
        band = marks.line(*outline, {"width": 0}, "5% to 95% of buildings")
        median = marks.line(curve.depth_m, curve.p50, {"color": BLUE, "dash": "5px,4px"}, "Median")
        traces = [band | {"fill": "toself", "fillcolor": f"{BLUE}26"}, median, *traces]
        about = "A sample of the surveyed buildings, all put under each depth in turn."
        about += " The band is for a flood that the model has not seen." * bool(
            origin.card.familiar
        )
    x, y = titled(DEPTH_TITLES[curve.column]), titled("Loss ratio") | {"rangemode": "tozero"}
    title = "Loss by depth" + ", given damage" * origin.card.given_damage
    return {"curve": figure(origin, title, about, [Panel(traces, x=x, y=y)], 360)}


def _calibration(origin: _Origin) -> Views:
    traces = [
        marks.line(evidence.LEVELS, shares, {"color": colour, "width": 2.5}, title)
        for scheme, shares in origin.card.calibration.items()
        if origin.card.has_intervals(scheme)
        for title, colour in [SCHEMES[scheme]]
    ]
    traces.append(marks.line([0, 1], [0, 1], {"color": MUTED, "width": 1, "dash": "4px,3px"}))
    shares = {"range": [0, 1.005], "tickformat": ".0%"}
    x, y = shares | titled("Predicted quantile"), shares | titled("Held-out losses below it")
    about = (
        "On the dashed line, each quantile has its share of the losses below it. "
        "Under the line, losses are higher than predicted."
    )
    return {"calibration": figure(origin, "Calibration", about, [Panel(traces, x=x, y=y)], 400)}


def _coverage(origin: _Origin, by: str) -> Views:
    card = origin.card
    scores = [score for score in card.scores if score.by == by and card.has_intervals(score.scheme)]
    if by in SCHEMES:
        scores.sort(key=lambda score: score.hit_rate)
    levels = list(dict.fromkeys(str(score.level) for score in scores))
    traces = [
        _dots([score for score in scores if score.scheme == scheme])
        for scheme in dict.fromkeys(score.scheme for score in scores)
    ]
    least = min(0.5, *(score.hit_rate - 0.05 for score in scores))
    x = titled(METRICS["hit_rate"]) | {"tickformat": ".0%", "range": [least, 1.01]}
    title = f"Coverage by {by.replace('_', ' ')}"
    about = "The share of held-out losses inside their interval. Small groups stray by chance."
    panel = Panel(traces, x=x, y=categories(levels, down=True) | {"showgrid": True}, ideal=NOMINAL)
    return {title: figure(origin, title, about, [panel], marks.rows_height(len(levels)) + 20)}


def _dots(scores: list[Score]) -> Json:
    title, colour = SCHEMES[scores[0].scheme]
    return {
        "type": "scatter",
        "mode": "markers",
        "name": title,
        "showlegend": True,
        "x": marks.rounded(score.hit_rate for score in scores),
        "y": [key(str(score.level)) for score in scores],
        "customdata": [score.rows for score in scores],
        "marker": {"color": colour, "size": 9, "symbol": "circle" if colour == BLUE else "diamond"},
        "hovertemplate": "%{y}<br>%{x:.1%} of %{customdata:,} rows<extra></extra>",
    }
