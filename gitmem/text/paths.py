"""Paths as people write them: decorated, partial, drawn in trees, and often without backticks."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from urllib.parse import unquote

from gitmem.base.patterns import lazy
from gitmem.facts.files import GRAMMARS
from gitmem.text.inline import Span, without_urls
from gitmem.text.passages import Passage
from gitmem.text.shell import Invocation
from gitmem.text.styles import Style

#: Files that go by a name with no ending.
WELL_KNOWN = frozenset(
    "Makefile Dockerfile Containerfile Gemfile Rakefile Procfile Pipfile Podfile Brewfile Justfile justfile"
    " Jenkinsfile Vagrantfile Caddyfile CODEOWNERS LICENSE".split()
)
#: Outside backticks, only a word with one of these endings is taken for a file.
ENDINGS = frozenset(
    "md mdx mdc txt rst adoc py pyi ipynb js jsx mjs cjs ts tsx mts cts vue svelte astro go rs rb erb"
    " rake php java kt kts gradle cs csproj sln swift c h cc cpp hpp dart ex exs scala lua zig sh bash zsh"
    " ps1 bat sql proto graphql prisma html css scss json jsonc json5 jsonl yml yaml toml ini cfg conf xml"
    " plist properties lock mod cmake mk nix tf pkl csv svg png example template".split()
).union(GRAMMARS)
#: A pattern for the reader to fill in, or a path outside the repository.
_PLACEHOLDER = lazy(
    r"(?i)(^|/)path/to\b|[<>%…|=]|(^|[^.\w])\$|\$[A-Z{(]|\.\.\.(?!\w+\])|\{[^,}]*\}|\bYYYY|\bxxx|^~|^[a-z]:[\\/]"
)
_BLANK = lazy(r"<[\w-]+>|(?<![$%])\{[\w-]+\}")
#: A whole code span with a character that elsewhere ends a path or starts a variable: `posts/$id.tsx`.
_ODD_PATH = lazy(r"(?=.*(?:\$[a-z_.]|#/|\w[=']\w))[\w.@(\[][\w.@()\[\]+-]*(?:/[\w.@$#='()\[\]+-]+)+\.\w{1,9}")
#: In a snippet: a dotted Python module, or a path behind the `@/` that stands for the source folder.
_IMPORTED = lazy(r"""\s*from (\w+(?:\.\w+)+) import |.{0,200}\bfrom ["'][@~]/([\w.-]+(?:/[\w.-]+)*)["']""")
_KIRO_REFERENCE = lazy(r"#\[\[file:\s*([^\]\s#:][^\]#:]{0,300})")
_WORD_IN_CODE = lazy(r"[^\s\"'`;|=“”‘’]+")
_WORD_IN_PROSE = lazy(r"[A-Za-z0-9_.@/\\*~$<>{}\[\]:#+\u00c0-\u024f\u0300-\u036f-]+")
#: A word of prose or of code. A route's `(group)/` stays in its word.
_WORD_ANYWHERE = lazy(r"(?:[^\s\"'`;|=“”‘’,()\u3000-\u303f\uff00-\uff65]|(?<=/)\(\w+\)(?=/))+")
#: What stands for the repository's root in an editor's or an agent's settings, and in prose.
_ROOT = r"(?:\$\{?|<)(?i:workspaceFolder|CLAUDE_PROJECT_DIR|GITHUB_WORKSPACE|(?:repo|project)[_-]?root)[}>]?/"
#: The path between a prefix (`mdc:`, `file:`, `@`, the root) and a suffix (`::test`, `:12`, `:name`, `#part`).
_DECORATED = lazy(
    rf"(?:mdc:|file:|{_ROOT}|@(?![\w.-]+/(?:[\w-]+|\*)$)/?)?(.*?)(?:::.*|:\d[\d:,-]*|:[A-Za-z_][\w.()]*|#.*)?"
)
_MODULE = lazy(r"[a-z_][a-z0-9_]*(?:\.[a-z_][a-z0-9_]*)+")
#: Commands whose arguments need not be there beforehand.
_CREATORS = frozenset({"mkdir", "touch", "rm", "echo", "curl", "wget", "tee"})
_TOLD_TO_MAKE = lazy(r"(?i)\b(create( an?| your own)?|copy \S+ to) `$")
_LENGTH_LIMIT = 300


@dataclass(frozen=True)
class PathSpan:
    span: Span  # without its decorations
    name: str  # with forward slashes, and any parents that a drawing gives
    style: Style = Style.PLAIN
    folder: str = ""  # where `cd` has led
    anchor: str = ""  # for a link to a heading


@lru_cache(maxsize=1)
def written_paths(passage: Passage) -> list[PathSpan]:
    """In the order of the line."""
    made = {word.column for run in passage.commands for word in _made_by(run)}
    found = {
        path
        for path in _named(passage)
        if (column := path.span.column) not in made
        if not _TOLD_TO_MAKE.search(passage.text, max(column - 100, 0), column)
    }
    return sorted(found, key=lambda path: (path.span.column, path.style, path.name, path.anchor))


def mentioned_paths(text: str) -> list[str]:
    """Returns all that may be a path, wherever the text stands. The caller looks each one up."""
    words = (
        word
        for word in _WORD_ANYWHERE.findall(without_urls(text))
        if not word.isalnum() or word in WELL_KNOWN
    )
    return list(dict.fromkeys(name for word in words for name in _paths_in_word(word)))


@lru_cache(maxsize=1 << 14)
def _paths_in_word(word: str) -> list[str]:
    """Chinese and Japanese put no space around a path, though a path may be written in them."""
    pieces = dict.fromkeys([word, *_WORD_IN_PROSE.findall(word)] if not word.isascii() else [word])
    paths = (_path(_without_emphasis(Span(0, piece))) for piece in pieces)
    # Of a glob, the folder that it starts from.
    names = (re.sub(r"^[./]*/|[^/]*[*{].*", "", path.name) for path in paths if path)
    return list(filter(None, names))


def named_places(passage: Passage) -> tuple[str, ...]:
    """The files and folders that the line names, or else the folders that stand above it."""
    return (
        tuple(path.name.removeprefix("./").strip("/") for path in written_paths(passage)[:4])
        or passage.folders
    )


def _made_by(run: Invocation) -> Iterator[Span]:
    """The words of a command that need not be there beforehand."""
    if run.words[0].text in _CREATORS:
        yield from run.words
    elif run.words[0].text in ("cp", "mv") and run.words[2:] and not run.words[-1].text.endswith("/"):
        yield run.words[-1]
    yield from (word for before, word in pairwise(run.words) if before.text in (">", ">>"))


def _named(passage: Passage) -> Iterator[PathSpan]:
    if passage.node and (node := _path(passage.node.span, sure=True)):
        # At the top of a drawing, as in a flat list, a full path is a path like any other.
        style = Style.DRAWN if passage.node.parents or "/" not in node.name.rstrip("/") else Style.PLAIN
        yield PathSpan(node.span, _with_wildcards(posixpath.join(passage.node.parents, node.name)), style)
    for link in passage.links:
        yield from _link(link)
    folders = {word.column: run.folder for run in passage.commands for word in run.words}
    for run in passage.commands:
        texts = [word.text for word in run.words]
        if texts[0] == "cd" and texts[1:] and (path := _path(run.words[1], sure=True)):
            yield PathSpan(path.span, path.name.rstrip("/") + "/", folder=run.folder)
        if (
            texts[0].startswith("python")
            and texts[1:2] == ["-m"]
            and texts[2:]
            and texts[2].replace(".", "").isidentifier()
        ):
            yield PathSpan(run.words[2], texts[2].replace(".", "/"), Style.MODULE, run.folder)
    code = passage.code
    if passage.mode == "shell":
        code = [word for run in passage.commands for word in run.words]
    for span in code:
        if _has_spaces_in_its_name(span.text) and (path := _path(span)):
            yield path
        elif _ODD_PATH.fullmatch(span.text):
            yield PathSpan(span, span.text, folder=folders.get(span.column, ""))
        for word in _WORD_IN_CODE.finditer(span.text):
            at = Span(span.column + word.start(), word[0])
            if path := _path(at, sure=passage.mode == "globs"):
                yield PathSpan(path.span, path.name, path.style, folders.get(at.column, ""))
            if _MODULE.fullmatch(span.text) and span.text.rpartition(".")[2] not in ENDINGS:
                yield PathSpan(at, word[0].replace(".", "/"), Style.MODULE)
    if passage.mode == "code" and (imported := _IMPORTED.match(passage.text)):
        span = Span(imported.start(imported.lastindex or 0), imported[imported.lastindex or 0])
        yield (
            PathSpan(span, span.text.replace(".", "/"), Style.MODULE)
            if imported[1]
            else PathSpan(span, span.text)
        )
    for reference in _KIRO_REFERENCE.finditer(passage.bare):
        yield PathSpan(Span(reference.start(1), reference[1]), reference[1])
    remark = f" {passage.bare}".find(" # ") if passage.mode == "shell" else -1
    if passage.mode in ("prose", "drawing") or remark >= 0:
        start = passage.node.span.end if passage.node else max(remark, 0)
        for word in _WORD_IN_PROSE.finditer(passage.bare, start):
            if ("." in word[0][:-1] or "/" in word[0] or word[0] in WELL_KNOWN) and (path := _bare(word)):
                yield path


def _has_spaces_in_its_name(text: str) -> bool:
    """`docs/user guide.md` is one path, and `cat docs/a.md docs/b.md` is not."""
    shaped = " " in text[:_LENGTH_LIMIT] and re.fullmatch(
        r"(?:[\w.-]*/|[A-Z])[\w./ &+'@()\[\]-]{1,200}(?:/|\.\w{1,9})", text
    )
    return bool(shaped) and not re.search(r"(\.\w+|/| ) | [./-]", text)


def _link(target: Span) -> Iterator[PathSpan]:
    match = re.fullmatch(r"(mdc:)?([^#?:]*)(?::\d[\d:-]*)?(?:\?[^#]*)?(?:#(.*))?", target.text)
    if not match or (_PLACEHOLDER.search(match[2]) and "%" not in match[2]) or match[2].startswith("//"):
        return
    name = unquote(match[2]).replace("\\", "/")
    if name.strip("./"):
        yield PathSpan(Span(target.column + match.start(2), match[2]), name, Style.LINK)
    if match[3] and (not name or name.lower().endswith((".md", ".mdc"))) and not re.match(r"L\d", match[3]):
        yield PathSpan(target, name, Style.LINK, anchor=unquote(match[3]))


def _without_emphasis(word: Span) -> Span:
    """Emphasis and brackets go, at the start and then at the end. The stars of a glob and `[id]/` stay."""
    text = word.text
    core = re.sub(r"^\*\*(?!/)|^\*(?![*./])|^\[(?![^\]]*\]/)|^_(?=[^_].*_[.:]?$)", "", text)
    start = len(text) - len(core)
    core = re.sub(r"(?<=[^/*])\*{1,2}[.:]*$|(?<=/)\*\*[.:]+$|\][.:*]*$", "", core)
    if text.startswith("**") and core.endswith("/**"):
        core = core[:-2]
    if text.startswith("_") and start:
        core = core.rstrip(".:")[:-1]
    return Span(word.column + start, core)


def _bare(word: re.Match[str]) -> PathSpan | None:
    path = _path(_without_emphasis(Span(word.start(), word[0])))
    if path is None:
        return None
    name = path.name
    is_file = (name.rpartition(".")[2] in ENDINGS and "." in name) or name in WELL_KNOWN
    # "and/or" and "client/server" are words, and Node.js is no file.
    if re.fullmatch(r"[A-Z][A-Za-z0-9]*\.js", name):
        return None
    return (
        path
        if is_file or name.endswith("/") or name.count("/") > 1 or name.startswith((".", "src/"))
        else None
    )


def _path(word: Span, *, sure: bool = False) -> PathSpan | None:
    """`sure` where the place alone says that it is a path."""
    if len(word.text) > _LENGTH_LIMIT or "://" in word.text or word.text.startswith("-"):
        return None
    if word.text.isalnum() and not sure and word.text not in WELL_KNOWN:
        return None
    text = word.text.lstrip("(") if word.text.count("(") > word.text.count(")") else word.text
    column = word.column + len(word.text) - len(text)
    text = text.removesuffix("...") if text.endswith("/...") else text.rstrip(".,:!?")
    text = text.rstrip(")") if text.count(")") > text.count("(") else text
    match = _DECORATED.fullmatch(text)
    name = _with_wildcards(match[1].replace("\\", "/")) if match else ""
    if not match or _PLACEHOLDER.search(name):
        return None
    last = name.rstrip("/").rpartition("/")[2]
    has_ending = bool(re.search(r"\.[A-Za-z][\w-]{0,15}$", last))
    if not re.search(r"\w", name) or not (
        sure or has_ending or last in WELL_KNOWN or "/" in name.lstrip("/")
    ):
        return None
    if re.search(r"[^/]\(|\)[^/]", name) or ("\\" in text and not has_ending and name[:1].isupper()):
        return None  # a call, or a PHP namespace
    if "*" in name and not re.search(r"(^|/)[^*/]*\w[^*/]*/", name):
        return None  # `*.ts` names a type of file
    is_import = text.startswith("@") and not text.startswith("@/") and match.start(1)
    return PathSpan(Span(column + match.start(1), match[1]), name, Style.IMPORT if is_import else Style.PLAIN)


def _with_wildcards(name: str) -> str:
    """`src/<name>/main.go` and `posts/{slug}.md` stand for any name, once a real folder anchors them."""
    return name if _BLANK.match(name.lstrip("./")) else _BLANK.sub("*", name)
