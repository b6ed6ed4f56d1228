"""The rules on what other markdown files offer: their headings, and skills."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.base.patterns import lazy
from gitmem.check.claims import Claim, Loss, Match, Place, Rule, Verdict
from gitmem.check.rules.places import WrittenPath, resolve
from gitmem.facts import triggers
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.headings import slug
from gitmem.facts.view import Facts
from gitmem.text.styles import Style

if TYPE_CHECKING:
    from gitmem.text.passages import Passage


#: `/review` or `@planner`, a hyphenated name in backticks or bold, or any name before the word for its sort.
_NAMED = lazy(
    r"(?:^|(?<=[\s`(]))[/@]([a-z][\w-]{2,60})(?=[`\s),]|\.?$)|(?:`|\*\*)([a-z]\w*(?:-\w+)+)[`*]"
    r"|(?<![\w/-])([a-z][\w-]{2,60})(?=[`*]{0,2} (?:skill|sub-?agent|agent)\b)"
)
#: Groups of `_NAMED`.
_HYPHENATED, _BEFORE_ITS_SORT = 2, 3
_ITS_SORT = lazy(r"`\** (skill|(sub-?)?agent)")
_DECLARES_NAME = lazy(r"""\s*---\s*\n(?:(?!---).*\n)*?name: *["']?([\w-]+)""")
_DEFINES = lazy(
    r"(?:^|/)(?:skills/([^/]+)/SKILL|(?:agents|commands|prompts)/(?:[^/]+/)?([^/.]+)(?:\.\w+)?)\.md$"
)


class Anchor(NamedTuple):
    file: str  # empty for the memory file itself
    heading: str


class AnchorRule(Rule[Anchor]):
    """A link to a heading finds it."""

    id, kind, subject = "anchor", "path", Anchor
    example = "See `[setup](docs/guide.md#setup)`.", "The heading is reworded."
    starts_from_own_file = True

    def claims(self, passage: "Passage") -> Iterator[Claim[Anchor]]:
        from gitmem.text.paths import written_paths

        for link in written_paths(passage):
            if link.anchor:
                trigger = triggers.edited(link.name.rpartition("/")[2]) if link.name else triggers.OWN_FILE
                yield self.claim(passage, link.span, Anchor(link.name, link.anchor), trigger)

    def matches(self, subject: Anchor, place: Place, facts: Facts) -> Iterator[Match]:
        link = WrittenPath(subject.file, Style.LINK)
        for path in resolve(link, place, facts.now.paths)[1] if subject.file else [place.file]:
            headings = facts.headings(facts.now.snapshot.follow(path) or path)
            yield from (Match(fact) for fact in headings if fact.name == slug(subject.heading))

    def describe(self, loss: Loss[Anchor]) -> Verdict:
        return loss.said("gone", name=loss.subject.heading)


class Skill(NamedTuple):
    name: str
    is_bare: bool  # only its hyphen suggests that it is a skill


def installed_as_plugin(loss: Loss[Skill]) -> bool:
    return not loss.successor and loss.token in loss.now.snapshot.text(".claude/settings.json")


def among_other_slash_names(loss: Loss[Skill]) -> bool:
    """Beside `/status` and `/reset`, which are no skills, it is more likely a program's own command, or a route."""
    others = {match[1] for match in _NAMED.finditer(loss.line) if match[1]} - {loss.token}
    views = loss.now, loss.diff.lost
    found = (
        each
        for name in others
        for view in views
        for each in loss.rule.matches(Skill(name, False), loss.place, view)
    )
    return f"/{loss.token}" in loss.line and len(others) > 1 and not any(each.proves for each in found)


class SkillRule(Rule[Skill]):
    """A skill, a sub-agent or a slash command of that name is in the repository."""

    id, kind, subject = "skill", "path", Skill
    example = "Use the `ship-it` skill, or `/ship-it`.", "`.claude/skills/ship-it/` becomes `release/`."
    drops = (installed_as_plugin,)
    lowers = (among_other_slash_names,)

    def claims(self, passage: "Passage") -> Iterator[Claim[Skill]]:
        for match in _NAMED.finditer(passage.text) if passage.mode != "code" else ():
            group = match.lastindex or 0
            name, end = match[group], match.end(group)
            # In "the main agent", a word with no hyphen and no markup is no name.
            if group != _BEFORE_ITS_SORT or "-" in name or passage.text[end] in "`*":
                is_bare = group == _HYPHENATED and not _ITS_SORT.match(passage.text, end)
                yield self.claim(
                    passage, (match.start(group), name), Skill(name, is_bare), triggers.gone(name)
                )

    def applies(self, subject: Skill, place: Place, now: Facts) -> bool:
        # A skill about skills names them as examples.
        return not (place.in_skill and subject.is_bare)

    def matches(self, subject: Skill, place: Place, facts: Facts) -> Iterator[Match]:
        name = subject.name
        for path in (path for tail in (name, f"{name}.md") for path in facts.paths.ending_with(tail)):
            file = path if path.endswith(".md") else f"{path}/SKILL.md"
            # A folder of that name may hold a script or a linked skill, which the line can mean as well.
            is_definition = file in facts.paths.files and bool(_name_of(file))
            yield Match(Fact(FactKind.FILE, name, file), proves=is_definition)

    def describe(self, loss: Loss[Skill]) -> Verdict | None:
        from gitmem.facts.moves import home_now

        home = home_now(loss.path, loss.diff) or ""
        new = _name_of(home)
        # A sub-agent goes by the name in its front matter, whatever its file is called.
        is_agent = new and "agents/" in home and not home.endswith("SKILL.md")
        if is_agent and (declared := _DECLARES_NAME.match(loss.now.snapshot.text(home))):
            new = declared[1]
        return None if new == loss.token else loss.said("renamed", new, new) if new else loss.said("gone")


def _name_of(path: str) -> str:
    match = _DEFINES.search(path) if re.match(r"(.*/)?\.|skills/", path) else None
    return (match[1] or match[2]) if match else ""


RULES = AnchorRule, SkillRule
