"""Statements that say the very same thing, in the same circumstances."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from gitmem.upkeep.drafts.outcome import Draft
from gitmem.upkeep.dream.dates import RELATIVE
from gitmem.upkeep.statements import Statement, is_kept_by_gitmem, normalized, standing

#: Fewer words make a label or a member of a list, which means something else in each list.
_SENTENCE_WORDS = 4
#: These lean on the text before them.
_LEANING = re.compile(
    r"(?i)(it|its|this|that|these|those|they|then|also|see|same|otherwise|but|and|so)\b|\[[ x]\]"
)


def duplicates(draft: Draft, found: Sequence[Statement]) -> Iterator[tuple[Statement, Statement]]:
    """Each spare copy, with the one that stays."""
    kept: dict[tuple[str, ...], list[Statement]] = {}
    for one in sorted(
        found, key=lambda s: (standing(s.file), len(s.reach), not _is_pinned(draft, s), s.file.path)
    ):
        if not one.free or RELATIVE.search(one.text) or not (one.is_entry or _is_sentence(one.text)):
            continue
        # A relative link means another file in another folder.
        folder = posixpath.dirname(one.file.path) if "](" in one.text else ""
        copies = kept.setdefault((normalized(one.text), folder, *one.topic), [])
        keeper = next((copy for copy in copies if _covers(draft, copy, one)), None)
        if keeper and is_kept_by_gitmem(one.file) and draft.may_edit(one.file):
            yield one, keeper
        else:
            copies.append(one)


def _is_sentence(text: str) -> bool:
    words = len(text.split()) + len(re.findall("[\u3040-\u9fff]", text)) // 3
    return words >= _SENTENCE_WORDS and not _LEANING.match(text)


def _covers(draft: Draft, keeper: Statement, spare: Statement) -> bool:
    if keeper.reach not in ((), spare.reach) or (spare.reach and keeper.is_entry and not keeper.reach):
        return False  # an entry with no paths may age out of the budget, where one with paths is delivered
    if keeper.file.role == "rule":
        return False  # its host decides when it is loaded
    if not spare.is_entry:
        return is_kept_by_gitmem(keeper.file)
    # Front matter that only the spare one has, such as a watch, would be lost.
    theirs = draft.document(keeper.file).meta
    carried = ("created", "paths", "branch")
    return all(
        theirs.get(key) == value
        for key, value in draft.document(spare.file).meta.items()
        if key not in carried
    )


def _is_pinned(draft: Draft, statement: Statement) -> bool:
    return statement.is_entry and bool({"always", "watch"} & draft.document(statement.file).meta.keys())
