"""Finds thousands of names in one reading of the work tree, where git would scan it many times."""

from collections import defaultdict
from collections.abc import Collection

from gitmem.facts.files import is_live
from gitmem.facts.words import positions, words_as_spelled
from gitmem.repo.grep import Grep, Haystack
from gitmem.repo.snapshots import LINK, READ_LIMIT, WorkTree


def files_by_name(tree: WorkTree, names: Collection[str]) -> dict[str, list[str]]:
    """Returns the live files that `Snapshot.grep` would. A name may be several words in a row."""
    by_longest_word = defaultdict(list)
    for name in names:
        parts = words_as_spelled(name.encode())
        by_longest_word[max(parts, key=len)].append((name, parts))
    found: dict[str, list[str]] = {name: [] for name in names}
    too_large = []
    for path in (path for path in tree.files if is_live(path) and tree.mode(path) != LINK):
        data = tree.read(path) or b""
        if path in tree.repo.gaps:
            tree.unread.add(path)
        elif len(data) > READ_LIMIT:
            too_large.append(path)
            continue
        words = set(words_as_spelled(data))
        for name, parts in (
            each for word in by_longest_word.keys() & words for each in by_longest_word[word]
        ):
            if len(parts) == 1 or (words.issuperset(parts) and any(positions(name.encode(), data))):
                found[name].append(path)
    by_git = Grep(tree.repo, (), is_live, tree.unread).find(
        [Haystack(["--untracked"], paths=too_large)], names
    )
    return {name: paths + by_git[name] for name, paths in found.items()}
