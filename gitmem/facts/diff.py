"""What a change did to the facts: two views of the files that it touched, one before and one after."""

import weakref
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from gitmem.facts.code.set_hints import SetHints
from gitmem.facts.ecosystems import INCLUDING, ecosystem_of, manifest
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.files import is_code, is_live, is_test
from gitmem.facts.listing import Listing, folders_above
from gitmem.facts.reading import Source, Where, quoted_in
from gitmem.facts.triggers import change_keys_of, has_lines_that_count
from gitmem.facts.view import Facts
from gitmem.facts.words import Sighting, sightings, without_minified, word_parts, words
from gitmem.repo.changes import Change, sections_by_blob
from gitmem.repo.snapshots import Snapshot, Tree

if TYPE_CHECKING:
    from gitmem.facts.ecosystems.declarations import Manifest

#: After this many searches, the lost lines are indexed by word, so that more claims cost no more reading.
_INDEXED_FROM = 12
#: A change that edits more files than this is about no one set, so its sets are not read.
_SWEEPING = 200


class Diff:
    def __init__(self, change: Change, now: Facts, lines: dict[str, bytes] | None = None) -> None:
        """`now` is the change's later snapshot or, in an audit, a still later one."""
        self.change, self.now, self._given_lines = change, now, lines
        self.new_names = {file.old: file.new for file in change.files if file.old}
        self.lost = _Lost(change.before, self)
        self.kept = _Kept(change.after, self)
        self._losing: dict[str, list[str]] = {}

    @cached_property
    def _edits(self) -> tuple[dict[str, bytes], bytes]:
        given = self._given_lines
        return self.change.edits(has_lines_that_count) if given is None else (given, b"")

    @cached_property
    def lines(self) -> dict[str, bytes]:
        """The lines that each file lost."""
        lines = {
            path: without_minified(text) if is_code(path) else text for path, text in self._edits[0].items()
        }
        # A manifest that only moved no longer speaks for its folder.
        moved = (path for path in self.change.gone if path not in lines and ecosystem_of(path))
        return {**lines, **{path: self.change.before.read(path) or b"" for path in moved}}

    @cached_property
    def change_keys(self) -> set[str]:
        return change_keys_of(self.change, self.lines, self._edits[1])

    def files_losing(self, text: str) -> list[str]:
        """Code and config files that lost a line with this text. Tests come last."""
        if text not in self._losing:
            needle = text.encode("utf-8", "replace")
            paths: Iterable[str] = self.lines
            if len(self._losing) > _INDEXED_FROM:
                paths = self._by_word.get(max(words(needle), key=len, default=""), ())
            having = (path for path in paths if needle in self.lines[path] and is_live(path))
            losing = (path for path in having if any(sightings(text, self.lines[path])))
            self._losing[text] = sorted(losing, key=is_test)
        return self._losing[text]

    def next_change(self, path: str, text: str = "") -> "Diff | None":
        """The first change after this one that took the file away or, with `text`, that text from it."""
        from gitmem.repo.history import first_to_remove

        after, repo = self.change.after, self.change.repo
        if after is self.now.snapshot or not isinstance(after, Tree) or not after.commit:
            return None
        if step := first_to_remove(repo, path, text, since=after.commit):
            return self.now.snapshot.derive(_of_commit, step[0], step[1], self.now)
        uncommitted = self.now.snapshot.derive(_since_head, self.now)
        losing = uncommitted.files_losing(text) if text else uncommitted.change.gone
        return uncommitted if path in losing else None

    @cached_property
    def near_edits(self) -> dict[str, bytes]:
        """For each edited file, its edits and the lines around them."""
        by_id: dict[str, bytes] = defaultdict(bytes)
        for blob, _, hunks in sections_by_blob(self._edits[1]):
            by_id[blob] += hunks
        return {file.old: by_id[file.old_id] for file in self.change.files}

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for path, text in self.lines.items():
            for word in set(words(text)):
                index[word].append(path)
        return index


def _starts_as(starts: set[str], seen: Sighting) -> bool:
    return seen.before in starts


