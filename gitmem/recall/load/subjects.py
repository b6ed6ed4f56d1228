"""What a text and a file each hold, in the terms by which they are compared."""

import re
from functools import cached_property
from itertools import pairwise

from gitmem.facts.fact import FactKind
from gitmem.facts.files import is_code, is_config
from gitmem.recall.history.index import LOCK_FILES
from gitmem.recall.relevance import Targets
from gitmem.recall.sieve import TEXT_LIMIT, stem_of
from gitmem.repo.snapshots import Snapshot
from gitmem.text.terms import NUMBER, code_names, free_names, stems

#: A version, a decimal, or a number too long to be a mere count.
_NUMBER = re.compile(r"(?<![\d.])(?:\d+(?:\.\d+)+|\d{3,})")
_STRING = re.compile(r""""[^"\n]{2,120}"|'[^'\n]{2,120}'""")
#: Two neighbouring parts of a path, or a hidden folder.
_PATH_PIECE = re.compile(r"(?<![\w-])(?=([\w-]+/[\w.-]*\w|(?<=\.)(?<!\w\.)[\w-]+/))")
_SPAN = re.compile(r"`([A-Za-z]{3,})(?:\([^`]*\))?`")
_GENERIC_NAMES = frozenset({"__init__", "index", "lib", "main", "mod", "src"})
_DEFINED = (FactKind.DEFINITION, FactKind.MEMBER, FactKind.KEY)


class Terms:
    """Of a piece of memory, or of a file's content."""

    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def names(self) -> set[str]:
        return code_names(self.text)

    @cached_property
    def free_names(self) -> set[str]:
        return free_names(self.text) if self.names and "." in self.text else self.names

    @cached_property
    def spans(self) -> set[str]:
        """Plain words that stand alone in backticks."""
        return set(_SPAN.findall(self.text)) if "`" in self.text else set()

    @cached_property
    def paths(self) -> set[str]:
        return set(_PATH_PIECE.findall(self.text)) if "/" in self.text else set()

    @cached_property
    def numbers(self) -> set[str]:
        return set(_NUMBER.findall(self.text))

    @cached_property
    def _stems(self) -> list[str]:
        return [stem for stem in stems(self.text) if stem[0] != NUMBER]

    @cached_property
    def words(self) -> set[str]:
        return set(self._stems)

    @cached_property
    def phrases(self) -> set[str]:
        """Each two words that follow one another."""
        return set(map(" ".join, pairwise(self._stems)))


class Subject(Terms):
    """A file or folder that was asked about. It need not exist."""

    def __init__(self, path: str, tree: Snapshot, *, is_read: bool = True) -> None:
        text = tree.text(path)[:TEXT_LIMIT] if is_read and not re.search(LOCK_FILES, path) else ""
        super().__init__("" if "\0" in text else text)
        self.path, self.target, self._tree = path, Targets([path], tree), tree
        self.folder, _, self.name = path.rpartition("/")
        self.bare_name = re.compile(
            rf"(?<![\w/.-]){re.escape(self.name)}(?![\w-])" if "." in self.name else "(?!)"
        )
        self.own_names = code_names(stem_of(path))
        self.own_words = Terms(
            " ".join({stem_of(path), self.folder.rpartition("/")[2]} - _GENERIC_NAMES)
        ).words

    @cached_property
    def defined(self) -> set[str]:
        """The names that it defines, each as it is spelled and as `code_names` gives it."""
        from gitmem.facts.reading import facts_of

        facts = facts_of(self._tree, self.path) if self.text else []
        names = {fact.name for fact in facts if fact.kind in _DEFINED}
        return names | code_names(" ".join(names))

    @cached_property
    def quoted(self) -> set[str]:
        """The names in its strings. All of a config file or a shell script counts as quoted."""
        is_all_strings = is_config(self.path) or self.path.endswith((".sh", ".bash", ".ps1"))
        if is_all_strings or not is_code(self.path):
            return self.names
        return code_names(" ".join(_STRING.findall(self.text)))

    @cached_property
    def numbers(self) -> set[str]:
        """With each version's first two parts, since memory says 1.24 for 1.24.3."""
        found = set(_NUMBER.findall(self.text))
        return found | {".".join(number.split(".")[:2]) for number in found}
