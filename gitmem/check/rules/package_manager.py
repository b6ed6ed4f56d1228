"""The package manager that the line uses or names is still the project's, as its lock file shows."""

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Fact, Sort
from gitmem.facts.files import is_sample, within
from gitmem.facts.view import Facts

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

#: Those in one row do the same job.
RIVALS = (
    {
        "npm": ("package-lock.json", "npm-shrinkwrap.json"),
        "pnpm": ("pnpm-lock.yaml",),
        "yarn": ("yarn.lock",),
        "bun": ("bun.lock", "bun.lockb"),
    },
    {"uv": ("uv.lock",), "poetry": ("poetry.lock",), "pdm": ("pdm.lock",), "pipenv": ("Pipfile.lock",)},
)
_LOCKS = {manager: locks for row in RIVALS for manager, locks in row.items()}
_ANY = "|".join(_LOCKS)
#: "Package manager: npm", or "we use pnpm as the package manager".
_NAMED = re.compile(
    rf"(?i)\bpackage manage\w+(?: is)?\W{{1,8}}({_ANY})\b"
    rf"|\b({_ANY})\W{{1,3}}(?:(?:is|as|for) )?(?:the |our )?package manage"
)
_NEEDS_LOCK = re.compile(r"^ci\b|--(frozen|immutable|locked)")
_NOT_FOR_THE_PROJECT = re.compile(r"(^| )(-g|--global|global|tool|dlx|x|publish|view|pip)\b")


class Manager(NamedTuple):
    name: str
    cd: str
    needs_lock: bool


class PackageManagerRule(Rule[Manager]):
    id, kind, subject = "package-manager", "command", Manager
    in_skills, in_examples = False, True

    def claims(self, passage: "Passage") -> Iterator[Claim[Manager]]:
        from gitmem.text.inline import Span

        for run in passage.commands:
            program, *rest = run.wrapper + run.words
            arguments = " ".join(word.text for word in rest)
            if program.text in _LOCKS and rest and not _NOT_FOR_THE_PROJECT.search(arguments):
                manager = Manager(program.text, run.folder, bool(_NEEDS_LOCK.search(arguments)))
                span = Span(program.column, passage.text[program.column : rest[0].end])
                yield self.claim(passage, span, manager, *map(triggers.gone, _LOCKS[program.text]))
        if passage.mode == "prose" and not passage.commands and (match := _NAMED.search(passage.text)):
            span = Span(match.start(match.lastindex or 0), match[match.lastindex or 0])
            manager = Manager(span.text.lower(), "", needs_lock=False)
            yield self.claim(passage, span, manager, *map(triggers.gone, _LOCKS[manager.name]))

    def matches(self, subject: Manager, place: Place, facts: Facts) -> Iterator[Match]:
        start = posixpath.join(place.scope, subject.cd).rstrip("/")
        for path in (path for lock in _LOCKS[subject.name] for path in facts.paths.ending_with(lock)):
            is_above = within(posixpath.dirname(path), start)
            # The line may leave a `cd` unsaid.
            if is_above or (within(start, path) and not is_sample(path, place.scope)):
                yield Match(Fact(Sort.FILE, subject.name, path), 0 if is_above else 1)

    def explain(self, claim: Claim[Manager], was: Witness, diff: Diff) -> Verdict | None:
        name, folder = claim.subject.name, posixpath.dirname(was.fact.path)
        beside = ("package.json", "pyproject.toml", "Pipfile")
        if was.distance and any(posixpath.join(claim.place.scope, each) in diff.now.paths for each in beside):
            return None
        if claim.subject.needs_lock:
            return Verdict(f"`{claim.token}` needs {was.fact.path}, which is gone")
        for rival, locks in next(row for row in RIVALS if name in row).items():
            for lock in (posixpath.join(folder, lock) for lock in locks):
                if lock in diff.now.paths.files:
                    message = f"{was.fact.path} gave way to {lock}: the project uses {rival}, not {name}"
                    return Verdict(message, None, "suspect", (was.fact._replace(path=lock),))
        return None


RULE = PackageManagerRule()
