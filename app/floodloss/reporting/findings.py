"""The sentences that open a report: which model is best, and whether it transfers."""

from floodloss.reporting import comparison, transfer
from floodloss.reporting.results import Results


def opening(results: Results) -> list[str]:
    """From the comparison that has headline pairs, or else the most models; the first on a tie."""
    compared = [each for each in results.experiments("compare") if comparison.ranking(each)]
    if not compared:
        return ["No comparison of models ran, so none is named best.", _transfer(results, None)]
    main = max(compared, key=lambda each: (bool(each.settings["headline"]), len(each.models())))
    return [*comparison.sentences(main), _transfer(results, comparison.ranking(main)[0]["model"])]


def _transfer(results: Results, best: str | None) -> str:
    moved = [(each, model) for each in results.experiments("transfer") for model in each.models()]
    if not moved:
        return f"No transfer from one {results.group_by} to another ran."
    experiment, model = max(moved, key=lambda candidate: candidate[1] == best)
    untested = f"{results.starred(best)} was in no transfer. " if best and best != model else ""
    return untested + transfer.sentence(experiment, model)
