"""A definition is in the file that the line puts it in."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness
from gitmem.check.rules.places import WrittenPath, resolve
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Sort
from gitmem.facts.files import is_code
from gitmem.facts.view import Facts

if TYPE_CHECKING:
    from gitmem.text.inline import Span
    from gitmem.text.passages import Passage

#: What stands between a name and its file, or a file and its name, where the line says that it is defined there.
_NAME_THEN_FILE = re.compile(
    r"(?i)(\(.*\))?[`*]*( \w+)? ?((is |are |lives )?(defined |declared |located )?(in|from|at) |[(|—–-] ?)[`*\[]*"
)
_FILE_THEN_NAME = re.compile(r"(?i)::?|#|[`*]* (defines|exports|has|contains|holds|provides)( the)? [`*]*")
#: The name in `auth.py::verify` or `auth.py#verify`, but not the line number in `auth.py#L12`.
_NAME_AFTER_FILE = re.compile(r"(?:::?|#)(?!L\d)([A-Za-z_]\w+)")
#: A name and a file this many characters apart are unrelated.
_TOO_FAR = 120
_MOST_FILES = 10


class Located(NamedTuple):
    name: str
    file: str
    folders: tuple[str, ...]
    is_said: bool  # that it is defined there; otherwise the two only share a sentence


class LocationRule(Rule[Located]):
    id, kind, subject = "location", "symbol", Located

    def claims(self, passage: "Passage") -> Iterator[Claim[Located]]:
        from gitmem.text.inline import Span
        from gitmem.text.names import written_names
        from gitmem.text.paths import written_paths

        if passage.mode == "shell":
            return
        is_import = passage.mode == "code"  # No other line of a snippet names a path.
        files = [each for each in written_paths(passage) if is_import or is_code(each.name)]
        if not files or len(files) > _MOST_FILES:
            return
        names = [name.span for name in written_names(passage) if name.is_distinctive]
        for file in files:
            if suffix := _NAME_AFTER_FILE.match(passage.text, file.span.end):
                names.append(Span(suffix.start(1), suffix[1]))
        is_only_file = len({file.name.rpartition("/")[2] for file in files}) == 1
        for name in names:
            file = min(files, key=lambda each: _columns_apart(name, each.span))
            if name.column < file.span.column:
                gap, joint = passage.text[name.end : file.span.column], _NAME_THEN_FILE
            else:
                gap, joint = passage.text[file.span.end : name.column], _FILE_THEN_NAME
            if not 0 < len(gap) < _TOO_FAR:
                continue
            is_said = is_import or bool(joint.fullmatch(gap))
            if is_said or (is_only_file and ". " not in gap):
                located = Located(name.text, file.name, passage.folders, is_said)
                yield self.claim(passage, name, located, triggers.lost(name.text))

    def sought(self, subject: Located) -> list[str]:
        return [subject.name]

    def matches(self, subject: Located, place: Place, facts: Facts) -> Iterator[Match]:
        paths = resolve(WrittenPath(subject.file, folders=subject.folders), place, facts.now.paths)[1]
        for path in set(paths).intersection(facts.files_with(subject.name)):
            for fact in facts.named_in(path, subject.name):
                if fact.sort in (Sort.DEFINITION, Sort.MEMBER):
                    yield Match(fact)
                elif fact.sort is not Sort.MENTION:
                    # A mere use excuses the loss, unless the line says that the name is defined there.
                    yield Match(fact, 1 if subject.is_said else 0, proves=False)

    def explain(self, claim: Claim[Located], was: Witness, diff: Diff) -> Verdict | None:
        name, path = claim.token, was.fact.path
        homes = [fact for fact in diff.now.named(name) if fact.sort is was.fact.sort and fact.path != path]
        # A file that only passes it on may still be where people get it from.
        passes_on = any(self.matches(claim.subject, claim.place, diff.now)) or any(
            diff.now.source(path).imports_all_of(home.path) for home in homes
        )
        is_sure = claim.subject.is_said and not passes_on
        message = f"{path} no longer defines {name}"
        if homes:
            message += f"; {homes[0].path} does"
        return Verdict(message, None, "stale" if is_sure else "suspect", tuple(homes[:1]))


def _columns_apart(one: "Span", other: "Span") -> int:
    return min(abs(other.column - one.end), abs(one.column - other.end))


RULE = LocationRule()
