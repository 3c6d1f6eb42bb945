"""An assessment's totals, and the comparison of two, for the terminal."""

from collections.abc import Sequence

from floodloss.cli.output import Row, label, notes, say, table


def render(assessment: Row) -> None:
    from floodloss.reporting.assessment import summary

    about, title = dict(assessment), f"{assessment['assessment']}{label(assessment)}"
    if not about["totals"]:
        say(f"{title}: job {about['job_id']} is {about['status']}, so there are no results.")
        return
    say(
        f"{title}: {about['model']} on {about['buildings']:,} buildings of {about['collection']}",
        f"Depth is {summary.SAMPLINGS[about['sampling']]}.",
        summary.prices(about),
        "",
    )
    _figures(summary.table(about))
    say(*["", *annual, ""] if (annual := summary.annual(about)) else [""])
    notes(assessment)


def render_comparison(compared: Row) -> None:
    from floodloss.reporting.assessment.summary import money

    def line(title: str, change: Row) -> Row:
        return {
            "": title,
            **{key: money(change[key]) for key in ("before", "after", "change")},
            "%": f"{change['change'] / change['before']:+.1%}" if change["before"] else "",
            "buildings better": f"{change['better']:,}",
            "worse": f"{change['worse']:,}",
        }

    rows = [
        line(" → ".join(dict.fromkeys((row["hazard_before"], row["hazard_after"]))), row)
        for row in compared["hazards"]
    ]
    say(f"From {compared['before']} to {compared['after']}{label(compared)}", "")
    _figures(rows + ([line("expected annual damage", compared["ead"])] if compared["ead"] else []))
    notes(compared)


def _figures(rows: Sequence[Row]) -> None:
    """A table whose columns, after the first, are numbers as text."""
    _, *columns = rows[0]
    widths = {key: max(len(key), *(len(row[key]) for row in rows)) for key in columns}
    table([{**row, **{key: row[key].rjust(widths[key]) for key in columns}} for row in rows])
