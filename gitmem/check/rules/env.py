"""The rule on variables of the environment."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.base.patterns import lazy
from gitmem.check.claims import Claim, Loss, Match, Place
from gitmem.check.rules.names import NameRule
from gitmem.facts import triggers
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.files import is_code, is_sample, is_test
from gitmem.facts.view import Facts
from gitmem.facts.words import Sighting, camel_case

if TYPE_CHECKING:
    from gitmem.text.passages import Passage


#: Other programs read these, so memory stays true of them whatever the repository does.
FOREIGN = lazy(
    r"(GIT|GH|RUST|CARGO|NODE|NPM|UV|PIP|PYTEST|CGO|XDG|LC|LD|DYLD|DOCKER|SSH|SSL|CMAKE|ANDROID|JAVA|GRADLE|DOTNET"
    r"|SPRING|ASPNETCORE|OTEL|CUDA|HF|RAILS|BUNDLE|PLAYWRIGHT|CLAUDE|NO|FORCE|HTTPS?)_.*|GITHUB_(TOKEN|OUTPUT|ENV|ACTIONS|REF|SHA)"
    r"|AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|PROFILE)|VIRTUAL_ENV|PYTHON\w+|PATH|HOME|USER|SHELL|TERM|LANG|EDITOR|ARGUMENTS"
    r"|(\w+_)?HEAD"
)
#: `API_KEY` anywhere, and `PORT` after a backtick or a `$`. Not a piece of `<MY_KEY>` or `MY_NOTES.md`.
_NAME = lazy(
    r"(?<![\w{<*/-])(?:[A-Z][A-Z0-9]*(?:_+[A-Z0-9]+)+|(?<=[`$])[A-Z]{4,}|(?<=`)[A-Z]{2,}_+(?=\*?`))"
    r"(?![\w<{]|(?<!_)\*|\.[a-z]{1,4}\b)",
    re.ASCII,
)
_TOO_LONG = 100
_QUOTES = ("'", '"', "`")
#: A settings library's prefix has at most this many words.
_PREFIX_WORDS = 2
_BINDS_ANY_VARIABLE = ("application.yml", "application.yaml", "application.properties", "appsettings.json")
_CREDENTIALS = ("api_key", "api_token", "auth_token", "dsn")


class Variable(NamedTuple):
    name: str

    @property
    def splits(self) -> list[tuple[str, str]]:
        """Each way to read it as a settings library's prefix and one of its keys."""
        joints = list(re.finditer("_+", self.name))[:_PREFIX_WORDS]
        return [(self.name[: joint.start()], self.name[joint.end() :].lower()) for joint in joints]


def one_setter_went(loss: Loss[Variable]) -> bool:
    """Only config or CI set it there, and a test or a task that still has it shows that it is read."""
    left = (fact for fact in loss.now.quoting(loss.token) if not _is_template(fact.path))
    return not any(is_code(fact.path) for fact in loss.facts) and not loss.successor and any(left)


def only_in_template(loss: Loss[Variable]) -> str:
    return next((match.fact.path for match in loss.left if _is_template(match.fact.path)), "")


def only_a_test_set_it(loss: Loss[Variable]) -> bool:
    return is_test(loss.path)


def bound_by_framework(loss: Loss[Variable]) -> bool:
    """Only config had it, and Spring or .NET bind any variable to a setting of a like name."""
    is_bound = any(map(loss.now.paths.ending_with, _BINDS_ANY_VARIABLE))
    return is_bound and not any(is_code(fact.path) for fact in loss.facts)


def read_by_a_library(loss: Loss[Variable]) -> bool:
    """A service's own library reads its key."""
    makers = (prefix.lower() for prefix, key in loss.subject.splits if key in _CREDENTIALS)
    return any(
        loss.now.source(path).imports(maker) for maker in makers for path in loss.now.files_with(maker)
    )


def built_from_parts(loss: Loss[Variable]) -> bool:
    def is_string(text: str) -> bool:
        return any(fact.kind is FactKind.STRING for fact in loss.now.quoting(text, tests=False))

    return any(
        key and is_string(f"{prefix}_") and is_string(key.upper()) for prefix, key in loss.subject.splits
    )


