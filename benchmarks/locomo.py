"""Measures search on LoCoMo: python benchmarks/locomo.py PATH/locomo10.json [--best]

Each conversation becomes a store of its own, with one file a session, headed by its date. The data
(snap-research/LoCoMo) is CC BY-NC, so none of it is here.
"""

import argparse
import json
import os
import re
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean

from gitmem.memory.workspace import Workspace
from gitmem.recall.search.queries import search

TOP = 5


def write_sessions(conversation, folder):
    folder.mkdir(parents=True)
    for key, turns in conversation.items():
        if match := re.fullmatch(r"session_(\d+)", key):
            lines = [f"{turn['speaker']}: {' '.join(turn['text'].split())}" for turn in turns]
            text = "\n\n".join([f"# {conversation[f'{key}_date_time']}", *lines])
            (folder / f"s{match[1]}.md").write_text(text, encoding="utf-8")


def shares(sample, scratch, best):
    """For each question: its category, and its evidence's share in the top files and in the top passages."""
    home = scratch / sample["sample_id"]
    write_sessions(sample["conversation"], home / "sessions")
    (home / "config.toml").write_text('search = "best"' if best else "")
    os.environ["GITMEM_HOME"] = str(home)
    workspace = Workspace(scratch, heed)
    for question in sample["qa"]:
        evidence = {f"s{number}" for number in re.findall(r"D:?(\d+)", " ".join(question["evidence"]))}
        if evidence:
            found = [Path(hit.file).stem for hit in search(workspace, question["question"], limit=50)]
            tops = list(dict.fromkeys(found))[:TOP], found[:TOP]
            yield question["category"], *(len(evidence.intersection(top)) / len(evidence) for top in tops)


def heed(notice):
    """A figure measured without the model, or without a file, would be wrong."""
    if not notice.startswith(("embedding", "downloading")):
        sys.exit(notice)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--best", action="store_true", help="add embeddings")
    options = parser.parse_args()
    groups = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        # The model stays in the user's own cache.
        os.environ.setdefault("HF_HOME", os.path.expanduser("~/.cache/huggingface"))
        os.environ.update(XDG_CACHE_HOME=scratch, XDG_CONFIG_HOME=scratch)
        for number, sample in enumerate(json.loads(options.data.read_bytes())):
            half = "conversations 1-5" if number < 5 else "conversations 6-10"
            for category, *row in shares(sample, Path(scratch), options.best):
                for group in ("all", half, f"category {category}"):
                    groups[group].append(row)
    print(f"{'':20}{'questions':>10}{'top 5 files':>14}{'top 5 passages':>16}")
    for group, rows in sorted(groups.items()):
        files, passages = map(mean, zip(*rows, strict=True))
        print(f"{group:20}{len(rows):>10}{files:>14.1%}{passages:>16.1%}")


if __name__ == "__main__":
    main()
