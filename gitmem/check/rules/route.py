"""The rule on the routes that the code serves."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.base.patterns import lazy
from gitmem.check.claims import Claim, Loss, Match, Place, Verdict
from gitmem.check.rules.names import NameRule
from gitmem.facts import triggers
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.files import is_code, is_sample
from gitmem.facts.view import Facts
from gitmem.facts.words import Sighting

if TYPE_CHECKING:
    from gitmem.text.passages import Passage


_ROUTE = lazy(r"(?:(?<=`)|(?<=[A-Z]{3} )|(?<=[A-Z]{3}  )|(?<=:\d{4}))(?:/[\w:{}<>\[\]-]+)+/?(?![\w/*]|\.\w)")
#: The start of a route, up to the version of its API.
_VERSIONED = lazy(r"(?:/[\w-]+)*/(v\d+)(?=/.)")
_PARAMETER = lazy(r"[:{<\[$].*")
#: The files by which a framework serves their folder's path.
_PAGES = ("route.ts", "route.js", "page.tsx", "page.jsx", "+page.svelte", "+server.ts")
#: What a page's path has besides its route: the app's folder, groups such as `(shop)/`, and the file's name.
_AROUND_ROUTE = lazy(r"^(.*/)?(app|routes)/|\([^/]*\)/|[^/]*$")
_MAY_BE_ROUTE = (FactKind.ROUTE, FactKind.STRING, FactKind.MENTION)
_METHODS = "GET|POST|PUT|PATCH|DELETE"


class Route(NamedTuple):
    path: str
    word: str  # its last fixed part
    method: str = ""
    is_prefix: bool = False  # of the route that the line names

    @property
    def has_more_below(self) -> bool:
        """Whether it may stand for all the routes that start with it."""
        return self.is_prefix or self.path.endswith("/")


def may_end_another_route(loss: Loss[Route]) -> bool:
    """One part alone proves little, unless the code mounts something under all the parts before it."""
    served = _parts(loss.was.text)
    head = _parts(loss.token)[: -len(served)]
    if loss.was.kind is FactKind.FILE or len(served) > 1 or not head:
        return False
    mounts = loss.now.named(head[-1], _methods_at, tests=False)
    return not any(fact.kind is FactKind.ROUTE and _parts(fact.text) == head for fact in mounts)


def built_from_pieces(loss: Loss[Route]) -> bool:
    """The file still has the route's last word, and not only for another method."""
    other_methods = {match.fact.line for match in loss.left if match.fact.path == loss.path}
    return any(
        fact.line not in other_methods for fact in loss.now.source(loss.path).quoting(loss.subject.word)
    )


class RouteRule(NameRule[Route]):
    """The code serves the route, for the method if the line gives one."""

    id, subject = "route", Route
    example = "`GET /api/orders/:id`", '`"/orders/:id"` becomes `"/sales/:id"`.'
    in_skills = False
    lowers, lowers_unless_renamed = (may_end_another_route,), (built_from_pieces,)

    def claims(self, passage: "Passage") -> Iterator[Claim[Route]]:
        for match in _ROUTE.finditer(passage.text):
            if fixed := [part for part in _parts(match[0]) if len(part) > 2]:
                method = "".join(re.findall(rf"\b({_METHODS})[\s`|*]+$", passage.text[: match.start()][-20:]))
                fired_by = triggers.lost(fixed[-1]), triggers.gone(fixed[-1])
                yield self.claim(
                    passage, (match.start(), match[0]), Route(match[0], fixed[-1], method), *fired_by
                )
            if prefix := _VERSIONED.match(match[0]):
                route = Route(prefix[0], prefix[1], is_prefix=True)
                yield self.claim(passage, (match.start(), prefix[0]), route, triggers.lost(route.word))

    def grep_terms(self, subject: Route) -> list[str]:
        return [subject.word]

    def matches(self, subject: Route, place: Place, facts: Facts) -> Iterator[Match]:
        wanted = _parts(subject.path)
        for folder in facts.paths.ending_with(subject.word):
            if subject.has_more_below:
                yield Match(Fact(FactKind.FOLDER, subject.path, folder), proves=False)
            for path in facts.paths.starting_with(f"{folder}/"):
                if path.endswith(_PAGES) and _parts(_AROUND_ROUTE.sub("", path)) == wanted:
                    yield Match(Fact(FactKind.FILE, subject.path, path))
        for fact in facts.named(subject.word, _methods_at, tests=False):
            if not is_code(fact.path) or fact.kind not in _MAY_BE_ROUTE:
                continue
            found = _parts(re.sub(r"^[A-Z]+ ", "", fact.text))  # without a method, such as `GET`
            is_route = fact.kind is FactKind.ROUTE
            is_its_start = is_route and "/".join(found) in "/".join(wanted)
            here = (seen for seen in facts.source(fact.path).places(subject.word) if seen.line == fact.line)
            fits = not subject.method or any(_methods_at(seen) & {"", subject.method} for seen in here)
            # A router may be mounted under the first parts, and a group may hold the last ones.
            if is_route and found and found == wanted[-len(found) :]:
                yield Match(fact, 0 if fits else 1, fits and not is_sample(fact.path, place.scope))
            elif subject.has_more_below or is_its_start or found[-len(wanted) :] == wanted:
                yield Match(fact, 0 if fits else 1, proves=False)

    def describe(self, loss: Loss[Route]) -> Verdict:
        from gitmem.facts.successors import name_now

        served = loss.was.text
        is_its_end = "/" in served and loss.token.endswith("/" + served.removeprefix("/"))
        heir = name_now(served, loss.path, loss.diff) if is_its_end else None
        if heir and heir.startswith("/") == served.startswith("/"):
            return loss.said("renamed", heir, loss.token.removesuffix(served) + heir, name=served)
        return loss.said("gone", name=f"{loss.subject.method} {loss.token}".strip())


def _methods_at(seen: Sighting) -> frozenset[str]:
    """Returns the methods that the line serves, "" for any, and none if the word starts no part of a route."""
    if not seen.before.endswith(("/", "'", '"')):
        return frozenset()
    in_call = re.findall(rf"(?i)(?:\b|http|map)({_METHODS})(?:mapping)?[( ]", seen.before)
    after_it = re.findall(rf"""(?i)(?:["']|method\.?|, |\)\.)({_METHODS})["'()]""", seen.after)
    return frozenset(map(str.upper, [*in_call, *after_it] or [""]))


def _parts(route: str) -> list[str]:
    """With `*` for each parameter."""
    return [_PARAMETER.sub("*", part) for part in route.partition("?")[0].split("/") if part]


RULES = (RouteRule,)
