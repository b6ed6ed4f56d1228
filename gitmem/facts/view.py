"""The facts of a snapshot, looked up by name. Only files that have the name are read, and few are parsed."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from gitmem.base.patterns import lazy
from gitmem.facts import ecosystems
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.files import SKIPPED_GLOBS, is_code, is_live, is_test
from gitmem.facts.listing import Listing
from gitmem.facts.reading import Source, Where, quoted_in, source
from gitmem.facts.triggers import PREFIX_SETTERS
from gitmem.facts.words import sightings
from gitmem.repo.snapshots import Snapshot, WorkTree

if TYPE_CHECKING:
    from gitmem.facts.ecosystems.declarations import Manifest

#: Up to three words in a row. Git is asked to find only the longest such piece of a text.
_NEEDLE = lazy(r"\w+(?:[^\w\n]{1,3}\w+){0,2}", re.ASCII)
#: For this many texts at once, reading every file costs less than git's scans.
_WORTH_READING = 200
#: The first string after a setting's name, as in `env_prefix = "APP_"`.
_GIVEN_STRING = lazy(r"""[^"'\n]{1,20}["'](\w+)["']""")


class Facts:
    """All of one snapshot. `diff.py` has the views that hold only what a change touched."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._waiting: set[str] = set()
        self._declared_names: dict[tuple[str, ...], list[tuple[Manifest, str]]] = {}
        self._found: dict[str, list[str]] = {}

    @property
    def now(self) -> "Facts":
        """The whole snapshot that is being judged, in which a rule looks up a claim's context, such as its file."""
        return self

    @cached_property
    def paths(self) -> Listing:
        return Listing(self.snapshot.files, self.snapshot)

    def covers(self, path: str) -> bool:
        """Whether the content of this file is in view."""
        return path in self.snapshot.files

    def moved_from(self, path: str) -> str | None:
        """Where a file stood in this view, if a change has moved it since."""
        return None

    def source(self, path: str) -> Source:
        return source(self.snapshot, path)

    def prefetch(self, texts: Iterable[str]) -> None:
        """A scan costs the same for one text as for hundreds, so these join the next one."""
        self._waiting.update(map(_needle, texts))

    def files_with(self, text: str) -> Sequence[str]:
        """The code and config files that may have this text. Tests come last."""
        needle = _needle(text)
        if needle not in self._found:
            needles, self._waiting = (self._waiting | {needle}).difference(self._found), set()
            for each, paths in self._scan(needles - {""}).items():
                self._found[each] = sorted(sorted(filter(is_live, paths)), key=is_test)
        return self._found.get(needle, ())

    def _scan(self, needles: set[str]) -> dict[str, list[str]]:
        if len(needles) < _WORTH_READING or not isinstance(self.snapshot, WorkTree):
            return self.snapshot.grep(needles, exclude=SKIPPED_GLOBS, is_text=is_live)
        from gitmem.facts.scanning import files_by_name

        return files_by_name(self.snapshot, needles)

    def named(
        self, name: str, where: Where | None = None, *, via: str = "", tests: bool = True
    ) -> Iterator[Fact]:
        """What the name is at each of its places, or at those that pass a test.

        `via` is the word whose loss would change the test's result, if it may stand on another line.
        """
        for path in self.files_to_ask(name, via):
            if tests or not is_test(path):
                yield from self.named_in(path, name, where, via)

    def files_to_ask(self, name: str, *via: str) -> Sequence[str]:
        return self.files_with(name)

    def named_in(self, path: str, name: str, where: Where | None = None, via: str = "") -> Iterator[Fact]:
        return self.source(path).named(name, where)

    def quoting(self, text: str, *, tests: bool = True) -> Iterator[Fact]:
        """Where any text stands outside comments: as a use, a string or a mention."""
        paths = (path for path in self.files_with(text) if tests or not is_test(path))
        yield from quoted_in(map(self.source, paths), text)

    def in_use(self, name: str) -> Iterator[Fact]:
        """Places whose line alone shows that code uses the name, or has it as a whole string outside tests."""
        for path in filter(is_code, self.files_with(name)):
            for fact in self.source(path).quoting(name, []):
                if fact.kind is FactKind.USE:
                    if _is_no_local(name, fact.text):
                        yield fact
                elif fact.text == name and not is_test(path):
                    yield fact

    def valued(
        self,
        value: str,
        where: Where,
        words: Collection[str],
        counts: Callable[[str], bool],
    ) -> Iterator[Fact]:
        """The settings with this value, in files that count, on lines that pass a test and so have one of the words."""
        for path in filter(counts, self.files_with(value)):
            yield from self.source(path).valued(value, where)

    @cached_property
    def prefixes(self) -> dict[str, Fact]:
        """The prefixes that settings libraries put before the names of variables, by their upper-case names."""
        self.prefetch(PREFIX_SETTERS)
        found = {}
        for setter in PREFIX_SETTERS:
            for code in map(self.source, self.files_with(setter)):
                if not is_test(code.path):
                    found.update({fact.name.rstrip("_").upper(): fact for fact in _prefixes_in(code, setter)})
        return found

    def manifests(self, *kinds: str) -> Sequence["Manifest"]:
        return self.snapshot.derive(ecosystems.manifests, *kinds)

    def manifests_naming(self, name: str, *kinds: str) -> Sequence["Manifest"]:
        """The manifests that may declare a package or a tool whose canonical name contains this one."""
        if kinds not in self._declared_names:
            self._declared_names[kinds] = [(found, _names_in(found)) for found in self.manifests(*kinds)]
        return [found for found, names in self._declared_names[kinds] if name in names]

    def sets_having(self, keys: Collection[str]) -> Iterator[Fact]:
        """Folders with their children, and the sets that may have all these members. Only a change's views have any."""
        return iter(())

    def sets_called(self, words: Collection[str], fits: Callable[[str], bool]) -> Iterator[Fact]:
        """Likewise, with the sets whose name may have one of these words and pass a test."""
        return iter(())

    def folder(self, path: str) -> Fact:
        """The folder as a set. The name of a child that is a folder ends in a slash."""
        below = (each[len(path) + 1 :] for each in self.paths.starting_with(f"{path}/"))
        names = (name + "/" * (f"{path}/{name}" in self.paths.folders) for name in below if "/" not in name)
        return Fact(FactKind.FOLDER, path.rpartition("/")[2], path, members=tuple(names))

    def headings(self, path: str) -> Iterator[Fact]:
        """The anchors of a markdown file."""
        from gitmem.facts.headings import anchors

        if self.covers(path):
            yield from (Fact(FactKind.HEADING, name, path) for name in self.snapshot.derive(anchors, path))


def _is_no_local(name: str, line: str) -> bool:
    """Whether the name is capitalised, qualified or called on this line, as a local variable seldom is."""
    before, _, after = line.partition(name)
    return name[0].isupper() or before.endswith((".", "::", "->", "pub ")) or after.startswith("(")


def _prefixes_in(code: Source, setter: str) -> Iterator[Fact]:
    for seen in sightings(setter, code.data):
        if given := _GIVEN_STRING.match(seen.after):
            yield Fact(FactKind.PREFIX, given[1], code.path, seen.line)


def _names_in(found: "Manifest") -> str:
    from gitmem.facts.ecosystems.naming import families_of, names_of

    packages = [found.package, *(each.name for each in found.declared)]
    return " ".join(name for package in packages for name in names_of(package) | families_of(package))


def _needle(text: str) -> str:
    return max(_NEEDLE.findall(text), key=len, default="")