def _of_commit(snapshot: Snapshot, commit: str, parent: str | None, now: Facts) -> Diff:
    return Diff(Change(Tree(snapshot.repo, parent), Tree(snapshot.repo, commit)), now)


def _since_head(snapshot: Snapshot, now: Facts) -> Diff:
    return Diff(Change(Tree(snapshot.repo, snapshot.repo.head), snapshot), now)


class _Side(Facts):
    """The files that a change touched, on one side of it."""

    def __init__(self, snapshot: Snapshot, diff: Diff) -> None:
        super().__init__(snapshot)
        # A weak reference makes no cycle, so an audit frees each commit as soon as it has judged it.
        self.diff: Diff = weakref.proxy(diff)
        self.change = diff.change
        self._removed: dict[str, dict[str, list[tuple[str, Sighting]]]] = {}

    @property
    def now(self) -> Facts:
        return self.diff.now

    def manifests(self, *kinds: str) -> Sequence["Manifest"]:
        paths = dict.fromkeys([*self._manifest_paths, *self._including_touched(kinds)])
        return [manifest(self.snapshot, path) for path in paths if not kinds or ecosystem_of(path) in kinds]

    def _including_touched(self, kinds: tuple[str, ...]) -> list[str]:
        """The manifests that include a touched file, as a Makefile may."""
        including = [kind for kind in INCLUDING if kind in kinds or not kinds]
        if not including:
            return []
        touched = self.diff.new_names.keys()
        return [each.path for each in self.now.manifests(*including) if touched & each.included]

    @cached_property
    def _manifest_paths(self) -> list[str]:
        return sorted(filter(ecosystem_of, self.diff.new_names), key=lambda path: path.count("/"))

    def files_to_ask(self, name: str, *via: str) -> Sequence[str]:
        return list(dict.fromkeys(path for text in (name, *via) if text for path in self.files_with(text)))

    def sets_having(self, keys: Collection[str]) -> Iterator[Fact]:
        yield from self._folders
        for path in self._edited:
            if self._near_edits(path).has(keys, least=2) and self.source(path).set_hints.has(keys, len(keys)):
                yield from self.source(path).sets

    def sets_called(self, words: Collection[str], fits: Callable[[str], bool]) -> Iterator[Fact]:
        yield from self._folders
        for path in self._edited:
            if any(map(fits, self._near_edits(path).names_with(words))):
                yield from self.source(path).sets

    def _near_edits(self, path: str) -> SetHints:
        """The part of a file that must show a set's name, or two of its members, for the file to be parsed."""
        return self.source(path).set_hints

    def sets_at(self, path: str) -> list[Fact]:
        """Those of one file, or the one of a folder."""
        return [fact for fact in (*self._folders, *self.source(path).sets) if fact.path == path]

    @cached_property
    def _edited(self) -> list[str]:
        """The files that were edited in place, tests aside."""
        in_place = (old for old, new in self.diff.new_names.items() if old == new)
        paths = [path for path in in_place if is_live(path) and not is_test(path)]
        return paths if len(paths) <= _SWEEPING else []

    @cached_property
    def _folders(self) -> list[Fact]:
        """The children of each folder that gained or lost a file, worked out from the later snapshot."""
        change = self.change
        homes = {folder for path in change.added | change.gone for folder in folders_above(path)}
        tops = tuple(f"{home}/" for home in homes if "/" not in home)
        files = {path for path in change.after.files if path.startswith(tops)} if tops else set()
        if self.snapshot is change.before:
            files = files - change.added | change.gone
        children = defaultdict(set)
        for path in files:
            for home in homes.intersection(folders_above(path)):
                child, slash, _ = path.removeprefix(f"{home}/").partition("/")
                children[home].add(child + slash)
        return [
            Fact(FactKind.FOLDER, home.rpartition("/")[2], home, members=tuple(sorted(names)))
            for home, names in sorted(children.items())
        ]


