"""The rules on a name that the line gives to a type, a module, a package or a file."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from gitmem.base.patterns import lazy
from gitmem.check.claims import Claim, Loss, Match, Place, Verdict, missing_from
from gitmem.check.rules.names import DECLARED, NameRule, absent_from, only_overrode, type_gained_base
from gitmem.check.rules.places import WrittenPath, resolve
from gitmem.facts import triggers
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.files import ending, is_code, is_production, is_sample, is_test, module_of, within
from gitmem.facts.view import Facts
from gitmem.facts.words import Sighting

if TYPE_CHECKING:
    from gitmem.text.inline import Span
    from gitmem.text.passages import Passage


#: A member may also pass to a neighbouring type when only the line that opens one of them moves.
_TYPE_OPENERS = ("class", "impl")
#: A lower-case qualifier, and the function that is called or the capitalised name.
_QUALIFIED = lazy(r"(?<![\w/-])([a-z][a-z0-9_]+)(?:\.|::)(\w{3,}(?=\()|[A-Z]\w{2,}\b)")
#: In other languages, the importer chooses the qualifier.
_QUALIFIED_BY_MODULE = ("py", "go", "rs")
#: `com.shop.orders`, as Java and Kotlin write one, or `Shop.Orders`, as C# does.
_DOTTED = lazy(r"(?<![\w./-])(?:[a-z]\w*(?:\.[a-z]\w*){2,}|[A-Z]\w*(?:\.[A-Z]\w*)+)(?![\w/(-])")
_IMPORTS = ("import ", "using ", "namespace ")
#: What stands between a name and its file, or a file and its name, where the line says that it is defined there.
_NAME_THEN_FILE = lazy(
    r"(?i)(\(.*\))?[`*]*( \w+)? ?((is |are |lives )?(defined |declared |located )?(in|from|at) |[(|—–-] ?)[`*\[]*"
)
_FILE_THEN_NAME = lazy(r"(?i)::?|#|[`*]* (defines|exports|has|contains|holds|provides)( the)? [`*]*")
#: The name in `auth.py::verify` or `auth.py#verify`, but not the line number in `auth.py#L12`.
_NAME_AFTER_FILE = lazy(r"(?:::?|#)(?!L\d)([A-Za-z_]\w+)")
#: A name and a file this many characters apart are unrelated.
_TOO_FAR = 120
_MOST_FILES = 10


class Member(NamedTuple):
    name: str
    owner: str


def _definitions(name: str, now: Facts) -> list[Fact]:
    from gitmem.facts.code.hints import may_declare

    return [
        fact for fact in now.named(name, partial(may_declare, name), tests=False) if fact.kind in DECLARED
    ]


def _types(owner: str, path: str, now: Facts) -> list[Fact]:
    """Returns the types of that name: those in the file, if it has any."""
    types = [fact for fact in _definitions(owner, now) if fact.kind is FactKind.DEFINITION]
    return [fact for fact in types if fact.path == path] or types


def base_class_has_it(loss: Loss[Member]) -> bool:
    bases = {base for fact in _types(loss.was.owner, loss.path, loss.now) for base in fact.members}
    return not loss.successor and any(fact.owner in bases for fact in _definitions(loss.token, loss.now))


def mixin_may_have_it(loss: Loss[Member]) -> bool:
    """The type's file names the member, or another type that has it, outside that type's own body."""
    owners = {fact.owner for fact in _definitions(loss.token, loss.now)} - {""}
    for own in _types(loss.was.owner, loss.path, loss.now):
        code = loss.now.source(own.path)
        others = [fact for other in owners for fact in code.named(other) if fact.kind is FactKind.DEFINITION]
        spans = [range(fact.line, fact.end_line + 1) for fact in others]
        clues = (fact for clue in (loss.token, *owners) for fact in code.quoting(clue))
        if any(all(fact.line not in span or own.line in span for span in spans) for fact in clues):
            return True
    return False


class MemberRule(NameRule[Member]):
    """A type has the method or field, whatever else has that name."""

    id, subject = "member", Member
    example = "`Till.count_cash()` counts.", "The method moves to an unrelated class."
    drops, lowers_unless_renamed = (only_overrode, base_class_has_it), (type_gained_base, mixin_may_have_it)

    def claims(self, passage: "Passage") -> Iterator[Claim[Member]]:
        from gitmem.text.names import written_names

        for name in written_names(passage):
            if name.owner:
                member = Member(name.span.text, name.owner)
                yield self.claim(
                    passage, name.span, member, *map(triggers.lost, (member.name, *_TYPE_OPENERS))
                )

    def grep_terms(self, subject: Member) -> list[str]:
        return [subject.name, subject.owner]

    def matches(self, subject: Member, place: Place, facts: Facts) -> Iterator[Match]:
        from gitmem.facts.code.hints import may_declare, may_open_type

        def is_qualified(seen: Sighting) -> bool:
            return seen.before.rstrip(".:->").endswith(subject.owner)

        def may_be_its(seen: Sighting) -> object:
            """The result differs once the place is under another type, which counts as a loss."""
            return is_qualified(seen) or (may_declare(subject.name, seen) and (subject.owner in seen.parent,))

        for path in facts.files_to_ask(subject.name, *_TYPE_OPENERS):
            code = facts.source(path)
            if is_test(path) or subject.owner.encode() not in code.data:
                continue
            may_own = any(map(may_open_type, code.places(subject.owner)))
            for fact in facts.named_in(
                path, subject.name, may_be_its if may_own else is_qualified, subject.owner
            ):
                if fact.owner == subject.owner:
                    yield Match(fact, 0, fact.kind in DECLARED and not is_sample(fact.path, place.scope))

    def describe(self, loss: Loss[Member]) -> Verdict | None:
        from gitmem.text.names import DISTINCTIVE

        name, owner = loss.subject
        if _types(owner, loss.path, loss.now):
            new = self.new_name(loss)
            return loss.said("renamed" if new else "gone", new or "", new, name=f"{owner}.{name}")
        # The type went too. One with a distinctive name is a claim of its own.
        if DISTINCTIVE.search(owner) or any(fact.kind is FactKind.USE for fact in loss.now.in_use(owner)):
            return None
        return loss.said("gone", name=f"{owner}.{name}")

    def absence(self, claim: Claim[Member], now: Facts) -> Verdict | None:
        name, owner = claim.subject
        types = [] if now.files_with(name) else _types(owner, "", now)
        found = absent_from(types[0].path, name, owner, "type-is-there", now) if types else None
        return found.lowered("type-has-base") if found and types[0].members else found


class Export(NamedTuple):
    name: str
    module: str


def _elsewhere(loss: Loss[Any]) -> list[Fact]:
    """Returns the lost name's other definitions."""
    found = (fact for fact in _definitions(loss.token, loss.now) if fact.path != loss.path)
    return [
        fact for fact in found if fact.kind is loss.was.kind and is_production(fact.path, loss.place.scope)
    ]


