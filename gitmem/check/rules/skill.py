"""A skill, a sub-agent or a slash command of that name is in the repository."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.fact import Fact, Sort
from gitmem.facts.view import Facts

if TYPE_CHECKING:
    from gitmem.text.passages import Passage

#: `/review` or `@planner`, a hyphenated name in backticks or bold, or any name before the word for its sort.
_NAMED = re.compile(
    r"(?:^|(?<=[\s`(]))[/@]([a-z][\w-]{2,60})(?=[`\s),]|\.?$)|(?:`|\*\*)([a-z]\w*(?:-\w+)+)[`*]"
    r"|(?<![\w/-])([a-z][\w-]{2,60})(?=[`*]{0,2} (?:skill|sub-?agent|agent)\b)"
)
#: Groups of `_NAMED`.
_HYPHENATED, _BEFORE_ITS_SORT = 2, 3
_ITS_SORT = re.compile(r"`\** (skill|(sub-?)?agent)")
_DECLARES_NAME = re.compile(r"""\s*---\s*\n(?:(?!---).*\n)*?name: *["']?([\w-]+)""")
_DEFINES = re.compile(
    r"(?:^|/)(?:skills/([^/]+)/SKILL|(?:agents|commands|prompts)/(?:[^/]+/)?([^/.]+)(?:\.\w+)?)\.md$"
)


class Skill(NamedTuple):
    name: str
    is_bare: bool  # only its hyphen suggests that it is a skill


class SkillRule(Rule[Skill]):
    id, kind, subject = "skill", "path", Skill

    def claims(self, passage: "Passage") -> Iterator[Claim[Skill]]:
        from gitmem.text.inline import Span

        if passage.mode == "code":
            return
        for match in _NAMED.finditer(passage.text):
            group = match.lastindex or 0
            span = Span(match.start(group), match[group])
            # In "the main agent", a word with no hyphen and no markup is no name.
            if group != _BEFORE_ITS_SORT or "-" in span.text or passage.text[span.end] in "`*":
                is_bare = group == _HYPHENATED and not _ITS_SORT.match(passage.text, span.end)
                yield self.claim(passage, span, Skill(span.text, is_bare), triggers.gone(span.text))

    def applies(self, subject: Skill, place: Place, now: Facts) -> bool:
        # A skill about skills names them as examples.
        return not (place.in_skill and subject.is_bare)

    def matches(self, subject: Skill, place: Place, facts: Facts) -> Iterator[Match]:
        name = subject.name
        for path in (path for tail in (name, f"{name}.md") for path in facts.paths.ending_with(tail)):
            file = path if path.endswith(".md") else f"{path}/SKILL.md"
            # A folder of that name may hold a script or a linked skill, which the line can mean as well.
            is_definition = file in facts.paths.files and bool(_name_of(file))
            yield Match(Fact(Sort.FILE, name, file), proves=is_definition)

    def explain(self, claim: Claim[Skill], was: Witness, diff: Diff) -> Verdict | None:
        from gitmem.facts.moves import home_now

        old = was.fact.path
        home = home_now(old, diff) or ""
        # A sub-agent goes by the name in its front matter, whatever its file is called.
        declared = (
            _DECLARES_NAME.match(diff.now.snapshot.text(home))
            if "agents/" in home and not home.endswith("SKILL.md")
            else None
        )
        if new := declared[1] if declared and _name_of(home) else _name_of(home):
            return Verdict(f"{claim.token} was renamed to {new}", new) if new != claim.token else None
        # It may have moved to a plugin, or to each person's own folder.
        is_installed = claim.token in diff.now.snapshot.text(".claude/settings.json")
        return None if is_installed else Verdict(f"{old}, which defined {claim.token}, is gone")


def _name_of(path: str) -> str:
    match = _DEFINES.search(path) if re.match(r"(.*/)?\.|skills/", path) else None
    return (match[1] or match[2]) if match else ""


RULE = SkillRule()
