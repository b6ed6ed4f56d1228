"""The names of code as memory writes them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from gitmem.check.text.inline import Span
from gitmem.check.text.passages import Passage
from gitmem.check.text.paths import ENDINGS
from gitmem.check.text.runners import RUNNERS

#: Their flags and subcommands are not the repository's to define.
FOREIGN_PROGRAMS = frozenset(
    "git gh docker kubectl curl wget grep rg find ls cat sed awk pip pip3 uv uvx npx go cargo rustup"
    " pytest ruff mypy tsc eslint prettier vitest jest bundle gem brew apt apt-get dotnet gradle ./gradlew"
    " mvn swift xcodebuild ssh cd echo pre-commit poetry jq".split()
) | set(RUNNERS).difference({"npm", "pnpm", "yarn", "bun"})
#: A name with all that qualifies it: `a.b`, `A::B`, `a->b`, `A#b`. No piece of a path or a pattern.
_QUALIFIED = re.compile(
    r"(?<![\w/\\<{*$-])[A-Za-z_]\w*+(?:(?:\.|::|->|#|\\)[A-Za-z_]\w*+)*+(?![/*{-]|<\w+>_)", re.ASCII
)
#: What no ordinary word has: a hump, as in `userId` and `HTTPServer`, or an underscore.
_DISTINCTIVE = re.compile(r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z0-9]_[A-Za-z0-9]|^_[A-Za-z]")
_FLAG = re.compile(r"(?<![\w-])--[a-z][a-z0-9]*(?:-[a-z0-9]+)*(?![\w*-])")
_KEBAB = re.compile(r"[a-z][a-z0-9]*(?:-[a-z0-9]+)+")
#: One parameter's name, past its stars and up to the comma after its type or default.
_PARAMETER = re.compile(r"\s*\*{0,2}([A-Za-z_]\w*)\??\s*(?:[:=][^,]*)?(?:,|$)")
#: A name that a snippet defines or assigns, and so does not take from the repository.
_DEFINED_HERE = re.compile(
    r"(?:def|class|function|func|fn|fun|struct|interface|type|enum|const|let|var|val)\s+(?=(\w+))|\b(\w++)\s*:?=(?!=)"
)


@dataclass(frozen=True)
class WrittenName:
    span: Span
    #: code: in backticks. call: with brackets too. word: a plain word in backticks.
    #: prose: unmarked. snippet: in a fence. qualified, package, flag, subcommand, parameter: as they say.
    form: str
    name: str = ""  # where it is not the span's text
    #: A call's parameters, a member's class, or the program of a flag or a subcommand.
    context: tuple[str, ...] = ()


def written_names(passage: Passage) -> Iterator[WrittenName]:
    foreign = {
        word.column for run in passage.commands if run.words[0].text in FOREIGN_PROGRAMS for word in run.words
    }
    programs = {
        word.column: (passage.continues or run.words[0].text,)
        for run in passage.commands
        for word in run.words
        if passage.continues or not run.words[0].text.startswith("-")
    }
    if passage.mode != "code":
        for flag in _FLAG.finditer(passage.text):
            if flag.start() not in foreign and passage.continues not in FOREIGN_PROGRAMS and len(flag[0]) > 4:
                yield WrittenName(Span(flag.start(), flag[0]), "flag", context=programs.get(flag.start(), ()))
    for run in passage.commands:
        for word in run.words[1:4]:
            if word.column in foreign or not re.fullmatch(r"[a-z][a-z-]+", word.text):
                break
            yield WrittenName(word, "subcommand", context=(run.words[0].text,))
    for span in passage.code:
        yield from _in_span(span)
    if passage.mode == "code":
        unquoted = re.sub(r"\"[^\"]*\"|'[^']*'", lambda string: " " * len(string[0]), passage.bare)
        for name in _in_text(Span(0, unquoted), "snippet"):
            if name.span.text not in _defined_in(passage.snippet):
                yield name
    elif passage.mode in ("prose", "drawing"):
        start = passage.node.span.end if passage.node else 0
        yield from _in_text(Span(start, re.sub(r"\*\*", "  ", passage.bare[start:])), "prose")


@lru_cache(maxsize=1)
def _defined_in(snippet: str) -> set[str]:
    return {match[1] or match[2] for match in _DEFINED_HERE.finditer(snippet)}


def _in_span(span: Span) -> Iterator[WrittenName]:
    call = re.fullmatch(r"(?:await |[.#@]|self\.|this\.)?([A-Za-z_]\w*)\((.*)\)(?:\s*(?:->|:).*)?", span.text)
    alone = re.fullmatch(r"[@<.#:]?([A-Za-z_][\w-]*)(?: ?/?>|[?!])?", span.text)
    if call:
        at = span.column + call.start(2)
        parameters = [Span(at + match.start(1), match[1]) for match in _PARAMETER.finditer(call[2])]
        plain = re.fullmatch(f"(?:{_PARAMETER.pattern})*", call[2][:300]) is not None
        names = tuple(parameter.text for parameter in parameters) if plain else ()
        yield WrittenName(Span(span.column + call.start(1), call[1]), "call", context=names)
        yield from (WrittenName(each, "parameter", call[1], names) for each in parameters if names)
    elif alone:
        name = alone[1]
        marked = _DISTINCTIVE.search(name) or _KEBAB.fullmatch(name) or (name[0].isupper() and len(name) > 3)
        if marked or (len(name) > 4 and name == span.text):
            yield WrittenName(Span(span.column + alone.start(1), name), "code" if marked else "word")
    else:
        yield from _in_text(span, "code")


def _in_text(text: Span, form: str) -> Iterator[WrittenName]:
    for match in _QUALIFIED.finditer(text.text):
        if match[0].isalpha() and match[0][1:].islower():  # a plain word
            continue
        whole = Span(text.column + match.start(), match[0])
        parts = [Span(whole.column + part.start(), part[0]) for part in re.finditer(r"\w+", match[0])]
        if len(match[0]) > 200 or (parts[1:] and parts[-1].text in ENDINGS):
            continue
        if "::" in match[0] and form != "prose":
            yield WrittenName(whole, "qualified", re.split(r"[.#]|->", match[0])[0])
        package = re.match(r"[a-z]\w*(?:\.[a-z]\w*){2,}", match[0])
        if package and (form == "code" or text.text.lstrip().startswith("import ")):
            yield WrittenName(Span(whole.column, package[0]), "package")
        for owner, part in zip([None, *parts], parts, strict=False):
            if _DISTINCTIVE.search(part.text) and len(part.text) > 3:
                yield WrittenName(
                    part, form, context=(owner.text,) if owner and owner.text[0].isupper() else ()
                )
