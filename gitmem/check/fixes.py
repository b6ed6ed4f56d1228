"""Fixes the names that have exactly one successor."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from gitmem.check.findings import Finding, Report, with_fixes
from gitmem.memory.edits import rewrite, why_not_editable, with_lines
from gitmem.memory.files import MemoryFile
from gitmem.memory.workspace import Workspace


@dataclass(frozen=True)
class Fix:
    file: MemoryFile
    old: bytes
    new: bytes
    findings: Sequence[Finding]


def planned(workspace: Workspace, findings: Sequence[Finding]) -> list[Fix]:
    """The edits to the work tree that would fix these findings. Each that is skipped gets a notice."""
    mendable = sorted(
        (found for found in findings if found.mended), key=lambda found: (found.file, found.line)
    )
    files = {file.path: file for file in workspace.files} if mendable else {}
    fixes = []
    for path, group in groupby(mendable, lambda found: found.file):
        in_file = list(group)
        if path not in files and path in workspace.work_tree.files:  # the source of a generated file
            files[path] = MemoryFile(path, "rule", workspace.work_tree)
        if path not in files:
            workspace.notify(f"{path} was not fixed: it is not in the work tree")
        for file in workspace.readable([files[path]] if path in files else []):
            if reason := why_not_editable(workspace, file) or (not in_file[0].editable and "it is generated"):
                workspace.notify(f"{path} was not fixed: {reason}")
            elif one := _plan(workspace, file, in_file):
                fixes.append(one)
    return fixes


def fix(workspace: Workspace, findings: Sequence[Finding]) -> list[Finding]:
    """Writes the fixes, stages nothing, and returns the findings that were fixed."""
    fixes = planned(workspace, findings)
    for one in fixes:
        rewrite(workspace, one.file, one.old, one.new)
    workspace.refresh()
    return [found for one in fixes for found in one.findings]


def fixed(workspace: Workspace, report: Report) -> Report:
    """The report, once its fixes are written."""
    return replace(report, mended=fix(workspace, report.findings))


def _plan(workspace: Workspace, file: MemoryFile, findings: Sequence[Finding]) -> Fix | None:
    places = _places(file.document.lines, findings)
    edits: dict[int, list[str]] = {}
    mended: list[Finding] = []
    for number, group in groupby(findings, lambda found: found.line):
        in_line = list(group)
        index = places.get(number)
        if index is None:
            workspace.notify(f"{file.path}:{number} was not fixed: the line differs in the work tree")
            continue
        edits[index] = [with_fixes(in_line)]
        mended += in_line
    old = file.read()
    return Fix(file, old, with_lines(old, edits), mended) if edits else None


def _places(lines: Sequence[str], findings: Sequence[Finding]) -> dict[int, int]:
    """Each line's index in the work tree, which may have unstaged edits, so it is found by its text."""
    having: dict[str, list[int]] = defaultdict(list)
    for index, line in enumerate(lines):
        having[line].append(index)
    wanted: dict[str, set[int]] = defaultdict(set)
    for found in findings:
        wanted[found.text].add(found.line)
    places: dict[int, int] = {}
    for text, numbers in wanted.items():
        if len(having[text]) == len(numbers):
            places.update(zip(sorted(numbers), having[text], strict=True))
        else:
            places.update({index + 1: index for index in having[text] if index + 1 in numbers})
    return places
