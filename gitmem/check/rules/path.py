"""The rule on files, folders, globs, module paths and links."""

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from gitmem.base.globs import alternatives
from gitmem.check.claims import Claim, Loss, Match, Place, Rule, Verdict, missing_from
from gitmem.check.rules.places import Base, WrittenPath, anywhere, resolve
from gitmem.facts import triggers
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.files import is_code, is_sample, within
from gitmem.facts.listing import Listing
from gitmem.facts.view import Facts
from gitmem.repo.ignores import is_ignored
from gitmem.text.styles import Style

if TYPE_CHECKING:
    from gitmem.text.passages import Passage


#: Made by a build or a run, whether or not .gitignore says so.
OUTPUT_FOLDERS = frozenset("dist build out target node_modules coverage tmp logs bin .git".split())
#: A missing path is compared with this many of its neighbours.
_NEIGHBOURS_COMPARED = 500
#: A string that is the path, from the working folder, a site's root or a variable.
_WHOLE_PATH = r"""(^|['"])(\.?/|\$?\{[^}]*\}/|\$\w+/)?%s/?($|['"])"""


def _was_left_behind(loss: Loss[WrittenPath]) -> bool:
    """Whether it is a relative path whose own memory file moved."""
    return loss.subject.is_relative and bool(loss.diff.lost.moved_from(loss.place.file))


def _namesakes(loss: Loss[WrittenPath]) -> list[str]:
    return [] if loss.subject.is_relative else anywhere(loss.subject, loss.now.paths)


def now_ignored(loss: Loss[WrittenPath]) -> bool:
    """It left the repository, but may still be made at run time."""
    now, diff = loss.now.snapshot, loss.diff
    if _was_left_behind(loss):
        return False
    if loss.was.kind is FactKind.FILE:
        return all(is_ignored(now, fact.path) for fact in loss.facts)
    inside = (path for path in diff.lost.paths.starting_with(f"{loss.path}/") if path in diff.change.gone)
    return is_ignored(now, f"{loss.path}/") or all(is_ignored(now, path) for path in inside)


def new_path_fits(loss: Loss[WrittenPath]) -> bool:
    """A bare name, or the tail of a path, still holds if a new file fits it."""
    path, before = loss.subject, loss.diff.change.before
    is_loose = path.is_bare or (loss.distance > Base.ABOVE and path.style is not Style.DRAWN)
    return is_loose and any(
        each not in before.files and each not in before.folders for each in _namesakes(loss)
    )


def pattern_of_names(loss: Loss[WrittenPath]) -> bool:
    """`jobs/<name>.py` or `**/jobs/*` may speak of the next such file, once the last one is gone."""
    is_pattern = loss.subject.is_glob and "*" not in loss.token and "," not in loss.token
    return loss.token.startswith("**/") or (is_pattern and _fixed_folder(loss.token) in loss.now.paths)


def written_to(loss: Loss[WrittenPath]) -> bool:
    """The line says that something is written to the file, which may make it anew."""
    from gitmem.text.stance import tells_of_output

    return (
        loss.was.kind is FactKind.FILE
        and not loss.successor
        and tells_of_output(loss.line[: loss.claim.column])
    )


def code_still_names_it(loss: Loss[WrittenPath]) -> str:
    """Code that goes on spelling the path, whole or in parts, may make it, serve it, or seek it in another project."""
    path = loss.subject
    # Nothing makes a source file at run time, though a build may go on giving one its old name.
    may_be_made = path.is_bare if loss.successor else not is_code(loss.path)
    if path.is_glob or path.is_relative or path.is_argument or not may_be_made:
        return ""
    *folders, name = path.tail.split("/")
    for fact in loss.now.quoting(name, tests=False):
        if fact.kind is not FactKind.STRING or not is_code(fact.path) or is_sample(fact.path):
            continue
        code = loss.now.source(fact.path)
        # One word with no slash, such as "data", may be anything.
        is_whole = re.search(_WHOLE_PATH % re.escape(path.tail), fact.text) and re.search("[./]", fact.text)
        has_parts = (any(each.text == part for each in code.quoting(part)) for part in (name, *folders))
        if (is_whole or (folders and all(has_parts))) and not any(
            re.search(r"\b(from|import|require)\W*[\"'][./]*$", seen.before)
            for seen in code.places(path.tail)
        ):
            return fact.path
    return ""


def any_project_may_have_it(loss: Loss[WrittenPath]) -> bool:
    """A shared skill may tell what a tool keeps in its folder, such as `.claude/hooks/`, even while that is empty."""
    is_folder = loss.was.kind is FactKind.FOLDER or loss.subject.is_glob
    is_tools = re.fullmatch(r"\.\w+/\w+(/\*[^/]*)?", loss.subject.tail)
    return loss.place.in_skill and is_folder and bool(is_tools) and not loss.successor


def command_allows_absence(loss: Loss[WrittenPath]) -> bool:
    """The command tests for the file, only keeps its name in a variable, or falls back on something else."""
    before, after = loss.line[: loss.claim.column], loss.line[loss.claim.column :]
    is_tested = re.search(r"(\[|\btest)( !)? -[defs] \S*$", before)
    is_kept = re.fullmatch(r"""\s*\$?\w+ ?= ?["']""", before) and re.fullmatch(r"\S+\s*(#.*)?", after)
    return not loss.successor and bool(is_tested or is_kept or re.match(r"[^|&;`]* 2>/dev/null \|\|", after))


