"""A file, folder, glob, module path or link resolves."""

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from gitmem.base.globs import alternatives
from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness, line_of
from gitmem.check.rules.places import Base, WrittenPath, anywhere, resolve
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Fact, Sort
from gitmem.facts.files import is_code, within
from gitmem.facts.listing import Listing
from gitmem.facts.view import Facts
from gitmem.repo.ignores import is_ignored
from gitmem.text.styles import Style

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

#: Made by a build or a run, whether or not .gitignore says so.
OUTPUT_FOLDERS = frozenset("dist build out target node_modules coverage tmp logs bin .git".split())
_WRITTEN_TO = re.compile(r"(?i)\b(writes?|written|saves?|saved|outputs?) (\w+ )?(to|into) \W?$")
#: A missing path is compared with this many of its neighbours, and one that is this similar is suggested.
_NEIGHBOURS_COMPARED, _SIMILAR_ENOUGH = 500, 0.8


class PathRule(Rule[WrittenPath]):
    id, kind, subject = "path", "path", WrittenPath

    def claims(self, passage: "Passage") -> Iterator[Claim[WrittenPath]]:
        from gitmem.text.paths import written_paths

        written = [each for each in written_paths(passage) if not each.anchor]
        # A link's text often repeats the last part of its target.
        linked = {
            posixpath.basename(each.name): posixpath.dirname(each.name).strip("./")
            for each in written
            if each.style is Style.LINK
        }
        positions = {word.column: at for run in passage.commands for at, word in enumerate(run.words)}
        earlier: tuple[str, ...] = ()  # a folder named earlier in the line
        for each in written:
            folders = (linked[each.name],) if linked.get(each.name) else earlier + passage.folders
            at = positions.get(each.span.column)
            path = WrittenPath(
                each.name, each.style, each.folder, folders, is_argument=at is not None, is_program=at == 0
            )
            # `src/{reader,writer}.rs` names each of the two.
            is_several = "{" in path.name and "*" not in path.name and passage.mode != "globs"
            for one in (path, *(path._replace(name=name) for name in alternatives(path.name) if is_several)):
                yield self.claim(passage, each.span, one, *_triggers(one))
            if each.name.endswith("/") and each.style is not Style.LINK:
                earlier = (each.name.strip("./"),)

    def matches(self, subject: WrittenPath, place: Place, facts: Facts) -> Iterator[Match]:
        listing = facts.paths
        if subject.is_relative and (old_home := facts.moved_from(place.file)):
            place, listing = place._replace(file=old_home), Facts(facts.snapshot).paths
        base, found = resolve(subject, place, listing)
        # A shared skill may mean another project's file, unless it links to it or spells out its place.
        is_loose = base > Base.ABOVE or subject.is_bare
        is_vague = place.in_skill and is_loose and subject.style is not Style.LINK
        for path in found:
            fact = Fact(Sort.FILE if path in listing.files else Sort.FOLDER, subject.name, path)
            yield Match(fact, base, not is_vague or within(posixpath.dirname(place.file), path))

    def explain(self, claim: Claim[WrittenPath], was: Witness, diff: Diff) -> Verdict | None:
        from gitmem.facts.moves import home_now

        path, old, now = claim.subject, was.fact.path, diff.now.paths
        if path.is_relative and diff.lost.moved_from(claim.place.file):
            return _left_behind(claim, old if old in now else home_now(old, diff))
        if old in now or _is_made_at_run_time(was, diff):
            return None
        others = [] if path.is_relative else anywhere(path, now)
        # A bare name, or the tail of a path, still holds if a new file fits it.
        is_loose = path.is_bare or (was.distance > Base.ABOVE and path.style is not Style.DRAWN)
        before = diff.change.before
        if is_loose and any(other not in before.files and other not in before.folders for other in others):
            return None
        if path.is_glob:
            return _explain_glob(claim, was, diff)
        verdict = _explain_loss(claim, was, diff, others)
        if was.fact.sort is Sort.FILE and not verdict.replacement and _is_output(claim, diff.now):
            return verdict._replace(level="suspect")
        if (
            path.style is Style.DRAWN
            and was.distance == Base.ABOVE
            and path.tail.partition("/")[2] in now.files
        ):
            # The top of the drawing may be the project's name, and not the folder that is named after it.
            return verdict._replace(replacement=None, level="suspect")
        # A nested memory file may mean the root's file of that name, and seldom means a sibling package's.
        is_at_root = was.distance == Base.OWN and claim.place.scope and path.tail in others
        is_in_sibling = was.distance == Base.ELSEWHERE and not within(claim.place.scope, old)
        if (is_at_root or is_in_sibling) and path.style is Style.PLAIN and not verdict.replacement:
            return verdict._replace(level="suspect")
        return verdict

    def absence(self, claim: Claim[WrittenPath], now: Facts) -> str | None:
        path, name, listing = claim.subject, claim.subject.tail, now.paths
        if not _is_checkable(path):
            return None
        if name.endswith(".js") and listing.ending_with(name.removesuffix("js") + "ts"):
            return None  # An import may spell a TypeScript file so.
        bases = list(dict.fromkeys([claim.place.scope, ""]))
        if not _is_surely_a_path(path, bases, listing) or resolve(path, claim.place, listing)[1]:
            return None
        places = [posixpath.join(base, name) for base in bases]
        slash = "" if _names_a_file(name) else "/"
        if name in now.snapshot.text(".gitignore") or any(
            is_ignored(now.snapshot, p + slash) for p in places
        ):
            return None
        message = f"{claim.token} is not in the repository"
        nearest = _nearest(places[0], listing)
        return f"{message}; the nearest is {nearest}" if nearest else message


