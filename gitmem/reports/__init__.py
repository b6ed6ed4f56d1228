"""The forms in which a report is printed. Each is a module with `render`."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gitmem.check.findings import Report

FORMATS = {"text": "text", "json": "as_json", "github": "github", "markdown": "markdown", "sarif": "sarif"}
#: What `render` gives for a commit with no finding, for those who would rather not import a report's code.
CLEAR = {"text": "", "json": '{\n  "version": 1,\n  "findings": []\n}'}


def render(report: "Report", form: str) -> str:
    text: str = importlib.import_module(f"{__name__}.{FORMATS[form]}").render(report)
    return text
