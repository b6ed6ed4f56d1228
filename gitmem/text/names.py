"""The names of code as memory writes them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from gitmem.base.patterns import lazy
from gitmem.text.inline import Span, blank
from gitmem.text.passages import Passage
from gitmem.text.paths import ENDINGS
from gitmem.text.runners import RUNNERS
from gitmem.text.shell import Invocation
from gitmem.text.styles import Marking

#: Their flags and subcommands are not the repository's to define.
FOREIGN_PROGRAMS = frozenset(
    "git gh docker kubectl curl wget grep rg find ls cat sed awk pip pip3 uv uvx npx go cargo rustup"
    " pytest ruff mypy tsc eslint prettier vitest jest bundle gem brew apt apt-get dotnet gradle ./gradlew"
    " mvn swift xcodebuild ssh cd echo pre-commit poetry jq".split()
) | set(RUNNERS).difference({"npm", "pnpm", "yarn", "bun"})
#: A name with all that qualifies it: `a.b`, `A::B`, `a->b`, `A#b`. No piece of a path or a pattern.
_QUALIFIED = lazy(
    r"(?<![\w/\\<{*$-])[A-Za-z_]\w*+(?:(?:\.|::|->|#|\\)[A-Za-z_]\w*+)*+(?![/*{-]|<\w+>_)", re.ASCII
)
#: What no ordinary word has: a hump, as in `userId` and `HTTPServer`, or an underscore.
DISTINCTIVE = lazy(r"[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z0-9]_[A-Za-z0-9]|^_[A-Za-z]")
#: A name that the reader is meant to replace, as in `src/my_feature.py`.
_STAND_IN = lazy(
    r"(?i:(^|[/_.-])(foo|bar|baz|my|your|new|some|specific|example|sample|name|path|feature|file|x|nnn+)(?![a-z]))"
    r"|(^|/)(My|New|Your|Foo|Some)[A-Z]|[/_.-]v?[XYN][/_.-]"
)
_FLAG = lazy(r"(?<![\w-])--[a-z][a-z0-9]*(?:-[a-z0-9]+)*(?![\w*-])")
_TO_PROGRAM = lazy(r"`? (?:flag |option )?(?:to|for|of|with|on) `?([\w-]+)")
_OF_PROGRAM = lazy(r"([\w-]+)`?(?:'s| with| takes| needs) `?$")
_ALSO_VERBS = ("go", "find", "make", "just", "task", "echo", "bundle")
#: Libraries add these without the code spelling them.
_BUILT_IN_FLAGS = ("--help", "--version")
_KEBAB = lazy(r"[a-z][a-z0-9]*(?:-[a-z0-9]+)+")
#: A whole code span: the type, the function and what is between its brackets.
_CALL = lazy(
    r"(?:await |[.#@]|self\.|this\.|([A-Z]\w*)(?:\.|::|#|->))?([A-Za-z_]\w*)\((.*)\)(?:\s*(?:->|:).*)?"
)
_STRING = lazy(r"\"[^\"]*\"|'[^']*'")
#: The first line of a method or a field, one level inside its type or a value of it.
_DECLARES_MEMBER = lazy(
    r"(?: {2}| {4}|\t)(?:(?:pub|public|private|static|async|readonly|def|fn|func|fun|val|var|let) )*"
    r"([A-Za-z]\w{3,})\??(?:[(:]| ?= ?[^=])"
)
#: One parameter's name, past its stars and up to the comma after its type or default.
_PARAMETER = lazy(r"\s*\*{0,2}([A-Za-z_]\w*)\??\s*(?:[:=][^,]*)?(?:,|$)")
#: A name that a snippet defines or assigns, and so does not take from the repository.
_DEFINED_HERE = lazy(
    r"(?:def|class|function|func|fn|fun|struct|interface|type|enum|const|let|var|val)\s+(?=(\w+))|\b(\w++)\s*:?=(?!=)"
)
#: The first line of a function or a type.
_SHOWS_DEFINITION = lazy(
    r"\s*(?:[\w()]+ ){0,4}?"
    r"(?:def|class|function|func(?: \([^()]*\))?|fn|fun|struct|interface|type|enum|trait|protocol) (\w+)"
)
#: A word that is in backticks, is called, or ends a qualified name in backticks; or else any word.
_MENTION = lazy(r"`(\w+)`|\b(\w+)\(|(?:\.|::)(\w+)`|\b([A-Za-z]\w*)")


@dataclass(frozen=True)
class WrittenName:
    span: Span
    marking: Marking
    owner: str = ""  # the type that qualifies it
    parameters: tuple[Span, ...] = ()  # of a call that only names them

    @property
    def is_distinctive(self) -> bool:
        """Whether it would be known for a name of code without its owner."""
        return self.marking is Marking.CALL or bool(_is_marked(self.span.text, self.marking))


def is_stand_in(name: str) -> bool:
    return bool(_STAND_IN.search(name))


def mentioned_names(text: str) -> list[str]:
    """Returns all that may be a name in code, wherever the text stands. The caller looks each one up."""
    found = (match for match in _MENTION.finditer(text) if not match[4] or DISTINCTIVE.search(match[4]))
    names = (match[match.lastindex or 0] for match in found)
    return [name for name in dict.fromkeys(names) if len(name) > 2]


def _is_marked(name: str, marking: Marking) -> object:
    if marking is Marking.CODE and (_KEBAB.fullmatch(name) or (name[0].isupper() and len(name) > 3)):
        return True
    return len(name) > 3 and DISTINCTIVE.search(name)


@lru_cache(maxsize=1)
def written_names(passage: Passage) -> list[WrittenName]:
    found = [name for span in passage.code for name in _in_span(span)]
    if passage.mode == "code":
        unquoted = _STRING.sub(blank, passage.bare)
        names = _in_text(Span(0, unquoted), Marking.SNIPPET)
        found += [name for name in names if name.span.text not in _defined_in(passage.snippet)]
        if (shown := _SHOWS_DEFINITION.match(unquoted)) and _is_marked(shown[1], Marking.PROSE):
            found.append(WrittenName(Span(shown.start(1), shown[1]), Marking.DECLARED))
        if passage.enclosing and (member := _DECLARES_MEMBER.match(unquoted)):
            found.append(WrittenName(Span(member.start(1), member[1]), Marking.SNIPPET, passage.enclosing))
    elif passage.mode in ("prose", "drawing"):
        start = passage.node.span.end if passage.node else 0
        found += _in_text(Span(start, passage.bare[start:].replace("**", "  ")), Marking.PROSE)
    return found


@lru_cache(maxsize=1)
def written_flags(passage: Passage) -> list[tuple[Span, str]]:
    """Each flag that may be the repository's own, with the program that takes it, if the line names one."""
    if passage.mode == "code" or "--" not in passage.text:
        return []
    programs = {word.column: own[0].text for own in map(own_command, passage.commands) for word in own}
    foreign = {word.column for run in passage.commands for word in run.words} - programs.keys()
    found = []
    for flag in _FLAG.finditer(passage.text):
        program = passage.continues or programs.get(flag.start()) or _told_program(passage.text, flag)
        is_foreign = flag.start() in foreign or program in FOREIGN_PROGRAMS or flag[0] in _BUILT_IN_FLAGS
        if len(flag[0]) > 4 and not is_foreign:
            found.append((Span(flag.start(), flag[0]), "" if program.startswith("-") else program))
    return found