def _triggers(path: WrittenPath) -> Iterator[str]:
    fixed = [part for part in path.name.strip("/").split("/") if "*" not in part and "{" not in part]
    if fixed:
        yield triggers.gone(fixed[-1])
    if path.is_relative:  # It also breaks when its own memory file moves.
        yield from map(triggers.gone, (".md", ".mdc"))


def _is_checkable(path: WrittenPath) -> bool:
    """Whether it spells out one path, of a kind that would be committed."""
    name, parts = path.tail, path.tail.split("/")
    if path.style is Style.MODULE or path.is_glob or path.name.startswith(("/", "../")):
        return False
    if re.search("[$= ]", name) or OUTPUT_FOLDERS.intersection(parts):
        return False
    if len(parts) == 1 and path.style is not Style.LINK:
        return False
    # Any other argument of a command may be for the reader to supply, or for the command to write.
    return not path.is_argument or is_code(name)


def _is_surely_a_path(path: WrittenPath, bases: list[str], listing: Listing) -> bool:
    """Whether it can only mean a path of this repository, and not a branch, a package or "and/or"."""
    name, top = path.tail, path.tail.partition("/")[0]
    starts_here = any(posixpath.join(base, top) in listing.folders for base in bases)
    is_file = _names_a_file(name) and (starts_here or path.style is Style.LINK)
    is_folder = starts_here and path.name.endswith("/")
    return is_file or is_folder or (top == "src" and is_code(name))


def _names_a_file(name: str) -> bool:
    from gitmem.text.paths import ENDINGS

    last = posixpath.basename(name)
    return "." in last and "," not in name and last.rpartition(".")[2] in ENDINGS


def _nearest(missing: str, listing: Listing) -> str | None:
    """A path with the same last part, or else a neighbour that is spelled much like it."""
    from difflib import get_close_matches

    beside = listing.starting_with(posixpath.join(posixpath.dirname(missing), ""))[:_NEIGHBOURS_COMPARED]
    namesakes = listing.ending_with(posixpath.basename(missing))
    return next(iter(namesakes or get_close_matches(missing, beside, 1, _SIMILAR_ENOUGH)), None)


def _explain_loss(claim: Claim[WrittenPath], was: Witness, diff: Diff, namesakes: list[str]) -> Verdict:
    """The verdict on one file or folder that moved or is gone."""
    from gitmem.check.rules.respelling import respelled
    from gitmem.facts.moves import home_now

    old, scope, was_file = was.fact.path, claim.place.scope, was.fact.sort is Sort.FILE
    shown = old if was_file else f"{old}/"
    new = home_now(old, diff) if len(was.facts) == 1 else None
    is_folder = new not in diff.now.paths.files
    if new:
        message = f"{shown} moved to {new}/" if is_folder else f"{shown} moved to {new}"
    else:
        message = (
            f"{shown} was deleted" if was_file and old not in diff.change.renames else f"{shown} is gone"
        )
    evidence = (was.fact._replace(path=new or old),)
    is_placed = posixpath.dirname(old) not in (scope, "") and was.distance != Base.UNDER_OWN
    if claim.subject.is_bare and was_file and not is_placed and any(within(scope, p) for p in namesakes):
        # The line does not say where its file is, so it may mean the other one of that name.
        return Verdict(message, None, "suspect", evidence)
    return Verdict(message, new and respelled(claim, old, new, is_folder=is_folder), "stale", evidence)


def _is_output(claim: Claim[WrittenPath], now: Facts) -> bool:
    """Whether its line says that something is written to it, which may make it anew."""
    return bool(_WRITTEN_TO.search(line_of(claim, now)[: claim.column]))


def _is_made_at_run_time(was: Witness, diff: Diff) -> bool:
    """Whether git now ignores it, so that it left the repository but may still be on disk."""
    now, old = diff.now.snapshot, was.fact.path
    if was.fact.sort is Sort.FILE:
        return all(is_ignored(now, fact.path) for fact in was.facts)
    inside = (path for path in diff.lost.paths.starting_with(f"{old}/") if path in diff.change.gone)
    return is_ignored(now, f"{old}/") or all(is_ignored(now, path) for path in inside)


def _left_behind(claim: Claim[WrittenPath], target: str | None) -> Verdict:
    """The verdict on a relative path whose memory file moved."""
    from gitmem.check.rules.respelling import written_like

    message = f"this file moved, so {claim.token} leads nowhere"
    if target is None or claim.subject.is_glob:
        return Verdict(message)
    spelled = posixpath.relpath(target, posixpath.dirname(claim.place.file) or ".")
    if claim.token.endswith("/"):
        spelled += "/"
    return Verdict(f"{message}; it meant {target}", written_like(claim, spelled))


def _explain_glob(claim: Claim[WrittenPath], was: Witness, diff: Diff) -> Verdict | None:
    from gitmem.facts.moves import home_now

    folder = re.split(r"[*{<]", claim.token)[0].rpartition("/")[0]
    new = home_now(folder, diff) if folder and was.fact.path.startswith(f"{folder}/") else None
    if new:
        moved = claim.subject._replace(name=new + claim.subject.name[len(folder) :])
        if resolve(moved, claim.place, diff.now.paths)[1]:
            return Verdict(f"{folder}/ moved to {new}/", new + claim.token[len(folder) :])
    # A pattern for new files stays true when the last of the old ones goes.
    is_pattern = "*" not in claim.token and "," not in claim.token and folder in diff.now.paths
    if is_pattern and was.fact.path not in diff.change.renames:
        return None
    return Verdict(f"nothing matches {claim.token} any more", level="suspect" if is_pattern else "stale")


RULE = PathRule()
