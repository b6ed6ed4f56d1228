"""The forms in which findings are printed. Each is a module with `render`, `render_review`, or both."""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gitmem.check.findings import Report
    from gitmem.review.result import Review

FORMATS = {"text": "text", "json": "as_json", "github": "github", "markdown": "markdown", "sarif": "sarif"}
REVIEW_FORMATS = {
    "text": "text",
    "json": "as_json",
    "markdown": "markdown",
    "html": "page",
    "prompt": "prompt",
}
#: What `render` gives for a commit with no finding, for those who would rather not import a report's code.
CLEAR = {"text": "", "json": '{\n  "version": 1,\n  "findings": []\n}'}


def render(report: "Report", form: str) -> str:
    text: str = importlib.import_module(f"{__name__}.{FORMATS[form]}").render(report)
    return text


def render_review(review: "Review", form: str) -> str:
    text: str = importlib.import_module(f"{__name__}.{REVIEW_FORMATS[form]}").render_review(review)
    return text
