"""Fits the score's weights, writes them to gitmem/review/weights.json, and shows their calibration.

Each figure is from repositories that were held out of the fit, a quarter at a time. It needs numpy and scipy.
"""

import argparse
import json
import pickle
import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import score_samples
from replay import CORPUS, Row
from scipy.optimize import minimize
from stream import read_labels

from gitmem.review import score

WEIGHTS = Path(score.__file__).with_name("weights.json")
FOLDS = 4
#: These signals may count against a line, as may those of its traits and of rules. Any other can only count for it.
SIGNED = {
    *("messages", "has number", "has names", "nested", "line size", "change size", "memory size"),
    *("out of scope", "in test", "in config", "at root", "in changelog", "in prose", "in comment"),
    *("in memory", "docs only", "new file", "only adds", "path only", "edit size", "nothing lost"),
    *("heading", "snippet", "skill", "list", "count", "version", "history", "example"),
}
#: Maintainers seldom correct these sorts of line in the commit itself, so the corpora would underrate them.
FLOORS = {
    "skill": -2.0,
    "not yet": 0.8,
    "names definition": 1.2,
    "heading names definition": 1.0,
    "heading names file": 0.3,
}
#: What a false line counts for. *Wild* was labelled for cause, and *picked* is mostly what the check proves.
WORTH = {"wild": 3.0, "picked": 0.7}
#: A commit that edits more lines of memory than this rewrites it, so its edits say nothing of what was false.
MOST_EDITED = 6
#: Of the lines that the present weights give less than these odds, one in so many stands for all.
EASY, ONE_IN = 0.002, 20
#: Readers have judged nearly every line of the stream with more than these odds.
JUDGED = 0.04
#: A commit in a corpus of corrections is known to have made a line false. This signal takes that up, and is dropped.
KNOWN = "is a correction"


@dataclass
class Example:
    """A line. Its odds are the sum of those of its rows."""

    repo: str
    rows: Sequence[Mapping[str, float]]
    is_false: bool
    weight: float = 1.0
    stands_for: float = 1.0  # how many lines that users meet; 0 for one from a corpus of corrections


def edit_examples(commits: Sequence[Row]) -> Iterator[Example]:
    labels, choose = read_labels(CORPUS / "stream"), random.Random(0)
    for index, commit in enumerate(commits):
        cases, is_stream = set(map(tuple, commit["cases"])), commit["corpus"] == "stream"
        found = {(each["file"], each["line"]) for each in commit["findings"]}
        for line in commit["lines"]:
            places = list(map(tuple, line["places"]))
            keys = ((commit["repo"], commit["commit"][:12], *place) for place in places)
            verdict = next((labels[key] for key in keys if key in labels), None)
            is_edited = not cases.isdisjoint(places)
            if verdict is None and is_edited and is_stream and len(cases) > MOST_EDITED:
                continue
            is_false, times = is_edited if verdict is None else verdict, 1
            if not is_false and sum(score.odds("edit", row) for row in line["pairs"]) < EASY:
                if choose.randrange(ONE_IN):
                    continue
                times = ONE_IN
            # A staged change has no message, so half of the commits lose theirs.
            rows = [
                {name: value for name, value in row.items() if index % 2 or not name.startswith("message")}
                | {KNOWN: not is_stream}
                for row in line["pairs"]
            ]
            is_found = not found.isdisjoint(places)
            weight = (WORTH.get(commit["corpus"], 1) if is_false else times) * (0.4 if is_found else 1)
            yield Example(commit["repo"], rows, is_false, weight, times * (is_stream and not is_found))


def rule_examples(commits: Sequence[Row], checkouts: Sequence[Row]) -> Iterator[Example]:
    labels, seen = read_labels(CORPUS / "stream"), set()
    for commit in commits:
        for found in (found for found in commit["findings"] if found["signals"]):
            key = (commit["repo"], commit["commit"][:12], found["file"], found["line"])
            is_stream = commit["corpus"] == "stream"
            is_corrected = not is_stream and key[2:] in map(tuple, commit["cases"])
            if key not in seen and (key in labels or is_corrected):
                seen.add(key)
                row = found["signals"] | {KNOWN: not is_stream}
                yield Example(commit["repo"], [row], labels.get(key, True), stands_for=is_stream)
    for each in checkouts:
        for found in (found for found in each["findings"] if found["signals"]):
            yield Example(each["repo"], [found["signals"]], found["line"] in each["false"])


def today_examples(checkouts: Sequence[Row]) -> Iterator[Example]:
    for each in checkouts:
        yield from (
            Example(each["repo"], [line["signals"]], line["line"] in each["false"]) for line in each["lines"]
        )