def _moved_or_gone(loss: Loss[Any]) -> Verdict:
    homes = tuple(_elsewhere(loss)[:1])
    return loss.said("moved", homes[0].path, evidence=homes) if homes else loss.said("gone")


def still_written_so(loss: Loss[Export]) -> bool:
    """The qualifier may be an alias, a library's module, or a variable whose type has such a method."""
    uses = (fact for fact in loss.now.named(loss.token) if fact.kind is FactKind.USE)
    return any(
        fact.owner == loss.subject.module and is_production(fact.path, loss.place.scope) for fact in uses
    )


def passed_on(loss: Loss[Any]) -> bool:
    """A file that only imports the name may still be where people get it from."""
    code = loss.now.source(loss.path)
    return bool(loss.left) or any(code.imports_all_of(home.path) for home in _elsewhere(loss))


def now_a_method(loss: Loss[Export]) -> bool:
    return any(fact.owner and fact.kind is FactKind.DEFINITION for fact in _definitions(loss.token, loss.now))


class ExportRule(NameRule[Export]):
    """A module or a package has the name that the line takes from it."""

    id, subject = "export", Export
    example = "Start with `config.Load()`.", "It is renamed `FromEnv`, and another package keeps a `Load`."
    in_skills = False
    drops, lowers_unless_renamed = (still_written_so,), (passed_on, now_a_method)

    def claims(self, passage: "Passage") -> Iterator[Claim[Export]]:
        for span in passage.code:
            for match in _QUALIFIED.finditer(span.text):
                name = span.column + match.start(2), match[2]
                yield self.claim(passage, name, Export(match[2], match[1]), triggers.lost(match[2]))

    def matches(self, subject: Export, place: Place, facts: Facts) -> Iterator[Match]:
        for path in facts.files_with(subject.name):
            if ending(path) in _QUALIFIED_BY_MODULE and module_of(path) == subject.module:
                is_own = within(place.scope, path) and is_production(path, place.scope)
                for fact in facts.named_in(path, subject.name):
                    if fact.kind is not FactKind.MENTION:
                        yield Match(fact, 0, is_own and fact.kind in DECLARED and not fact.owner)

    def describe(self, loss: Loss[Export]) -> Verdict:
        new = self.new_name(loss)
        return loss.said("renamed", new, new) if new else _moved_or_gone(loss)

    def absence(self, claim: Claim[Export], now: Facts) -> Verdict | None:
        name, module = claim.subject
        folders = (path for path in now.paths.ending_with(module) if path in now.paths.folders)
        inside = (path for folder in folders for path in now.paths.starting_with(f"{folder}/"))
        files = [
            path for path in inside if ending(path) in _QUALIFIED_BY_MODULE and module_of(path) == module
        ]
        sources = [now.source(path) for path in files]
        if (
            not files
            or any(name.encode() in code.data for code in sources)
            or any(now.quoting(f"{module}.{name}"))
        ):
            return None
        declared = (fact.name for code in sources for fact in code.declarations if fact.kind in DECLARED)
        return missing_from(files[0].rpartition("/")[0], name, declared, "folder-is-there")


