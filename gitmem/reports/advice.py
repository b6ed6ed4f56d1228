"""The commands that reports advise. Each must work in the state in which the user reads it."""

import posixpath
import shlex

from gitmem.check.findings import Report
from gitmem.repo.hooks import has_temporary_index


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
    paths = [posixpath.relpath(f"/{file}", f"/{report.here}") for file in files]
    # A leading dash would be an option, and a leading colon a pathspec's magic.
    return shlex.join(["git", "add", *(f"./{p}" if p[0] in "-:" else p for p in paths)]) if paths else None