def _told_program(line: str, flag: re.Match[str]) -> str:
    """Another's program that the sentence gives the flag to: "pass `--lf` to pytest", "ruff's `--fix`"."""
    told = _TO_PROGRAM.match(line, flag.end()) or _OF_PROGRAM.search(
        line[max(flag.start() - 30, 0) : flag.start()]
    )
    is_english = told and told[1] in _ALSO_VERBS and f"`{told[1]}" not in line
    return told[1] if told and told[1] in FOREIGN_PROGRAMS and not is_english else ""


def own_command(run: Invocation) -> Sequence[Span]:
    """The words of a command from the repository's own program on. `go run .` and its like build and start one."""
    texts = [word.text for word in run.words]
    if texts[0] in ("cargo", "dotnet") and texts[1:2] == ["run"] and "--" in texts:
        return (Span(run.words[0].column, "./"), *run.words[texts.index("--") + 1 :])
    if texts[0] in ("go", "swift") and texts[1:2] == ["run"] and texts[2:] and not texts[2].startswith("-"):
        return (Span(run.words[2].column, f"./{texts[2]}"), *run.words[3:]) if "@" not in texts[2] else ()
    if texts[:2] == ["java", "-jar"] and texts[2:]:
        return (Span(run.words[2].column, f"./{texts[2]}"), *run.words[3:])
    if texts[0] in ("npx", "bunx") and texts[1:] and texts[1][:1].isalpha():
        return () if texts[1] in FOREIGN_PROGRAMS else run.words[1:]
    return () if texts[0] in FOREIGN_PROGRAMS else run.words


@lru_cache(maxsize=1)
def _defined_in(snippet: str) -> set[str]:
    return {match[1] or match[2] for match in _DEFINED_HERE.finditer(snippet)}


def _in_span(span: Span) -> Iterator[WrittenName]:
    call = _CALL.fullmatch(span.text)
    alone = re.fullmatch(r"[@<.#:]?([A-Za-z_][\w-]*)(?: ?/?>|[?!])?", span.text)
    if call:
        at, is_plain = span.column + call.start(3), re.fullmatch(f"(?:{_PARAMETER.pattern})*", call[3][:300])
        parameters = tuple(
            Span(at + each.start(1), each[1]) for each in _PARAMETER.finditer(call[3]) if is_plain
        )
        yield WrittenName(Span(span.column + call.start(2), call[2]), Marking.CALL, call[1] or "", parameters)
        if call[1]:
            yield WrittenName(Span(span.column + call.start(1), call[1]), Marking.CODE)
    elif alone and _is_marked(alone[1], Marking.CODE):
        yield WrittenName(Span(span.column + alone.start(1), alone[1]), Marking.CODE)
    elif not alone:
        yield from _in_text(span, Marking.CODE)


def _in_text(text: Span, marking: Marking) -> Iterator[WrittenName]:
    for match in _QUALIFIED.finditer(text.text):
        if match[0].isalpha() and match[0][1:].islower():  # a plain word
            continue
        parts = [
            Span(text.column + match.start() + part.start(), part[0])
            for part in re.finditer(r"\w+", match[0])
        ]
        if len(match[0]) > 200 or (parts[1:] and parts[-1].text in ENDINGS):
            continue
        for above, part in zip([None, *parts], parts, strict=False):
            owner = above.text if above and above.text[0].isupper() else ""
            if _is_marked(part.text, Marking.PROSE) or (owner and marking is not Marking.PROSE):
                yield WrittenName(part, marking, owner)
