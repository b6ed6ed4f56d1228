"""A definition that one branch removed and another's new code uses. Git merges that cleanly, and the build breaks."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from weakref import WeakKeyDictionary

from gitmem.base.decoding import source_text
from gitmem.facts.ecosystems import manifests
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.files import SKIPPED_GLOBS, ending, is_code
from gitmem.facts.imports import SCRIPTS, Import, imports
from gitmem.facts.reading import Source, facts_of, source
from gitmem.facts.words import Sighting, squashed
from gitmem.recall.overlap.work import Work
from gitmem.repo.snapshots import Snapshot

#: Endings whose files can use each other's definitions. Any other ending stands alone.
FAMILIES = (
    SCRIPTS,
    "c h cc cpp cxx hh hpp hxx cu cuh ino m mm swift",
    "java kt kts scala groovy",
    "py pyi",
    "rb rake erb",
    "cs cshtml razor",
    "sh bash zsh",
)
_FAMILY = {kind: family for family in FAMILIES for kind in family.split()}
#: In these, a file sees its folder's definitions with no import.
_ONE_SCOPE_A_FOLDER = ("go", "java", "kt", "cs", "swift", "php", "scala")
_DEFINED = (FactKind.DEFINITION, FactKind.MEMBER)
_WORD, _COMMENT = re.compile(rb"[A-Za-z_]\w{2,}"), re.compile(rb"(?m)(?:(?:^|\s)(?:#(?!\$?\{)|//)|^\* ).*")
_MOST_READ, _MOST_PARSED = 2000, 60
#: What opens code inside a string.
_OPENERS = {
    "py": r"""\b(?i:[ft]r?|r[ft])("{3}|'{3}|["'])(?:(?!\1).)*?(?<!\{)(?:\{\{)*\{(?!\{)""",
    f"{SCRIPTS} kt kts": r"(?<!\\)\$\{",
    "rb rake ex exs": r"(?<!\\)#\{",
    "swift": r"(?<!\\)\\(?=\()",
    "cs": r"""\$@?"+[^"]*?(?<!\{)\{(?!\{)""",
}
_OPENER = {kind: opener for kinds, opener in _OPENERS.items() for kind in kinds.split()}
#: Code so far, which has closed its own strings, but not the bracket that it stands in.
_CODE = r"""(?:\{[^{}]*\}|'[^']*'|"[^"]*"|`[^`]*`|[^}'"`])*+\Z"""
_SWIFT_CODE = r"""\((?:\([^()]*\)|"[^"]*"|[^)"])*+\Z"""
_REACH = 1000


@dataclass(frozen=True)
class Break:
    removed: Fact
    use: Fact
    successor: str  # the name that seems to have taken its place, if any


class _Words:
    """The words that each of a branch's source files lost and gained, by lines and with no parser."""

    def __init__(self, work: Work) -> None:
        self.lost: dict[str, set[bytes]] = {}
        self.gained: dict[str, set[bytes]] = {}
        self.gone: dict[str, set[bytes]] = {}  # those of `lost` that the file no longer has at all
        for path in list(filter(is_code, work.changed))[:_MOST_READ]:
            before, after = work.versions(path)
            old, new = (set(map(bytes.strip, text.split(b"\n"))) for text in (before, after))
            self.gained[path] = _words(new - old)
            self.lost[path] = _words(old - new) - self.gained[path]
            self.gone[path] = self.lost[path] and self.lost[path] - _words(new)

    @cached_property
    def all_gained(self) -> set[bytes]:
        return set().union(*self.gained.values())


_KEPT: WeakKeyDictionary[Work, _Words] = WeakKeyDictionary()


