"""The definitions that the most other source files use, which are the ones to read first."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator

from gitmem.base.printable import count
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.imports import imports
from gitmem.facts.reading import facts_of
from gitmem.memory.untrusted import one_line
from gitmem.repo.snapshots import Snapshot
from gitmem.upkeep.init.survey import sources

_MOST, _MOST_OF_A_FILE = 12, 3
_MOST_READ, _MOST_PARSED = 3000, 300
_LEAST_USERS, _LEAST_LETTERS = 2, 4
#: A file of such a name goes by its folder's.
_FOLDER_FILES = ("__init__", "index", "mod", "lib")
#: Languages whose files import a folder, or nothing, and so never name the file that they use.
_BY_FOLDER = (".go", ".java", ".kt", ".cs", ".swift", ".php", ".rb", ".scala")
_MINIFIED_LINE = 1000


def most_used(tree: Snapshot) -> Iterator[str]:
    paths = sources(tree)
    texts = {path: tree.text(path) for path in paths[:: len(paths) // _MOST_READ + 1]}
    words = {path: _words(text) for path, text in texts.items() if not _is_minified(text)}
    imported = {
        path: {w for one in imports(path, texts[path]) for w in (*_words(one.module), *one.names)}
        for path in words
    }
    spread = Counter(word for found in words.values() for word in found)
    named_most = sorted(words, key=lambda path: -spread[_module(path)])[:_MOST_PARSED]
    defined = [fact for path in named_most for fact in facts_of(tree, path) if _is_public(fact)]
    homes = Counter(name for name, _ in {(fact.name, fact.path) for fact in defined})
    users = Counter(
        {
            fact: sum(
                fact.name in found and _uses(path, found, imported[path], fact)
                for path, found in words.items()
            )
            for fact in {fact.name: fact for fact in defined if homes[fact.name] == 1}.values()
            if spread[fact.name] > _LEAST_USERS
        }
    )
    shown: Counter[str] = Counter()
    for fact, times in users.most_common():
        if times >= _LEAST_USERS and shown[fact.path] < _MOST_OF_A_FILE and shown.total() < _MOST:
            shown[fact.path] += 1
            place = one_line(f"{fact.name} ({fact.path}:{fact.line})")
            yield f"{place}, used in about {count(times, 'other file')}"


def _is_public(fact: Fact) -> bool:
    is_top = fact.kind is FactKind.DEFINITION and not fact.owner and not re.search(r"\bmod ", fact.text)
    return is_top and len(fact.name) >= _LEAST_LETTERS and not fact.name.startswith("_")


def _uses(path: str, words: set[str], imported: set[str], fact: Fact) -> bool:
    """The name alone may be any word, so the file must name its module too."""
    if path == fact.path:
        return False
    if not fact.path.endswith(_BY_FOLDER):
        return _module(fact.path) in imported
    folder = posixpath.dirname(fact.path)
    is_compound = bool(re.search(r"[a-z][A-Z_]", fact.name)) and not fact.path.endswith(".go")
    return is_compound or posixpath.dirname(path) == folder or posixpath.basename(folder) in words


def _module(path: str) -> str:
    folder, name = posixpath.split(path)
    stem = name.partition(".")[0]
    return re.split(r"\W", posixpath.basename(folder) if stem in _FOLDER_FILES else stem)[-1]


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))


def _is_minified(text: str) -> bool:
    return max(map(len, text.split("\n"))) > _MINIFIED_LINE
