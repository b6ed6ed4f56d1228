"""Command lines as memory quotes them: the words, with their columns, and the folder that they run in."""

import posixpath
import re
from dataclasses import dataclass

from gitmem.base.patterns import lazy
from gitmem.text.inline import Span

#: A separator, or a word with its quoted parts.
_TOKEN = lazy(r"""&&|\|\||[;|()]|(?:[^\s;|&()"']|"[^"]{0,500}"|'[^']{0,500}')++""")
_SEPARATORS = frozenset({"&&", "||", ";", "|", "(", ")"})
_PREFIXES = frozenset(
    {"$", ">", "%", "❯", "!", "sudo", "time", "env", "exec", "nohup", "export", "then", "do", "corepack"}
)
#: Programs that run the rest of their line in the project's environment.
_WRAPPERS = {
    **dict.fromkeys(["uv", "poetry", "pdm", "pipenv", "hatch", "rye", "pixi"], "run"),
    **dict.fromkeys(["bundle", "direnv", "mise"], "exec"),
}
_WRAPPER_OPTIONS = frozenset({"--with", "--python", "-p", "--extra", "--group", "--package", "--env-file"})
_WRAPPER_FOLDERS = frozenset({"--directory", "--project", "-C"})
_FOLDER_LIMIT = 300


@dataclass(frozen=True)
class Invocation:
    words: tuple[Span, ...]  # the program first
    folder: str  # where `cd` has led, or empty
    wrapper: tuple[Span, ...] = ()  # `uv run` or the like, if it runs through one


def read_commands(span: Span, folder: str = "") -> tuple[list[Invocation], str]:
    """The line's commands, and the folder that it ends in."""
    found = []
    words: list[Span] = []
    outer: list[str] = []
    pushed: list[str] = []
    for match in [*_TOKEN.finditer(span.text), None]:
        text = match[0] if match else ";"
        if match and text not in _SEPARATORS and not text.startswith("#"):
            quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "\"'"
            words.append(Span(span.column + match.start() + quoted, text[1:-1] if quoted else text))
            continue
        if invocation := _invocation(words, folder):
            found.append(invocation)
            program = invocation.words[0].text
            if program in ("cd", "pushd"):
                pushed.append(folder)
                folder = joined(folder, invocation.words[1].text) if invocation.words[1:] else ""
            elif program == "popd":
                folder = pushed.pop() if pushed else ""
        words = []
        if text == "(":
            outer.append(folder)
        elif text == ")" and outer:
            folder = outer.pop()
        elif text.startswith("#"):
            break
    return found, folder


def joined(folder: str, step: str) -> str:
    path = posixpath.normpath(posixpath.join(folder, step))[:_FOLDER_LIMIT]
    return "" if path == "." or step == "-" else path


def _invocation(words: list[Span], folder: str) -> Invocation | None:
    at = 0
    while at < len(words) and (words[at].text in _PREFIXES or re.match(r"\w+=", words[at].text)):
        at += 1
    texts = [word.text for word in words] + ["", ""]
    wrapper = tuple(words[at : at + 2]) if _WRAPPERS.get(texts[at]) == texts[at + 1] else ()
    if wrapper:
        at += 2
        while at < len(words) and texts[at].startswith("-"):
            if texts[at] in _WRAPPER_FOLDERS:
                folder = joined(folder, texts[at + 1])
            at += 2 if texts[at] in _WRAPPER_OPTIONS | _WRAPPER_FOLDERS else 1
    return Invocation(tuple(words[at:]), folder, wrapper) if words[at:] else None
