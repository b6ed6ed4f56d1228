"""The forms in which a review is printed. Each is a module with `render`."""

import importlib

from gitmem.review.doubts import Review

FORMATS = {"text": "text", "json": "as_json", "markdown": "markdown", "html": "page"}


def render(review: Review, form: str) -> str:
    text: str = importlib.import_module(f"{__name__}.{FORMATS[form]}").render(review)
    return text
