"""What several reports say in the same words. A command must work in the state in which the user reads it."""

import posixpath
import shlex
from collections.abc import Iterable

from gitmem.base.printable import count
from gitmem.check.findings import Evidence, Finding, Report
from gitmem.repo.hooks import has_temporary_index

_COMMITS_SHOWN = 3


def fix_command(report: Report) -> str:
    if report.mode == "range":
        return f"gitmem check --base {(report.base or 'BASE')[:12]} --fix"
    return "gitmem check --staged --fix" if stays_staged(report) else "gitmem check --fix"


def stays_staged(report: Report) -> bool:
    """False after a blocked `git commit -a` or `git commit PATH`, whose change is in the work tree alone."""
    return report.mode == "staged" and not has_temporary_index()


def add_command(report: Report) -> str | None:
    """What stages the fixed files, from the user's folder."""
    files = sorted({found.file for found in report.mended if not found.personal})
    return shlex.join(["git", "add", *(typed_path(report, file) for file in files)]) if files else None


def verify_command(report: Report, findings: Iterable[Finding]) -> str:
    return shlex.join(
        ["gitmem", "verify", *(f"{typed_path(report, each.file)}:{each.line}" for each in findings)]
    )


def typed_path(report: Report, path: str) -> str:
    """The path from the user's folder. A leading dash would be an option, and a leading colon a pathspec's magic."""
    relative = path if path.startswith("/") else posixpath.relpath(f"/{path}", f"/{report.here}")
    return f"./{relative}" if relative[0] in "-:" else relative


def place(at: Finding | Evidence) -> str:
    return f"{at.file}:{at.line}" if at.line else at.file


def commit_lines(found: Finding) -> list[str]:
    shown, older = found.commits[:_COMMITS_SHOWN], found.commits[_COMMITS_SHOWN:]
    lines = [f"{each.commit[:10]} {each.day} {each.subject}" for each in shown]
    return [*lines, f"and {count(len(older), 'older commit')}"] if older else lines


def skipped_notice(files: int) -> str:
    if not files:
        return ""
    part = f"all or part of {count(files, 'changed file')}"
    return f"This change is large, so the review skipped {part}. Files that memory names came first."
