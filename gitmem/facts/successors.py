"""The new name of something that a change renamed, where the diff leaves no doubt."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from gitmem.base.patterns import lazy
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.words import same_but_for, sightings, word_parts
from gitmem.repo.changes import Hunk

#: The diff is read for the defining file and this many others. A longer hunk is a rewrite.
_FILES_READ, _HUNK_LIMIT = 6, 60
_RENAMES_FOLLOWED, _RENAMES_A_LINE = 5, 3
#: The heir must stand in the name's place this many times as often as any other word does.
_MAJORITY = 4
_WORD = lazy(r"(\w+(?:-\w+)*)")
_CHARACTERS_COMPARED = 500
_OPENS_BODY = lazy(r"[{:]\s*$|\b(class|module|def|struct|interface|enum|type)\b")


def name_now(name: str, defined_in: str, diff: Diff) -> str | None:
    """What a name or another literal that this change took away is called today."""
    step = diff
    for _ in range(_RENAMES_FOLLOWED):
        new = renamed_to(name, defined_in, step)
        if not new:
            return None
        if defined_in in step.change.gone:
            defined_in = step.change.renames.get(defined_in, defined_in)
        home = diff.now.source(defined_in)
        places = home.quoting(new) if home.data else diff.now.quoting(new)
        if any(fact.kind is not FactKind.MENTION for fact in places):
            return new
        later = step.next_change(defined_in, new)
        if later is None:
            return None
        name, step = new, later
    return None


def renamed_to(name: str, defined_in: str, diff: Diff) -> str | None:
    """Accepts a line that differs in the name alone, if it is its hunk's only edit or another line agrees.

    The other line may differ in further names too, as when a type is renamed along with its variables.
    """
    hunks = _short_hunks([defined_in], diff)
    exact = _by_heir(pair for hunk in hunks for pair in _replacements(name, hunk))
    loose = _by_heir(pair for hunk in hunks for pair in _among_other_renames(name, hunk))
    ranked = Counter({heir: len(exact[heir] | loose[heir]) for heir in {*exact, *loose}}).most_common(2)
    if not ranked or (ranked[1:] and ranked[0][1] == ranked[1][1]):
        return None
    new = ranked[0][0]
    if any(sightings(new, diff.lost.source(defined_in).data)) or _has_rival(name, new, hunks):
        return None
    is_only_edit = any(
        heir == new and _looks_like_rename(line, name, new)
        for hunk in hunks
        if same_but_for(name, new, "".join(hunk.removed), "".join(hunk.added))
        for line, heir in _replacements(name, hunk)
    )
    hunks += _short_hunks(
        [path for path in diff.files_losing(name) if path != defined_in][:_FILES_READ], diff
    )
    exact = _by_heir(pair for hunk in hunks for pair in _replacements(name, hunk))
    agreeing = exact.pop(new, set())
    # A line of a sorted list fits its new neighbours as well, which says nothing against the heir.
    if not agreeing or any(len(lines - agreeing) * _MAJORITY > len(agreeing) for lines in exact.values()):
        return None
    return new if is_only_edit or len(agreeing | loose[new]) > 1 else None


def _has_rival(name: str, new: str, hunks: list[Hunk]) -> bool:
    """Whether another name gave way to the same new lines, and is spelled at least as much like the heir."""
    lines = _by_heir(pair for hunk in hunks for pair in _replacements(new, Hunk(hunk.added, hunk.removed)))
    own, parts = lines.pop(name, None), word_parts(new)
    rivals = (other for other in lines if lines[other] == own)
    return any(len(word_parts(other) & parts) >= len(word_parts(name) & parts) for other in rivals)


def swapped_for(value: str, fact: Fact, diff: Diff) -> list[str]:
    """Returns what the change put in the value's place on the fact's line."""
    pairs = (pair for hunk in _short_hunks([fact.path], diff) for pair in _replacements(value, hunk))
    return sorted({new for line, new in pairs if line.strip() == fact.text.strip()})


def _short_hunks(paths: list[str], diff: Diff) -> list[Hunk]:
    return [hunk for path in paths for hunk in diff.change.hunks(path) if len(hunk.added) <= _HUNK_LIMIT]


def _by_heir(pairs: Iterable[tuple[str, str]]) -> defaultdict[str, set[str]]:
    lines = defaultdict(set)
    for line, heir in pairs:
        lines[heir].add(line.strip())
    return lines


def _among_other_renames(name: str, hunk: Hunk) -> Iterator[tuple[str, str]]:
    """Each removed line that came back in the same shape with a few other words, and the one in the name's place."""
    added = [_WORD.split(line.strip()[:_CHARACTERS_COMPARED]) for line in hunk.added]
    for line in (line for line in hunk.removed if name in line):
        old = _WORD.split(line.strip()[:_CHARACTERS_COMPARED])
        for new in (each for each in added if each[::2] == old[::2]):
            changed = {pair for pair in zip(old[1::2], new[1::2], strict=True) if pair[0] != pair[1]}
            heirs = [heir for word, heir in changed if word == name]
            if len(heirs) == 1 and len(changed) <= _RENAMES_A_LINE and len(changed) < len(old) // 2:
                yield line, heirs[0]


def _replacements(name: str, hunk: Hunk) -> Iterator[tuple[str, str]]:
    """Each removed line that came back with another word in place of the name, and that word."""
    word = rf"(?<![\w-]){re.escape(name)}(?![\w-])"
    heir = r"([\w-]+)" if re.fullmatch(r"[\w-]+", name) else r"""([^\s"'`,;()]+)"""
    added_lines = [line.strip()[:_CHARACTERS_COMPARED] for line in hunk.added]
    for line in hunk.removed:
        if name not in line:
            continue
        first, *rest = map(re.escape, re.split(word, line.strip()[:_CHARACTERS_COMPARED]))
        if not rest or not any([first, *rest]):  # The line must have the name, and something besides.
            continue
        pattern = first + heir + r"\1".join(rest)
        for added in added_lines:
            if (match := re.fullmatch(pattern, added)) and match[1] != name:
                yield line, match[1]


def _looks_like_rename(line: str, old: str, new: str) -> bool:
    """Whether one line is proof enough. A variable or an enum's case must also keep a word of its name."""
    as_value = rf"""\w["']?\s*[=:]\s*["']?{re.escape(old)}"""
    if "(" in line or _OPENS_BODY.search(line) or re.search(as_value, line):
        return True
    return bool(word_parts(old) & word_parts(new)) and bool(re.search(r"\w", line.replace(old, "")))
