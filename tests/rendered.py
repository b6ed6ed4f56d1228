"""What a reader would see of markdown, by GitHub's own parser."""

import re

from cmarkgfm import github_flavored_markdown_to_html
from cmarkgfm.cmark import Options

HOSTILE = "\x1b[31m ::error::no ##[error]no %0A <img src=x> </code></pre>"
HOSTILE += " @octocat #1 [a](b) ``` <!-- gitmem:report -->"


def html(markdown):
    # Unsafe, so that HTML which slipped through shows up as a tag.
    return github_flavored_markdown_to_html(markdown, Options.CMARK_OPT_UNSAFE)


def tags(markdown):
    return set(re.findall(r"<([^/][^\s>]*)", html(markdown)))


def live_text(markdown):
    """The text outside code, where GitHub acts on `@name` and `#number`."""
    return re.sub(r"(?s)<code[^>]*>.*?</code>|<[^>]*>", "", html(markdown))
