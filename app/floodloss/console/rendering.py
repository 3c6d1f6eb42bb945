"""Templates, and the policy that keeps a page from running or loading anything but our own."""

from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

import jinja2
from fastapi import Request
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from floodloss import __version__
from floodloss.api.problems import Problem, reworded
from floodloss.console import assets
from floodloss.reporting.assessment.summary import money

POLICY = {
    "default-src": "'none'",
    "script-src": "'self'",
    "style-src": "'self'",
    "img-src": "'self'",
    "connect-src": "'self'",
    "frame-src": "'self'",
    "form-action": "'self'",
    "base-uri": "'none'",
    "frame-ancestors": "'self'",
}
# Plotly and Swagger UI write their own styles and icons into the page, and MapLibre its workers.
DRAWING = {"style-src": "'unsafe-inline'", "img-src": "data: blob:", "worker-src": "blob:"}


def _figure(value: float | None, pattern: str = ",") -> str:
    return "–" if value is None else format(value, pattern).replace("-", "−")


def _moment(value: datetime | None) -> Markup:
    """The browser puts it in its own time zone."""
    tag = Markup('<time datetime="{0:%Y-%m-%dT%H:%M:%SZ}">{0:%Y-%m-%d %H:%M} UTC</time>')
    return tag.format(value.astimezone(UTC)) if value else Markup("–")


def _message(text: str) -> Markup:
    """With what stands between backticks as code."""
    parts = enumerate(reworded(text).split("`"))
    return Markup().join(Markup("<code>{}</code>").format(p) if n % 2 else p for n, p in parts)


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("floodloss.console"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals |= {"asset": assets.address, "version": __version__}
_TEMPLATES.filters |= {
    "figure": _figure,
    "message": _message,
    "moment": _moment,
    "money": money,
    "segment": lambda name: quote(name, safe=""),
}


def page(
    request: Request, template: str, allowing: dict[str, str] | None = None, /, **shown: Any
) -> HTMLResponse:
    role = getattr(request.state, "holder", {}).get("role")
    text = _TEMPLATES.get_template(f"{template}.html").render(
        shown, role=role, admin=role == "admin"
    )
    more = allowing or {}
    policy = (f"{name} {POLICY.get(name, '')} {more.get(name, '')}" for name in POLICY | more)
    header = "; ".join(" ".join(rule.split()) for rule in policy)
    return HTMLResponse(text, headers={"Content-Security-Policy": header})


def problem_page(request: Request, problem: Problem) -> HTMLResponse:
    framed = request.scope["path"].startswith("/framed/")
    response = page(request, "problem", problem=problem, framed=framed)
    response.status_code = problem.status
    return response
