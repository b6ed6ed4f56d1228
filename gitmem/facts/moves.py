"""Where a file or folder went, if git shows exactly one answer."""

import posixpath
import re
from collections import Counter
from itertools import islice

from gitmem.base.patterns import lazy
from gitmem.facts.diff import Diff
from gitmem.facts.files import ending, is_code, is_live, is_put_away, is_sample, is_test
from gitmem.repo.changes import Change
from gitmem.repo.snapshots import Snapshot

#: Lines that unrelated files of code share: comments, such as a licence, imports and bare punctuation.
_BOILERPLATE = lazy(
    rb"(?s)/\*.*?\*/|<!--.*?-->|\A\s*\"\"\".*?\"\"\""
    rb"|(?m:^[ \t]*(?://|#|--|;|<\?php|(?:import|from|use|using|package|namespace|require)\b)[^\n]*)"
)
#: A file that changes only its ending within one of these rows was ported in place.
_KINDRED_ENDINGS = (
    (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts"),
    (".json", ".jsonc", ".json5"),
    (".yml", ".yaml"),
    (".sln", ".slnx"),
    (".md", ".mdx"),
    (".java", ".kt"),
    (".css", ".scss"),
)
_MOVES_FOLLOWED = 8
#: The share of a folder's moved files that must go to one place. Git pairs empty files at random.
_MOVED_TOGETHER = 0.9
#: A file was split if this share of its lines went to other new files, of which so many are read.
_SPLIT_OFF, _PARTS_SOUGHT = 0.2, 30


def home_now(path: str, diff: Diff) -> str | None:
    """Where a path that this change took away is today, through later moves too."""
    step = diff
    for _ in range(_MOVES_FOLLOWED):
        new = moved_to(path, step.change)
        if not new:
            return None
        # The new name may have been given up since, and even reused for another file.
        if new in diff.now.paths.folders or _are_alike(step.change.after, new, diff.now.snapshot, new):
            return new
        later = step.next_change(new)
        if later is None:
            return new if new in diff.now.paths else None
        path, step = new, later
    return None


def moved_to(path: str, change: Change) -> str | None:
    """Where one change took a file or folder."""
    return _file(path, change) if path in change.gone else _folder(path, change)


def plays_same_part(old: str, new: str) -> bool:
    """False if it became a fixture, an example or part of an archive, or a test where it was none, or the reverse."""
    was_aside, is_aside = (
        is_put_away(path) or is_sample(path.replace("template", "")) for path in (old, new)
    )
    return is_test(old) == is_test(new) and (was_aside or not is_aside)


def _file(path: str, change: Change) -> str | None:
    stem, name = posixpath.splitext(path)[0], posixpath.basename(path)
    arrivals = change.after.derive(_Arrivals, change)
    kin = next(
        (row for row in _KINDRED_ENDINGS if path.removeprefix(stem) in row), (path.removeprefix(stem),)
    )
    if sum(arrivals.by_folder[stem, each] for each in kin) > 1 and stem not in change.before.folders:
        return stem  # step.rs became step/
    if len(ported := [stem + each for each in kin if stem + each in change.added]) == 1:
        return ported[0]
    # Git gives up on a file whose lines were reformatted.
    namesakes = arrivals.new_by_name.get(name, [])
    new = change.renames.get(path, namesakes[0] if len(namesakes) == 1 else None)
    if new is None or not _is_same_kind(path, new, kin):
        return None
    # Git picks one of several copies, and pairs files that share no more than a licence.
    copies = arrivals.copies(new)
    if posixpath.basename(new) == name:
        copies = [other for other in copies if other not in arrivals.moved]
    elif namesakes or _is_split(path, new, change, arrivals):
        return None
    if copies:
        return None
    if _substance(change.before, path):
        return new if _are_alike(change.before, path, change.after, new) else None
    # It is empty or all boilerplate, so it moved only if its folder did.
    folder = posixpath.dirname(path)
    moved_along = folder and _folder(folder, change) == posixpath.dirname(new) and new.endswith(name)
    return new if moved_along else None


def _is_same_kind(old: str, new: str, kindred: tuple[str, ...]) -> bool:
    """Code stays in its language. Any other file may change its ending if it keeps its stem, or has none."""
    if ending(old) == ending(new) or posixpath.splitext(new)[1] in kindred:
        return True
    (old_stem, old_end), (new_stem, new_end) = (posixpath.splitext(posixpath.basename(p)) for p in (old, new))
    return not (old_end and new_end) or (old_stem == new_stem and not is_code(old) and not is_code(new))


def _is_split(path: str, new: str, change: Change, arrivals: "_Arrivals") -> bool:
    """Whether another new file took a real part of it, so that a line about it may mean either."""
    old = _code_lines(change.before, path)
    rest = old - _code_lines(change.after, new)
    if len(rest) < _SPLIT_OFF * len(old):
        return False
    others = (other for other in arrivals.fresh if other.endswith(posixpath.splitext(path)[1]))
    taken = (rest & _code_lines(change.after, other) for other in islice(others, _PARTS_SOUGHT))
    return len(set().union(*taken)) >= max(_SPLIT_OFF * len(old), 2)


class _Arrivals:
    """The files that a change added, indexed once however many paths ask."""

    def __init__(self, _: Snapshot, change: Change) -> None:
        self.moved = set(change.renames.values())
        self.fresh = sorted(change.added - self.moved)
        self.new_by_name: dict[str, list[str]] = {}
        for path in self.fresh:
            self.new_by_name.setdefault(posixpath.basename(path), []).append(path)
        self.by_folder = Counter((posixpath.dirname(p), posixpath.splitext(p)[1]) for p in change.added)
        self._ids = {file.new: file.new_id for file in change.files if file.new in change.added}
        self._by_id: dict[str, list[str]] = {}
        for path, blob in self._ids.items():
            self._by_id.setdefault(blob, []).append(path)

    def copies(self, path: str) -> list[str]:
        """The other added files with the same content."""
        blob = self._ids.get(path)
        return [other for other in self._by_id[blob] if other != path] if blob else []


def _folder(path: str, change: Change) -> str | None:
    return change.after.derive(_folder_once, path, change)


def _folder_once(_: Snapshot, path: str, change: Change) -> str | None:
    """The new folder that took at least half of the files under their old names, and half of those that matter most."""
    inside = sorted(old for old in change.gone if old.startswith(f"{path}/"))
    moves = {old: new for old in inside if (new := change.renames.get(old, "")).endswith(old[len(path) :])}
    homes = Counter(new.removesuffix(old[len(path) :]) for old, new in moves.items())
    home, moved = next(iter(homes.most_common(1)), ("", 0))
    if not home or home in change.before.folders or moved < _MOVED_TOGETHER * len(moves):
        return None
    *above, name = home.split("/")
    if (own := path.rpartition("/")[2]) != name and own in above:  # It moved, and was divided there.
        return None
    # Icons, data or tests may outnumber what the folder is for.
    code = [old for old in inside if is_code(old) and not is_test(old)]
    for group in (inside, code or [old for old in inside if is_live(old) or old.endswith(".md")]):
        if sum(moves.get(old, "").startswith(f"{home}/") for old in group) * 2 < len(group):
            return None
    is_proved = any(_are_alike(change.before, old, change.after, new) for old, new in moves.items())
    return home if is_proved else None


def _are_alike(before: Snapshot, old: str, after: Snapshot, new: str) -> bool:
    """Whether they share more than half the words of the larger, boilerplate aside."""
    one, other = _substance(before, old), _substance(after, new)
    return bool(one) and (one & other).total() * 2 > max(one.total(), other.total())


def _substance(snapshot: Snapshot, path: str) -> Counter[bytes]:
    """The words of a file, boilerplate aside."""
    return Counter(re.findall(rb"[\w\x80-\xff]+", _without_boilerplate(snapshot, path)))


def _code_lines(snapshot: Snapshot, path: str) -> set[bytes]:
    """Its lines that have a word, boilerplate aside."""
    return {line.strip() for line in re.findall(rb"\w\w.*", _without_boilerplate(snapshot, path))}


def _without_boilerplate(snapshot: Snapshot, path: str) -> bytes:
    data = snapshot.read(path) or b""
    return _BOILERPLATE.sub(b"", data) if is_code(path) else data
