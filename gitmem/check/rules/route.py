"""The code serves a route."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Fact, Sort
from gitmem.facts.files import is_code, is_sample
from gitmem.facts.view import Facts
from gitmem.facts.words import Sighting

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

_ROUTE = re.compile(
    r"(?:(?<=`)|(?<=[A-Z]{3} )|(?<=[A-Z]{3}  )|(?<=:\d{4}))(?:/[\w:{}<>\[\]-]+)+/?(?![\w/*]|\.\w)"
)
#: The start of a route, up to the version of its API.
_VERSIONED = re.compile(r"(?:/[\w-]+)*/(v\d+)(?=/.)")
_PARAMETER = re.compile(r"[:{<\[$].*")
#: The files by which a framework serves their folder's path.
_PAGES = ("route.ts", "route.js", "page.tsx", "page.jsx", "+page.svelte", "+server.ts")
#: What a page's path has besides its route: the app's folder, groups such as `(shop)/`, and the file's name.
_AROUND_ROUTE = re.compile(r"^(.*/)?(app|routes)/|\([^/]*\)/|[^/]*$")
_MAY_BE_ROUTE = (Sort.ROUTE, Sort.STRING, Sort.MENTION)


class Route(NamedTuple):
    path: str
    word: str  # its last fixed part
    is_prefix: bool = False  # of the route that the line names

    @property
    def has_more_below(self) -> bool:
        """Whether it may stand for all the routes that start with it."""
        return self.is_prefix or self.path.endswith("/")


class RouteRule(Rule[Route]):
    id, kind, subject = "route", "symbol", Route
    in_skills = False

    def claims(self, passage: "Passage") -> Iterator[Claim[Route]]:
        from gitmem.text.inline import Span

        for match in _ROUTE.finditer(passage.text):
            if fixed := [part for part in _parts(match[0]) if len(part) > 2]:
                span, route = Span(match.start(), match[0]), Route(match[0], fixed[-1])
                yield self.claim(passage, span, route, triggers.lost(route.word), triggers.gone(route.word))
            if prefix := _VERSIONED.match(match[0]):
                span, route = Span(match.start(), prefix[0]), Route(prefix[0], prefix[1], is_prefix=True)
                yield self.claim(passage, span, route, triggers.lost(route.word))

    def sought(self, subject: Route) -> list[str]:
        return [subject.word]

    def matches(self, subject: Route, place: Place, facts: Facts) -> Iterator[Match]:
        wanted = _parts(subject.path)
        for folder in facts.paths.ending_with(subject.word):
            if subject.has_more_below:
                yield Match(Fact(Sort.FOLDER, subject.path, folder), proves=False)
            for path in facts.paths.starting_with(f"{folder}/"):
                if path.endswith(_PAGES) and _parts(_AROUND_ROUTE.sub("", path)) == wanted:
                    yield Match(Fact(Sort.FILE, subject.path, path))
        for fact in facts.named(subject.word, _may_start_a_part, tests=False):
            if not is_code(fact.path) or fact.sort not in _MAY_BE_ROUTE:
                continue
            found = _parts(re.sub(r"^[A-Z]+ ", "", fact.text))  # without a method, such as `GET`
            is_route = fact.sort is Sort.ROUTE
            is_its_start = is_route and "/".join(found) in "/".join(wanted)
            # A router may be mounted under the first parts, and a group may hold the last ones.
            if is_route and found and found == wanted[-len(found) :]:
                yield Match(fact, 0, not is_sample(fact.path, place.scope))
            elif subject.has_more_below or is_its_start or found[-len(wanted) :] == wanted:
                yield Match(fact, proves=False)

    def explain(self, claim: Claim[Route], was: Witness, diff: Diff) -> Verdict:
        from gitmem.facts.successors import name_now

        fact = was.fact
        is_whole = fact.sort is Sort.FILE or _is_most_of(fact.text, claim.token, diff.now)
        is_its_end = "/" in fact.text and claim.token.endswith("/" + fact.text.removeprefix("/"))
        heir = name_now(fact.text, fact.path, diff) if is_its_end and is_whole else None
        if heir and heir.startswith("/") == fact.text.startswith("/"):
            new = claim.token.removesuffix(fact.text) + heir
            return Verdict(f"{fact.text} became {heir} in {fact.path}", new)
        # It may now be put together from pieces.
        is_sure = is_whole and not any(diff.now.source(fact.path).quoting(claim.subject.word))
        return Verdict(f"{fact.path} no longer serves {claim.token}", level="stale" if is_sure else "suspect")


def _is_most_of(served: str, route: str, now: Facts) -> bool:
    """One part alone may be another route's end, unless the code mounts something under all the parts before it."""
    head = _parts(route)[: -len(_parts(served))]
    if len(_parts(served)) > 1 or not head:
        return True
    mounts = now.named(head[-1], _may_start_a_part, tests=False)
    return any(fact.sort is Sort.ROUTE and _parts(fact.text) == head for fact in mounts)


def _may_start_a_part(seen: Sighting) -> bool:
    return seen.before.endswith(("/", "'", '"'))


def _parts(route: str) -> list[str]:
    """With `*` for each parameter."""
    return [_PARAMETER.sub("*", part) for part in route.partition("?")[0].split("/") if part]


RULE = RouteRule()
