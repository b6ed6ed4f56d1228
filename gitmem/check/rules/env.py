"""Code or config reads or sets an environment variable."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness, renamed
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Fact, Sort
from gitmem.facts.files import is_code, is_sample, is_test
from gitmem.facts.view import Facts
from gitmem.facts.words import camel_case

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

#: Other programs read these, so memory stays true of them whatever the repository does.
FOREIGN = re.compile(
    r"(GIT|GH|RUST|CARGO|NODE|NPM|UV|PIP|PYTEST|CGO|XDG|LC|LD|DYLD|DOCKER|SSH|SSL|CMAKE|ANDROID|JAVA|GRADLE|DOTNET"
    r"|SPRING|ASPNETCORE|OTEL|CUDA|HF|RAILS|BUNDLE|PLAYWRIGHT|CLAUDE|NO|FORCE|HTTPS?)_.*|GITHUB_(TOKEN|OUTPUT|ENV|ACTIONS|REF|SHA)"
    r"|AWS_(ACCESS_KEY_ID|SECRET_ACCESS_KEY|PROFILE)|VIRTUAL_ENV|PYTHON\w+|PATH|HOME|USER|SHELL|TERM|LANG|EDITOR|ARGUMENTS"
    r"|(\w+_)?HEAD"
)
#: `API_KEY` anywhere, and `PORT` after a backtick or a `$`. Not a piece of `<MY_KEY>` or `MY_NOTES.md`.
_NAME = re.compile(
    r"(?<![\w{<*/-])(?:[A-Z][A-Z0-9]*(?:_+[A-Z0-9]+)+|(?<=[`$])[A-Z]{4,}|(?<=`)[A-Z]{2,}_+(?=\*?`))"
    r"(?![\w<{]|(?<!_)\*|\.[a-z]{1,4}\b)",
    re.ASCII,
)
_TOO_LONG = 100
#: A settings library's prefix has at most this many words.
_PREFIX_WORDS = 2
_CREDENTIALS = ("api_key", "api_token", "auth_token", "dsn")


class Variable(NamedTuple):
    name: str

    @property
    def splits(self) -> list[tuple[str, str]]:
        """Each way to read it as a settings library's prefix and one of its keys."""
        joints = list(re.finditer("_+", self.name))[:_PREFIX_WORDS]
        return [(self.name[: joint.start()], self.name[joint.end() :].lower()) for joint in joints]


class EnvRule(Rule[Variable]):
    id, kind, subject = "env", "env", Variable

    def claims(self, passage: "Passage") -> Iterator[Claim[Variable]]:
        from gitmem.text.inline import Span

        for match in _NAME.finditer(passage.text.replace("**", "  ")):
            if not FOREIGN.fullmatch(match[0]) and len(match[0]) < _TOO_LONG:
                variable = Variable(match[0])
                yield self.claim(passage, Span(match.start(), match[0]), variable, *_triggers(variable))

    def sought(self, subject: Variable) -> list[str]:
        return [subject.name, subject.name.lower()]

    def matches(self, subject: Variable, place: Place, facts: Facts) -> Iterator[Match]:
        from gitmem.facts.code.hints import may_be_setting

        for fact in facts.in_use(subject.name):
            yield Match(fact, _distance(fact), proves=False)
        for fact in facts.named(subject.name):
            if fact.sort is not Sort.MENTION:
                proves = fact.sort is Sort.ENV and not is_sample(fact.path, place.scope)
                proves = proves and not facts.source(fact.path).sets_for_itself(subject.name)
                yield Match(fact, _distance(fact), proves)
        for fact in facts.named(subject.name.lower(), may_be_setting, tests=False):
            if fact.sort is Sort.SETTING:
                yield Match(fact)
        # Where a library adds a prefix, the code never spells the whole name.
        for prefix, key in subject.splits:
            if prefix in facts.prefixes and (not key or prefix not in facts.now.prefixes):
                yield Match(facts.prefixes[prefix])
            elif key and prefix in facts.now.prefixes:
                yield from map(Match, _keys(key, facts))

    def explain(self, claim: Claim[Variable], was: Witness, diff: Diff) -> Verdict:
        from gitmem.facts.code.conventions import BINDS_ANY_VARIABLE
        from gitmem.facts.successors import name_now

        name, path = claim.token, was.fact.path
        if was.fact.sort is Sort.PREFIX:
            old, heir = was.fact.name.rstrip("_").upper(), name_now(was.fact.name, path, diff)
            new = heir and heir.rstrip("_").upper() + name.removeprefix(old)
            return Verdict(f"{path} no longer gives its variables the prefix {old}", new)
        new = name_now(name, path, diff) if was.fact.sort is Sort.ENV else None
        field = was.fact.name.upper()
        if was.fact.sort is Sort.SETTING and name.endswith(field):
            heir = name_now(was.fact.name, path, diff)
            new = (
                name.removesuffix(field) + heir.upper() if heir and re.fullmatch(r"[a-z\d_]+", heir) else None
            )
        if new and new.isupper():
            return renamed(name, new, path)
        is_bound = not any(is_code(fact.path) for fact in was.facts) and any(
            map(diff.now.paths.ending_with, BINDS_ANY_VARIABLE)
        )
        message = f"nothing reads or sets {name} any more; {path} did"
        if template := next((fact.path for fact in diff.now.named(name) if _is_template(fact.path)), ""):
            return Verdict(f"{path} no longer has {name}; only {template} does", level="suspect")
        # A test that set a variable proves little about who reads it.
        is_doubtful = is_test(path) or is_bound or _may_be_read_unspelled(claim.subject, diff.now)
        return Verdict(message, level="suspect" if is_doubtful else "stale")


def _may_be_read_unspelled(variable: Variable, now: Facts) -> bool:
    """A service's own library reads its key, and a helper may put a name together from its parts."""
    for prefix, key in variable.splits:
        maker = prefix.lower()
        if key in _CREDENTIALS and any(now.source(path).imports(maker) for path in now.files_with(maker)):
            return True
        parts = (f"{prefix}_", key.upper())
        if key and all(
            any(fact.sort is Sort.STRING for fact in now.quoting(part, tests=False)) for part in parts
        ):
            return True
    return False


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


def _keys(key: str, facts: Facts) -> Iterator[Fact]:
    for spelling in _key_spellings(key):
        for fact in facts.named(spelling):
            if is_code(fact.path) and not is_test(fact.path) and fact.sort in (Sort.SETTING, Sort.STRING):
                yield fact


RULE = EnvRule()
