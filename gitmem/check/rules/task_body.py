"""A task still runs the steps that the line says it does."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from gitmem.check.claims import Claim, Match, Place, Rule, Verdict, Witness
from gitmem.check.rules.descriptions import lost_word, pieces, sentence_around
from gitmem.check.rules.tasks import GUESSED, Command, task_matches, written_commands
from gitmem.facts import triggers
from gitmem.facts.diff import Diff
from gitmem.facts.view import Facts

if TYPE_CHECKING:
    from gitmem.text.passages import Passage


class DescribedTask(NamedTuple):
    name: str
    runner: str
    cd: str
    package: str
    words: tuple[str, ...]


class TaskBodyRule(Rule[DescribedTask]):
    id, kind, subject = "task-body", "command", DescribedTask
    in_audit, in_skills, in_examples = False, False, True

    def claims(self, passage: "Passage") -> Iterator[Claim[DescribedTask]]:
        for span, command in written_commands(passage):
            rest = sentence_around(passage.text, span.column, span.end)[1]
            remark = rest.partition("#")[2] or rest.partition("(")[2] or rest.partition("`")[2]
            words = sorted(pieces(remark) - pieces(span.text) - {command.runner})
            if words and command.runner != "bin":
                task = DescribedTask(command.name, command.runner, command.cd, command.package, tuple(words))
                yield self.claim(passage, span, task, *map(triggers.manifest_lost, words))

    def matches(self, subject: DescribedTask, place: Place, facts: Facts) -> Iterator[Match]:
        command = Command(subject.name, subject.runner, subject.cd, subject.package)
        for match in task_matches(command, place, facts):
            if match.proves and match.distance < GUESSED:
                had = pieces(match.fact.value or "").intersection(subject.words)
                yield Match(match.fact._replace(members=tuple(had)), len(subject.words) - len(had))

    def explain(self, claim: Claim[DescribedTask], was: Witness, diff: Diff) -> Verdict | None:
        for left in self.matches(claim.subject, claim.place, diff.now):
            lost = set(was.fact.members).difference(left.fact.members)
            return lost_word(f"{claim.token} in {was.fact.path}", was.fact, lost, diff)
        return None


RULE = TaskBodyRule()