class Table:
    """The examples as arrays."""

    def __init__(self, examples: Sequence[Example], *, all_signed: bool) -> None:
        rows = [row for example in examples for row in example.rows]
        self.names = sorted({name for row in rows for name in row})
        self.rows = np.array([[*(row.get(name, 0) for name in self.names), 1] for row in rows], "float32")
        self.example = np.repeat(np.arange(len(examples)), [len(example.rows) for example in examples])
        self.is_false, self.weight, self.stands_for = np.array(
            [(e.is_false, e.weight, e.stands_for) for e in examples], float
        ).T
        repos = sorted({example.repo for example in examples})
        self.fold = np.array([repos.index(example.repo) % FOLDS for example in examples])
        free = {name for name in self.names if all_signed or name in SIGNED or name == KNOWN}
        self.least = np.array(
            [*(FLOORS.get(n, -9 * (n in free)) if not all_signed else -9 for n in self.names), -99]
        )

    def fit(self, used: np.ndarray, penalty: float) -> np.ndarray:
        """The weights, with the base last, that make the used examples likeliest."""
        mean, spread = self.rows.mean(0), np.maximum(self.rows.std(0), 0.05)
        mean[-1], spread[-1] = 0, 1
        rows, weight = (self.rows - mean) / spread, self.weight * used
        penalties = np.array([*(penalty * (name != KNOWN) for name in self.names), 0]) / spread**2

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            odds = np.exp(np.clip(rows @ weights.astype("float32"), -40, 30).astype(float))
            total = np.bincount(self.example, odds)
            slope = (weight * (1 / (1 + total) - self.is_false / total))[self.example] * odds
            value = weight @ (np.log1p(total) - self.is_false * np.log(total)) + penalties @ weights**2 / 2
            return value, rows.T @ slope.astype("float32") + penalties * weights

        bounds = [(least, None) for least in self.least * spread]
        start = np.maximum(np.r_[np.zeros(len(self.names)), -3], self.least * spread)
        weights = (
            minimize(loss, start, jac=True, bounds=bounds, method="L-BFGS-B", options={"maxiter": 80}).x
            / spread
        )
        weights[-1] -= mean @ weights
        return weights

    def odds(self, weights: np.ndarray) -> np.ndarray:
        return np.bincount(self.example, np.exp(self.rows @ weights))

    def ceiling(self, odds: np.ndarray) -> dict[str, float]:
        """The scale and the ceiling that make the odds a chance, among the lines high enough to have been judged."""
        judged = (odds > JUDGED) & (self.stands_for > 0)

        def loss(values: np.ndarray) -> float:
            chances = values[1] / (1 + 1 / (values[0] * odds[judged]))
            return -np.log(np.where(self.is_false[judged], chances, 1 - chances)).sum()

        values = minimize(loss, [1, 0.5], bounds=[(0.1, 20), (0.1, 0.99)]).x
        return dict(zip(("scale", "ceiling"), values.round(2).tolist(), strict=True))


def fitted(model: str, examples: Sequence[Example], penalty: float) -> dict[str, float]:
    """Prints the model's calibration, and returns its weights."""
    table, odds = Table(examples, all_signed=model == "rule"), np.zeros(len(examples))
    for fold in range(FOLDS):
        held_out = table.fold == fold
        odds[held_out] = table.odds(table.fit(~held_out, penalty))[held_out]
    bend = table.ceiling(odds) if model == "edit" else {}
    chances = bend.get("ceiling", 1) / (1 + 1 / (bend.get("scale", 1) * odds))
    for low, high in pairwise((0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 1)):
        lines = table.stands_for * ((low <= chances) & (chances < high))
        if total := lines.sum():
            scored, false = lines @ chances / total, lines @ table.is_false / total
            print(
                f"{model:6}{low:.2f} to {high:.2f}: {total:7.0f} lines, scored {scored:.3f}, false {false:.3f}"
            )
    if model == "today":
        show_reach(examples, chances)
    weights = zip(
        [*table.names, "base"], table.fit(np.ones(len(examples)), penalty).round(2).tolist(), strict=True
    )
    return {name: weight for name, weight in weights if weight and name != KNOWN} | bend


def show_reach(examples: Sequence[Example], chances: np.ndarray) -> None:
    """Prints how many of each repository's ten best lines are false, from each of a few scores."""
    by_repo = defaultdict(list)
    for example, chance in zip(examples, chances, strict=True):
        by_repo[example.repo].append((chance, example.is_false))
    best = [line for lines in by_repo.values() for line in sorted(lines)[-10:]]
    for least in (0.08, 0.1, 0.12, 0.15, 0.2):
        shown = [is_false for chance, is_false in best if chance >= least]
        print(f"today from {least:.2f}: {sum(shown)} of {len(shown)} lines shown are false")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="folder of clones, each named OWNER+NAME")
    parser.add_argument(
        "--keep", type=Path, metavar="FILE", help="keep the signals here, or read them from it"
    )
    parser.add_argument("--today", action="store_true", help="fit only that model, from its own corpus")
    args = parser.parse_args()
    if args.keep and args.keep.exists():
        commits, checkouts = pickle.loads(args.keep.read_bytes())
    else:
        commits = [] if args.today else list(score_samples.commits(args.clones))
        checkouts = list(score_samples.checkouts(args.clones))
        if args.keep:
            args.keep.write_bytes(pickle.dumps((commits, checkouts)))
    models = json.loads(WEIGHTS.read_text())
    if commits and not args.today:
        models["edit"] = fitted("edit", list(edit_examples(commits)), penalty=3)
        models["rule"] = fitted("rule", list(rule_examples(commits, checkouts)), penalty=2)
    models["today"] = fitted("today", list(today_examples(checkouts)), penalty=3)
    WEIGHTS.write_text(f"{json.dumps(models, indent=2)}\n")


if __name__ == "__main__":
    main()