def breaks(remover: Work, user: Work) -> Iterator[Break]:
    """The first use, in each of `user`'s files, of each definition that `remover` took away."""
    if not (any(map(is_code, remover.changed)) and any(map(is_code, user.changed))):
        return
    lost, used = _words_of(remover), _words_of(user).all_gained
    suspects = [path for path, words in lost.lost.items() if not words.isdisjoint(used)]
    suspects.sort(key=lambda path: lost.gone[path].isdisjoint(used))
    for path in suspects[:_MOST_PARSED]:
        for removed in _removed(remover, path, lost.lost[path] & used):
            uses = list(_new_uses(user, removed.name))
            if uses and not _is_newly_defined(remover, removed) and not _is_newly_defined(user, removed):
                is_alone = not _has_namesake(remover, removed)
                meant = (use for use in uses if _refers_to(user, use, removed, is_alone=is_alone))
                for _, in_file in groupby(meant, lambda use: use.path):
                    yield Break(removed, min(in_file, key=lambda use: use.line), _successor(remover, removed))


def _words_of(work: Work) -> _Words:
    if work not in _KEPT:
        _KEPT[work] = _Words(work)
    return _KEPT[work]


def _words(lines: Iterable[bytes]) -> set[bytes]:
    return set(_WORD.findall(_COMMENT.sub(b"", b"\n".join(lines))))


def _definitions(work: Work, path: str) -> tuple[dict[str, Fact], dict[str, Fact]]:
    """Those of a changed file, before and after."""
    old, new = (
        {fact.name: fact for fact in facts_of(tree, name) if fact.kind in _DEFINED}
        for tree, name in ((work.before, path), (work.after, work.changed[path]))
    )
    return old, new


def _removed(work: Work, path: str, words: set[bytes]) -> Iterator[Fact]:
    old, new = _definitions(work, path)
    return (fact for name, fact in old.items() if name.encode() in words and name not in new)


def _new_uses(work: Work, name: str) -> Iterator[Fact]:
    for path, gained in _words_of(work).gained.items():
        if name.encode() in gained:
            lines = dict(work.new_lines(path))
            uses = (
                use for use in _uses_in(source(work.after, work.changed[path]), name) if use.line in lines
            )
            # The first with each qualifier, since `yaml.load_all` may stand before `store.load_all`.
            yield from {use.owner: use for use in sorted(uses, key=lambda use: -use.line)}.values()


def _is_newly_defined(work: Work, removed: Fact) -> bool:
    """Whether the definition only moved, or the user brought its own."""
    gainers = (path for path, gained in _words_of(work).gained.items() if removed.name.encode() in gained)
    versions = (_definitions(work, path) for path in gainers)
    return any(removed.name in new and removed.name not in old for old, new in versions)


def _has_namesake(work: Work, removed: Fact) -> bool:
    paths = work.after.grep([removed.name], exclude=SKIPPED_GLOBS)[removed.name]
    kin = [path for path in paths if _family(path) == _family(removed.path)]
    facts = (fact for path in kin for fact in source(work.after, path).named(removed.name))
    return len(kin) > _MOST_PARSED or any(fact.kind in _DEFINED for fact in facts)


def _refers_to(user: Work, use: Fact, removed: Fact, *, is_alone: bool) -> bool:
    """A name that a library or another class may have too needs a sign that this definition is meant."""
    if _family(use.path) != _family(removed.path) or _is_a_librarys(user, use, removed):
        return False
    if use.path == user.changed.get(removed.path, removed.path):
        return True
    words = set(re.findall(r"\w+", user.after.text(use.path)))
    folder, name = posixpath.split(removed.path)
    stem = name.partition(".")[0]
    homes = (
        {posixpath.basename(folder)}
        if stem in ("__init__", "index", "mod") or name.endswith(".go")
        else {stem}
    )
    names_its_home = removed.owner in words or any(
        words.issuperset(re.findall(r"\w+", home)) for home in homes
    )
    if not is_alone:
        return use.owner in {*homes, removed.owner} - {""}
    is_beside = ending(use.path) in _ONE_SCOPE_A_FOLDER and posixpath.dirname(use.path) == folder
    is_compound = bool(re.search(r"[a-z][A-Z]|[A-Za-z]_[A-Za-z]", removed.name))
    if removed.owner:
        return removed.owner in words or (
            is_compound and (removed.kind is FactKind.DEFINITION or names_its_home)
        )
    line = user.after.text(use.path).split("\n")[use.line - 1]
    is_bare = bool(re.search(rf"(?<![\w.>:]){re.escape(removed.name)}\b", line))
    return is_compound or use.owner in homes or (is_bare and (names_its_home or is_beside))