def drawn_under_project_name(loss: Loss[WrittenPath]) -> bool:
    """The top of the drawing may be the project's name, and not the folder that is named after it."""
    is_drawn_from_above = loss.subject.style is Style.DRAWN and loss.distance == Base.ABOVE
    return is_drawn_from_above and loss.subject.tail.partition("/")[2] in loss.now.paths.files


def other_file_of_that_name(loss: Loss[WrittenPath]) -> bool:
    """The line does not say where its file is, or may mean the root's."""
    path, scope, others = loss.subject, loss.place.scope, _namesakes(loss)
    is_placed = posixpath.dirname(loss.path) not in (scope, "") and loss.distance != Base.UNDER_OWN
    if (
        path.is_bare
        and loss.was.kind is FactKind.FILE
        and not is_placed
        and any(within(scope, p) for p in others)
    ):
        return True
    # A skill has no folder of its own to start from, so it may mean the one other place with that tail.
    if loss.place.in_skill and not loss.successor and not path.is_bare and len(others) == 1:
        return True
    is_at_root = loss.distance == Base.OWN and bool(scope) and path.tail in others
    return is_at_root and path.style is Style.PLAIN and not loss.successor


def in_sibling_package(loss: Loss[WrittenPath]) -> bool:
    is_in_sibling = loss.distance == Base.ELSEWHERE and not within(loss.place.scope, loss.path)
    return is_in_sibling and loss.subject.style is Style.PLAIN and not loss.successor


class PathRule(Rule[WrittenPath]):
    """A file, folder, glob, module path or link resolves."""

    id, kind, subject = "path", "path", WrittenPath
    example = "Tokens are checked in `src/auth.py`.", "The file moves to `src/tokens.py`."
    starts_from_own_file = True
    drops = now_ignored, new_path_fits
    lowers = (
        pattern_of_names,
        written_to,
        code_still_names_it,
        any_project_may_have_it,
        command_allows_absence,
        drawn_under_project_name,
        other_file_of_that_name,
        in_sibling_package,
    )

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
            fact = Fact(FactKind.FILE if path in listing.files else FactKind.FOLDER, subject.name, path)
            yield Match(fact, base, not is_vague or within(posixpath.dirname(place.file), path))

    def describe(self, loss: Loss[WrittenPath]) -> Verdict | None:
        from gitmem.check.rules.respelling import from_new_home, respelled
        from gitmem.facts.moves import home_now, plays_same_part

        old, now = loss.path, loss.now.paths
        if _was_left_behind(loss):
            target = None if loss.subject.is_glob else old if old in now else home_now(old, loss.diff)
            fix = target and from_new_home(loss.claim, target)
            return loss.said("changed", target or "", fix)
        if old in now:
            return None
        if loss.subject.is_glob:
            return _describe_glob(loss)
        name = old if loss.was.kind is FactKind.FILE else f"{old}/"
        if len(loss.facts) > 1 or not (new := home_now(old, loss.diff)):
            return loss.said("gone", name=name)
        is_folder = new not in now.files
        shown = f"{new}/" if is_folder else new
        fix = respelled(loss.claim, old, new, is_folder=is_folder) if plays_same_part(name, shown) else None
        return loss.said("moved", shown, fix, name=name, evidence=(loss.was._replace(path=new),))

    def absence(self, claim: Claim[WrittenPath], now: Facts) -> Verdict | None:
        path, name, listing = claim.subject, claim.subject.tail, now.paths
        bases = list(dict.fromkeys([claim.place.scope, ""]))
        if (
            not _is_checkable(path)
            or not _is_surely_a_path(path, bases, listing)
            or resolve(path, claim.place, listing)[1]
        ):
            return None
        if name.endswith(".js") and listing.ending_with(name.removesuffix("js") + "ts"):
            return None  # An import may spell a TypeScript file so.
        places = [posixpath.join(base, name) for base in bases]
        slash = "" if _names_a_file(name) else "/"
        if name in now.snapshot.text(".gitignore") or any(
            is_ignored(now.snapshot, p + slash) for p in places
        ):
            return None
        folder = next((each for each in map(posixpath.dirname, places) if each in listing.folders), "")
        beside = [
            p.removeprefix(f"{folder}/") for p in listing.starting_with(f"{folder}/")[:_NEIGHBOURS_COMPARED]
        ]
        found = missing_from(
            folder, posixpath.basename(name), beside, "folder-is-there" if folder else "no-folder"
        )
        found = found._replace(name=claim.token, now=found.now and f"{folder}/{found.now}")
        if namesakes := listing.ending_with(posixpath.basename(name)):
            return found._replace(now=namesakes[0]).lowered("same-name-elsewhere")
        return found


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


def _fixed_folder(glob: str) -> str:
    return re.split(r"[*{<]", glob)[0].rpartition("/")[0]


def _describe_glob(loss: Loss[WrittenPath]) -> Verdict:
    from gitmem.facts.moves import home_now, plays_same_part

    folder = _fixed_folder(loss.token)
    new = home_now(folder, loss.diff) if folder and loss.path.startswith(f"{folder}/") else None
    if new and plays_same_part(f"{folder}/", f"{new}/"):
        moved = loss.subject._replace(name=new + loss.subject.name[len(folder) :])
        if resolve(moved, loss.place, loss.now.paths)[1]:
            return loss.said("moved", f"{new}/", new + loss.token[len(folder) :], name=f"{folder}/")
    return loss.said("gone")


RULES = (PathRule,)
