"""Score the default model on real claims, through the public commands.

    python benchmarks/accuracy.py DATA/nfip/nfip_sample.parquet [--parts folds,events,totals]

It trains 24 models. Rows are dealt out to folds and local surveys by a hash of their ids.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from commands import floodloss, scratch_home

HOMES = Path(__file__).parent.parent / "docs" / "examples" / "nfip.sql"
LOCAL_ROWS, LOCAL_SURVEYS = 50, 5


def dataset(name: str, clauses: str) -> None:
    floodloss("dataset", "create", name, "--sql", f"SELECT * FROM datasets.homes {clauses}")


def predicted(model: str, name: str) -> tuple[pd.DataFrame, dict]:
    result = floodloss("predict", model, "--dataset", name)
    observed = pd.DataFrame(floodloss("sql", f'SELECT * FROM datasets."{name}"'))
    return pd.DataFrame(result["predictions"]).merge(observed, on="record_id"), result["totals"][0]


def scores(rows: pd.DataFrame) -> pd.Series:
    loss, low, high = rows["loss_ratio"], rows["ratio_p05"], rows["ratio_p95"]
    miss = (low - loss).clip(0) + (loss - high).clip(0)
    return pd.Series(
        {
            "mae": (rows["ratio_p50"] - loss).abs().mean(),
            "covers": (miss == 0).mean(),
            "interval_score": (high - low + 20 * miss).mean(),
            "bias": abs(rows["ratio_mean"].mean() / loss.mean() - 1),
        }
    )


def show(title: str, table: dict[str, pd.Series]) -> None:
    frame = pd.DataFrame(table).T
    frame.loc["mean"] = frame.mean()
    print(f"\n{title}\n{frame.round(4).to_string()}", flush=True)


def folds() -> None:
    parts = []
    for fold in range(3):
        is_held = f"abs(hashtext(record_id)) % 3 = {fold}"
        dataset(f"train {fold}", f"WHERE NOT {is_held}")
        dataset(f"test {fold}", f"WHERE {is_held}")
        floodloss("train", f"fold {fold}", "--dataset", f"train {fold}")
        parts.append(predicted(f"fold {fold}", f"test {fold}")[0])
    show("3-fold", {f"fold {fold}": scores(part) for fold, part in enumerate(parts)})
    rows = pd.concat(parts, ignore_index=True)
    for title, levels in {
        "third of depth": np.ceil(3 * rows["depth_m"].rank(pct=True)),
        "flood type": rows["flood_type"],
    }.items():
        show(f"3-fold, by {title}", {level: scores(own) for level, own in rows.groupby(levels)})


def events(all_totals: bool) -> None:
    query = (
        "SELECT event FROM datasets.homes GROUP BY 1 HAVING count(*) >= 100 ORDER BY count(*) DESC"
    )
    names = [row["event"] for row in floodloss("sql", query)]
    named = [name for name in names if "-" not in name][:8]  # The others are a state and a date.
    new, local, totals = {}, {}, {}
    for name in names if all_totals else named:
        dataset(f"not {name}", f"WHERE event <> '{name}'")
        dataset(name, f"WHERE event = '{name}'")
        floodloss("train", name, "--dataset", f"not {name}")
        rows, total = predicted(name, name)
        true = rows["loss_ratio"] @ rows["value"]
        sizes = {"true": true, "p05": total["p05"], "p95": total["p95"]}
        totals[name] = pd.Series(sizes) / total["total"]
        totals[name]["holds"] = float(total["p05"] <= true <= total["p95"])
        if name in named:
            new[name] = scores(rows)
            local[name] = sum(recalibrated(name, n) for n in range(LOCAL_SURVEYS)) / LOCAL_SURVEYS
    show("New event", new)
    show(f"New event, with {LOCAL_ROWS} local rows", local)
    show("Totals, as multiples of the prediction", totals)
    held = int(sum(total["holds"] for total in totals.values()))
    p_value = binomtest(held, len(totals), 0.9).pvalue
    print(f"{held} of {len(totals)} hold. Against 90%, the binomial test gives p = {p_value:.2f}.")


def recalibrated(event: str, number: int) -> pd.Series:
    name = f"{event} survey {number}"
    dataset(name, f"WHERE event = '{event}' ORDER BY md5(record_id || {number}) LIMIT {LOCAL_ROWS}")
    floodloss("recalibrate", event, "--dataset", name, "--name", name)
    rows = predicted(name, event)[0]
    surveyed = [row["record_id"] for row in floodloss("sql", f'TABLE datasets."{name}"')]
    return scores(rows[~rows["record_id"].isin(surveyed)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("claims", type=Path)
    parser.add_argument("--parts", default="folds,events,totals")
    arguments = parser.parse_args()
    with scratch_home():
        floodloss("load", "survey", arguments.claims, "--name", "nfip", "--preset", "nfip")
        floodloss("dataset", "create", "homes", "--sql", HOMES.read_text())
        if "folds" in arguments.parts:
            folds()
        if "events" in arguments.parts or "totals" in arguments.parts:
            events(all_totals="totals" in arguments.parts)


if __name__ == "__main__":
    main()
