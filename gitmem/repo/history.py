"""Walks commits as changes, a batch to each git process."""

import os
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from gitmem.base.decoding import path_text
from gitmem.base.globs import fixed_text
from gitmem.base.patterns import lazy
from gitmem.repo.changes import PATCH, RAW, SKIP_LARGE, Change, FileChange, files_by_commit, removed_by_blob
from gitmem.repo.git import fit_one_run, literal, runs_of
from gitmem.repo.repository import Repo
from gitmem.repo.snapshots import READ_LIMIT, Tree

_FIRST_BATCH, _LARGEST_BATCH = 25, 800
_FILES_PER_PATCH = 500
_PROCESSES = 4
#: Within a patch, each line starts with a sign or a word.
_COMMIT_LINE = lazy(rb"\n[0-9a-f]{40,64}(?=\n)")

#: A commit and the parents that it is compared with. With several, only what differs from them all counts.
Step = tuple[str, ...]


def ancestry(repo: Repo, head: str) -> tuple[list[Step], set[str]]:
    """Every commit that has a parent, newest first, and those on the line of first parents."""
    rows = [
        row.split() for row in repo.git.text("rev-list", "--date-order", "--parents", head, "--").splitlines()
    ]
    mainline = {head}
    for row in rows:
        if row[0] in mainline:
            mainline.update(row[1:2])
    return [tuple(row) for row in rows if row[1:]], mainline


def first_to_write(repo: Repo, text: str, path: str, *, since: str) -> str | None:
    """The oldest commit that `since` lacks and that changed how often the file has this text."""
    found = _oldest(repo, path, since, f"-S{text}")
    return found[0] if found else None


def first_to_remove(repo: Repo, path: str, text: str, *, since: str) -> Step | None:
    """The oldest commit after `since` that deleted the file or, with `text`, changed how often it has that."""
    return _oldest(repo, path, since, "--no-renames", f"-S{text}" if text else "--diff-filter=D")


def removals(repo: Repo, paths: Collection[str]) -> list[Step]:
    """The commits of HEAD that deleted or moved one of these files, or one in these folders, newest first."""
    options = ("--format=%H %P", "--no-renames", "--no-follow", "--diff-filter=D", "-s")
    rows: list[str] = []
    for run in runs_of(sorted(paths)) if repo.head and paths else ():
        with repo.noting_gaps(""):
            rows += repo.git.text("log", *options, "HEAD", "--", *literal(run)).splitlines()
    return [tuple(row.split()) for row in dict.fromkeys(rows)]


def _oldest(repo: Repo, path: str, since: str, *wanted: str) -> Step | None:
    options = ("--format=%H %P", "--no-textconv", "--no-ext-diff", "--no-follow", "-s", *wanted)
    found = ""
    with repo.noting_gaps(path):
        found = repo.git.text("log", *options, f"{since}..HEAD", "--", *literal([path]))
    return tuple(found.splitlines()[-1].split()) if found else None


def range_steps(repo: Repo, base: str, head: str) -> list[Step]:
    """The commits that `head` has and `base` lacks, each against each parent: newest first, merges last."""
    rows = [
        row.split() for row in repo.git.text("rev-list", "--parents", head, f"^{base}", "--").splitlines()
    ]
    rows.sort(key=lambda row: len(row) > 2)
    return [(row[0], parent) for row in rows for parent in row[1:]]


def walk(
    repo: Repo, steps: Sequence[Step], wanted: Callable[[str], bool], exclude: Sequence[str] = ()
) -> Iterator[tuple[Change, dict[str, bytes]]]:
    """Each step's change, with the lines that its wanted files lost.

    `exclude` holds globs of files that are never wanted, which spares git from diffing them.
    """
    from concurrent.futures import ThreadPoolExecutor

    groups = _patched_groups(repo, steps, wanted, exclude)
    with ThreadPoolExecutor(1) as pool:
        # Git diffs the next group while the caller reads this one.
        coming = pool.submit(next, groups, None)
        while group := coming.result():
            coming = pool.submit(next, groups, None)
            for step, files, edits, removed, merged in group:
                if len(step) > 2:
                    yield _merge(repo, step, merged, wanted)
                else:
                    before, after = Tree(repo, step[1]), Tree(repo, step[0])
                    before.known_blobs = {file.old: file.old_id for file in edits}
                    after.known_blobs = {file.new: file.new_id for file in edits if file.new}
                    change = Change(before, after, files)
                    yield change, change.lines_lost(removed, edits)


class _Patched(NamedTuple):
    step: Step
    files: list[FileChange]
    edits: list[FileChange]  # the wanted ones
    removed: dict[str, bytes | None]
    merged: dict[str, list[str]]


def _patched_groups(
    repo: Repo, steps: Sequence[Step], wanted: Callable[[str], bool], exclude: Sequence[str]
) -> Iterator[list[_Patched]]:
    start, size = 0, _FIRST_BATCH
    while batch := steps[start : start + size]:
        start, size = start + size, min(size * 2, _LARGEST_BATCH)
        plain: list[Step] = [step for step in batch if len(step) == 2]
        listed = dict(zip(plain, _raw(repo, plain), strict=False))
        readable = batch[: batch.index(plain[len(listed)])] if len(listed) < len(plain) else batch
        merged = _merged_files(repo, [step for step in readable if len(step) > 2])
        for group in _groups([(step, listed.get(step, [])) for step in readable]):
            edited = {file.old for _, files in group for file in files if file.edited}
            unwanted = {path for path in edited if not wanted(path)}
            edits = {step: [f for f in files if f.edited and f.old not in unwanted] for step, files in group}
            # Git tries each pathspec on each name in a tree, so give it only those that spare it a file.
            globs = [glob for glob in exclude if fixed_text(glob) in "\n".join(unwanted)]
            patches = _patches(repo, {step: files for step, files in edits.items() if files}, globs)
            yield [
                _Patched(
                    step, files, edits[step], removed_by_blob(patches.pop(step, b"")), merged.get(step[0], {})
                )
                for step, files in group
            ]
        if len(readable) < len(batch):
            return


