"""The forms in which a report is printed. Each is a module with `render`."""

import importlib

from gitmem.check.findings import Report

FORMATS = {"text": "text", "json": "as_json", "github": "github", "markdown": "markdown", "sarif": "sarif"}


def render(report: Report, form: str) -> str:
    text: str = importlib.import_module(f"{__name__}.{FORMATS[form]}").render(report)
    return text