class Namespace(NamedTuple):
    name: str


def names_a_folder(loss: Loss[Namespace]) -> bool:
    return bool(loss.now.paths.ending_with(loss.token))


class NamespaceRule(NameRule[Namespace]):
    """A dotted package or namespace is declared."""

    id, subject = "namespace", Namespace
    example = "Models are in `Shop.Orders`.", "The namespace is renamed `Shop.Sales`."
    drops = (names_a_folder,)

    def claims(self, passage: "Passage") -> Iterator[Claim[Namespace]]:
        is_import = passage.mode == "code" and passage.text.lstrip().startswith(_IMPORTS)
        for column, text in [(0, passage.text)] if is_import else passage.code:
            for match in _DOTTED.finditer(text):
                span = column + match.start(), match[0]
                yield self.claim(passage, span, Namespace(match[0]), triggers.lost(match[0]))

    def matches(self, subject: Namespace, place: Place, facts: Facts) -> Iterator[Match]:
        yield from (Match(fact, proves=False) for fact in facts.in_use(subject.name))
        for fact in facts.named(subject.name):
            if is_code(fact.path):
                yield Match(
                    fact, 0, fact.kind is FactKind.NAMESPACE and not is_sample(fact.path, place.scope)
                )


class Located(NamedTuple):
    name: str
    file: str
    folders: tuple[str, ...]
    is_said: bool  # that it is defined there; otherwise the two only share a sentence


def only_share_a_sentence(loss: Loss[Located]) -> bool:
    return not loss.subject.is_said


class LocationRule(NameRule[Located]):
    """A definition is in the file that the line puts it in."""

    id, subject = "location", Located
    example = "`run()` is in `cli.ts`.", "It moves to `main.ts`."
    starts_from_own_file = True
    lowers = only_share_a_sentence, passed_on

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

    def matches(self, subject: Located, place: Place, facts: Facts) -> Iterator[Match]:
        paths = resolve(WrittenPath(subject.file, folders=subject.folders), place, facts.now.paths)[1]
        for path in set(paths).intersection(facts.files_with(subject.name)):
            for fact in facts.named_in(path, subject.name):
                if fact.kind in (FactKind.DEFINITION, FactKind.MEMBER):
                    yield Match(fact)
                elif fact.kind is not FactKind.MENTION:
                    # A mere use excuses the loss, unless the line says that the name is defined there.
                    yield Match(fact, 1 if subject.is_said else 0, proves=False)

    def describe(self, loss: Loss[Located]) -> Verdict:
        return _moved_or_gone(loss)

    def absence(self, claim: Claim[Located], now: Facts) -> Verdict | None:
        name, file, folders, is_said = claim.subject
        paths = resolve(WrittenPath(file, folders=folders), claim.place, now.paths)[1]
        is_read = is_said and len(paths) == 1 and now.source(paths[0]).data
        return absent_from(paths[0], name, "", "file-is-there", now) if is_read else None


def _columns_apart(one: "Span", other: "Span") -> int:
    return min(abs(other.column - one.end), abs(one.column - other.end))


RULES = MemberRule, ExportRule, NamespaceRule, LocationRule
