"""The sentences that open a report: which model is best, and whether it transfers."""

from floodloss.reporting import comparison, surveying, transfer
from floodloss.reporting.results import Results


def opening(results: Results) -> list[str]:
    """From the comparison that has headline pairs, or else the most models; the first on a tie."""
    compared = [each for each in results.experiments("compare") if comparison.ranking(each)]
    sizes = [s for each in results.experiments("learning-curve") for s in surveying.enough(each)]
    if sizes and not compared and not results.experiments("transfer"):
        return sizes
    if not compared:
        none = "No comparison of models ran, so none is named best."
        return [none, _transfer(results, []), *sizes]
    main = max(compared, key=lambda each: (bool(each.settings["headline"]), len(each.models())))
    ranked = [score["model"] for score in comparison.ranking(main)]
    return [*comparison.sentences(main), _transfer(results, ranked), *sizes]


def _transfer(results: Results, ranked: list[str]) -> str:
    """Of the best model that was in one."""
    moved = [(each, model) for each in results.experiments("transfer") for model in each.models()]
    if not moved:
        return f"No transfer from one {results.group_by} to another ran."
    places = {model: place for place, model in enumerate(ranked)}
    experiment, model = min(moved, key=lambda candidate: places.get(candidate[1], len(places)))
    sentence = transfer.sentence(experiment, model)
    if ranked and ranked[0] != model:
        return f"Transfer was not tested for {results.starred(ranked[0])}. {sentence}"
    return sentence