class _Lost(_Side):
    """Before the change. It may leave out a fact that the change plainly kept."""

    @cached_property
    def paths(self) -> Listing:
        return Listing(self.change.gone, self.now.snapshot)

    def covers(self, path: str) -> bool:
        return path in self.diff.new_names

    def moved_from(self, path: str) -> str | None:
        return self._old_names.get(path) if path in self.change.added else None

    @cached_property
    def _old_names(self) -> dict[str, str]:
        return {new: old for old, new in self.change.renames.items()}

    def files_with(self, text: str) -> Sequence[str]:
        return self.diff.files_losing(text)

    def named_in(self, path: str, name: str, where: Where | None = None, via: str = "") -> Iterator[Fact]:
        """Only the places that may have declared it, if the file now has fewer that look the same."""
        from gitmem.facts.code.hints import may_declare

        def likeness(seen: Sighting) -> Hashable:
            """Equal for places that look the same, and false for those that do not count."""
            result = where(seen) if where else True
            return result and may_declare(name, seen) and (seen.before.strip(), seen.after[:1], result)

        removed = [] if via else list(sightings(name, self.diff.lines[path]))
        if removed and not any(may_declare(name, seen) for seen in removed):
            return iter(())
        lost = Counter(filter(None, map(likeness, self.source(path).places(name))))
        if lost:
            lost -= Counter(map(likeness, self._source_after(path).places(name)))
        return self.source(path).named(name, lambda seen: likeness(seen) in lost) if lost else iter(())

    def _source_after(self, path: str) -> Source:
        return self.diff.kept.source(self.diff.new_names[path] or path)

    def valued(
        self,
        value: str,
        where: Where,
        words: Collection[str],
        counts: Callable[[str], bool],
    ) -> Iterator[Fact]:
        if value not in self._removed:  # Many lines of memory give the same number.
            by_word = self._removed[value] = defaultdict[str, list[tuple[str, Sighting]]](list)
            for path in filter(
                self.diff.new_names.get, self.files_with(value)
            ):  # A deleted file has no new value.
                for seen in {each.before: each for each in sightings(value, self.diff.lines[path])}.values():
                    for word in word_parts(seen.before):
                        by_word[word.removesuffix("s")].append((path, seen))
        removed: dict[str, set[str]] = defaultdict(set)
        for path, seen in (each for word in words for each in self._removed[value].get(word, ())):
            if where(seen) and counts(path):
                removed[path].add(seen.before)
        for path in filter(removed.__contains__, self.files_with(value)) if removed else ():
            # A line that starts the same way after the change still gives the value.
            if gone := removed[path] - {seen.before for seen in self._source_after(path).places(value)}:
                yield from self.source(path).valued(value, partial(_starts_as, gone))

    def _near_edits(self, path: str) -> SetHints:
        """Only a set that changed matters here, and that has an edit in it."""
        return self._in_edits[path]

    @cached_property
    def _in_edits(self) -> dict[str, SetHints]:
        return {path: SetHints(self.diff.near_edits[path]) for path in self._edited}

    def in_use(self, name: str) -> Iterator[Fact]:
        return iter(())

    def quoting(self, text: str, *, tests: bool = True) -> Iterator[Fact]:
        """Only from files that no longer have the text. A bare use does not make up for a string."""
        for path in (path for path in self.files_with(text) if tests or not is_test(path)):
            removed = sightings(text, self.diff.lines[path])
            was_quoted = any(seen.before.endswith(("'", '"')) for seen in removed)
            as_good = (FactKind.STRING,) if was_quoted else (FactKind.STRING, FactKind.USE)
            if not any(fact.kind in as_good for fact in quoted_in([self._source_after(path)], text)):
                yield from self.source(path).quoting(text)


class _Kept(_Side):
    """After the change: the same files, under their new names."""

    @cached_property
    def paths(self) -> Listing:
        return self.now.paths if self.snapshot is self.now.snapshot else super().paths

    def files_with(self, text: str) -> Sequence[str]:
        return list(filter(None, map(self.diff.new_names.get, self.diff.files_losing(text))))