class EnvRule(NameRule[Variable]):
    """Code or config reads or sets the variable."""

    id, kind, subject = "env", "env", Variable
    example = "`SHOP_DB_URL` names the database.", "The code reads `SHOP_DATABASE_URL` instead."
    holds_if_widespread = True
    drops = (one_setter_went,)
    lowers_unless_renamed = (
        only_in_template,
        only_a_test_set_it,
        bound_by_framework,
        read_by_a_library,
        built_from_parts,
    )

    def claims(self, passage: "Passage") -> Iterator[Claim[Variable]]:
        for match in _NAME.finditer(passage.text.replace("**", "  ")):
            if not FOREIGN.fullmatch(match[0]) and len(match[0]) < _TOO_LONG:
                variable = Variable(match[0])
                yield self.claim(passage, (match.start(), match[0]), variable, *_triggers(variable))

    def grep_terms(self, subject: Variable) -> list[str]:
        return [subject.name, subject.name.lower()]

    def matches(self, subject: Variable, place: Place, facts: Facts) -> Iterator[Match]:
        from gitmem.facts.code.hints import may_be_setting, may_be_variable

        for fact in facts.in_use(subject.name):
            yield Match(fact, _distance(fact), proves=False)
        # Only today's code is asked for excuses. In a change, most places need no parse to be no proof.
        for fact in facts.named(subject.name, None if facts is facts.now else may_be_variable):
            if fact.kind is not FactKind.MENTION:
                proves = fact.kind is FactKind.ENV and not is_sample(fact.path, place.scope)
                proves = proves and not facts.source(fact.path).sets_for_itself(subject.name)
                yield Match(fact, _distance(fact), proves)
        for fact in facts.named(subject.name.lower(), may_be_setting, tests=False):
            if fact.kind is FactKind.SETTING:
                yield Match(fact)
        # Where a library adds a prefix, the code never spells the whole name. To seek prefixes takes a scan
        # of all the code, so a change is first asked for the key.
        for prefix, key in subject.splits:
            if prefix in facts.prefixes and (not key or prefix not in facts.now.prefixes):
                yield Match(facts.prefixes[prefix])
            elif key and (facts is facts.now or any(_keys(key, facts))) and prefix in facts.now.prefixes:
                yield from map(Match, _keys(key, facts))

    def new_name(self, loss: Loss[Variable]) -> str | None:
        """The witness may be only a part of the name: a library's prefix, or a field."""
        was, part = loss.was, loss.was.name.strip("_").upper()
        heir = (
            super().new_name(loss) if was.kind in (FactKind.ENV, FactKind.PREFIX, FactKind.SETTING) else None
        )
        if heir and was.kind is FactKind.PREFIX:
            return heir.rstrip("_").upper() + loss.token.removeprefix(part)
        if heir and was.kind is FactKind.SETTING:
            is_field = loss.token.endswith(part) and re.fullmatch(r"[a-z\d_]+", heir)
            return loss.token.removesuffix(part) + heir.upper() if is_field else None
        return heir if heir and heir.isupper() else None


def _is_template(path: str) -> bool:
    return bool(re.search(r"env\.(example|sample|template)$", path))


def _triggers(variable: Variable) -> Iterator[str]:
    yield triggers.lost(variable.name)
    for _, key in variable.splits:
        if key:
            yield from map(triggers.lost, _key_spellings(key))
    for prefix, _ in variable.splits:
        yield triggers.prefix_lost(prefix)


def _distance(fact: Fact) -> int:
    """A test or a template that still sets a variable does not excuse its loss from the code."""
    return 1 if is_test(fact.path) or _is_template(fact.path) else 0


def _key_spellings(key: str) -> list[str]:
    parts = key.rpartition("__")[2].split("_")
    return list(dict.fromkeys(["_".join(parts), "-".join(parts), ".".join(parts), camel_case(parts)]))


def _may_be_key(seen: Sighting) -> bool:
    from gitmem.facts.code.hints import may_be_setting

    is_symbol = seen.before.endswith(":")  # as Ruby and Elixir write one
    return (
        may_be_setting(seen)
        or is_symbol
        or (seen.before.endswith(_QUOTES) and seen.after.startswith(_QUOTES))
    )


def _keys(key: str, facts: Facts) -> Iterator[Fact]:
    for spelling in _key_spellings(key):
        for fact in facts.named(spelling, _may_be_key, tests=False):
            if is_code(fact.path) and fact.kind in (FactKind.SETTING, FactKind.STRING):
                yield fact


RULES = (EnvRule,)