def _is_a_librarys(user: Work, use: Fact, removed: Fact) -> bool:
    """Whether the name, or what qualifies it, comes from a package that is not the project's."""
    text, word = user.after.text(use.path), use.owner or use.name
    origins = [one for one in imports(use.path, text) if word in one.names]
    # Rust and C++ need no import for `std::fs::read`.
    if path := re.search(rf"(\w+)::(?:\w+::)*{re.escape(use.name)}\b", text.split("\n")[use.line - 1]):
        origins = [one for one in imports(use.path, text) if path[1] in one.names]
        origins = origins or [Import(path[1], [])] * (path[1] in ("std", "core", "alloc"))
    return bool(origins) and not any(_is_the_projects(one, user.before, removed) for one in origins)


def _is_the_projects(origin: Import, tree: Snapshot, removed: Fact) -> bool:
    """A module of the project may pass the name on, so it need not be the one that defined it."""
    # A script's project may call its own root `@/`, `~/`, `#src` or `$lib`.
    if re.match(r"[.~#$]|@/|(?:crate|super|self)\b", origin.module):
        return True
    packages = {squashed(one.package) for one in tree.derive(manifests)} - {""}
    if any(squashed("".join(origin.parts[:end])) in packages for end in range(1, len(origin.parts) + 1)):
        return True
    if _family(removed.path) not in ("py pyi", SCRIPTS):
        home = {
            squashed(part.partition(".")[0]) for part in (*removed.path.split("/"), removed.owner) if part
        }
        return not home.isdisjoint(map(squashed, (*origin.parts[-2:], *origin.names)))
    holders = (removed.path, *tree.derive(_holders, removed.name))
    own = {part.partition(".")[0] for path in holders for part in path.split("/")}
    return any(part.removeprefix("@") in own for part in origin.parts[: 1 + origin.module.startswith("@")])


def _holders(tree: Snapshot, name: str) -> list[str]:
    return tree.grep([name], exclude=SKIPPED_GLOBS)[name]


def _successor(work: Work, removed: Fact) -> str:
    old, new = (
        {name for name, fact in facts.items() if (fact.kind, fact.owner) == (removed.kind, removed.owner)}
        for facts in _definitions(work, removed.path)
    )
    return (new - old).pop() if len(new - old) == len(old - new) == 1 else ""


def _family(path: str) -> str:
    return _FAMILY.get(ending(path), ending(path))


def _uses_in(code: Source, name: str) -> Iterator[Fact]:
    """Where a file uses a name, in the code that its strings hold too. Nowhere if a local variable has it."""
    facts = list(code.named(name))
    if any(fact.kind is FactKind.LOCAL for fact in facts):
        return
    yield from (fact for fact in facts if fact.kind is FactKind.USE)
    strings = {fact.line: fact for fact in facts if fact.kind is FactKind.MENTION}
    for seen in code.places(name) if strings else ():
        if (string := strings.get(seen.line)) and _is_code(seen, string):
            qualifier = re.search(r"(\w+)(?:\.|::)$", seen.before)
            yield string._replace(kind=FactKind.USE, owner=qualifier[1] if qualifier else "")


def _is_code(seen: Sighting, string: Fact) -> bool:
    kind = ending(string.path)
    if kind not in _OPENER:
        return False
    plain_quotes = "" if kind == "py" else "'\"" if kind in SCRIPTS.split() else "'"
    if any(quote + string.text + quote in seen.before + string.name + seen.after for quote in plain_quotes):
        return False
    before = source_text(seen.text[max(seen.place.start - _REACH, 0) : seen.place.start])
    return bool(re.search(_OPENER[kind] + (_SWIFT_CODE if kind == "swift" else _CODE), before, re.DOTALL))