def _merged_files(repo: Repo, merges: Sequence[Step]) -> dict[str, dict[str, list[str]]]:
    """For each merge, the files that differ from every parent, with the parents' blob ids and then its own."""
    command = ["diff-tree", "--stdin", "--always", "-r", "-c", "--raw", "-z", "--no-abbrev", "--no-renames"]
    fields = iter(path_text(_diff(repo, command, merges)[0]).split("\0")[:-1])
    found: dict[str, dict[str, list[str]]] = {}
    files: dict[str, list[str]] = {}
    for field in fields:
        if field.startswith(":"):
            parts = field.split()[:-1]
            files[next(fields)] = [blob if blob.strip("0") else "" for blob in parts[len(parts) // 2 :]]
        else:
            files = found[field.strip()] = {}
    return found


def _merge(
    repo: Repo, step: Step, blobs: dict[str, list[str]], wanted: Callable[[str], bool]
) -> tuple[Change, dict[str, bytes]]:
    """What a merge itself did, with the lines that every parent had and it lacks."""
    files, lost = [], {}
    for path, (*parents, own) in blobs.items():
        files.append(FileChange(path if parents[0] else "", path if own else "", parents[0], own))
        if all(parents) and wanted(path):
            first, *others, kept = (
                ((blob and repo.blobs.read(blob, READ_LIMIT)) or b"").split(b"\n") for blob in (*parents, own)
            )
            dropped = set(first).intersection(*others).difference(kept)
            lost[path] = b"\n".join(line for line in first if line in dropped)
    return Change(Tree(repo, step[1]), Tree(repo, step[0]), files), lost


def _diff(repo: Repo, command: Sequence[str], steps: Sequence[Step]) -> tuple[bytes, bool]:
    """As `Git.partly`. Git diffs on one core, so a long batch is shared out."""
    from concurrent.futures import ThreadPoolExecutor

    size = max(-(-len(steps) // min(os.cpu_count() or 1, _PROCESSES)), _FIRST_BATCH)
    lines = [f"{' '.join(step)}\n".encode() for step in steps]
    feeds = [b"".join(lines[start : start + size]) for start in range(0, len(steps), size)]
    outs, is_cut = [], False
    with ThreadPoolExecutor(_PROCESSES) as pool:
        for out, is_cut in pool.map(lambda feed: repo.git.partly(*command, stdin=feed), feeds):
            outs.append(out)
            if is_cut:
                break
    return b"".join(outs), is_cut


def _raw(repo: Repo, steps: Sequence[Step]) -> list[list[FileChange]]:
    """The files of each step, up to the first whose trees this clone lacks."""
    out, is_cut = _diff(repo, ["diff-tree", "--stdin", "--always", "-r", *RAW, "-l1"], steps)
    if is_cut:
        repo.gaps.add("")
    return files_by_commit(out)


def _groups(batch: list[tuple[Step, list[FileChange]]]) -> Iterator[list[tuple[Step, list[FileChange]]]]:
    """Keeps each patch small enough to hold in memory."""
    group: list[tuple[Step, list[FileChange]]] = []
    size = 0
    for item in batch:
        group.append(item)
        size += sum(file.edited for file in item[1])
        if size >= _FILES_PER_PATCH:
            yield group
            group, size = [], 0
    if group:
        yield group


def _patches(repo: Repo, edits: dict[Step, list[FileChange]], exclude: Sequence[str]) -> dict[Step, bytes]:
    if not edits:
        return {}
    steps = list(edits)
    paths = sorted({file.old for files in edits.values() for file in files})
    are_few = len(paths) <= 50 and fit_one_run(paths)
    pathspecs = literal(paths) if are_few else [f":(exclude){glob}" for glob in exclude]
    command = [*SKIP_LARGE, "diff-tree", "--stdin", "--always", "-r", *PATCH, "--diff-filter=a", "--"]
    out, is_cut = _diff(repo, [*command, *pathspecs], steps)
    if is_cut:
        absent = _absent_blobs(repo, steps)
        lacking = {f.old for files in edits.values() for f in files if {f.old_id, f.new_id} & absent}
        repo.gaps.update(lacking)
        if readable := [path for path in paths if path not in lacking][:_FILES_PER_PATCH]:
            outs = [_diff(repo, [*command, *literal(run)], steps)[0] for run in runs_of(readable)]
            by_step = zip_longest(*(_COMMIT_LINE.split(out) for out in outs), fillvalue=b"")
            return dict(zip(steps, map(b"".join, by_step), strict=False))
    return dict(zip(steps, _COMMIT_LINE.split(out), strict=False))


def _absent_blobs(repo: Repo, steps: Sequence[Step]) -> set[str]:
    commits = "\n".join({commit for step in steps for commit in step}).encode()
    out = repo.git.run(
        "rev-list", "--objects", "--missing=print", "--no-walk", "--quiet", "--stdin", stdin=commits
    )
    return {line[1:] for line in path_text(out).split() if line.startswith("?")}
