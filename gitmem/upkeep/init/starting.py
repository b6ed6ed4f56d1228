"""Starts a store, a bank or an instruction file. Nothing here overwrites."""

import posixpath
from collections.abc import Mapping, Sequence

from gitmem.base.errors import GitmemError
from gitmem.base.printable import printable
from gitmem.memory import templates
from gitmem.memory.banks import find_bank
from gitmem.memory.config import CONFIG_NAME
from gitmem.memory.discovery import TEAM_CONFIG
from gitmem.memory.names import NOTES, classify, is_local_form
from gitmem.memory.plans import path_in
from gitmem.memory.workspace import Workspace
from gitmem.repo.ignores import is_ignored
from gitmem.repo.snapshots import LINK, Index
from gitmem.upkeep.drafts.catalogue import write_index
from gitmem.upkeep.drafts.outcome import Chore, Draft, Outcome, carry_out
from gitmem.upkeep.init import survey
from gitmem.upkeep.init.evidence import INSTRUCTIONS, Briefing, closing

PERSONAL_FILES = ("MEMORY.local.md", "AGENTS.local.md", "CLAUDE.local.md")
#: The survey's sections that go in each file of a bank.
BANK_SECTIONS = {
    "architecture": ("Entry points", "Files that change together"),
    "tech": ("Stack", "Commands", "Tests and CI"),
}
VERIFY = "Please verify this, and correct what is wrong."

Survey = Mapping[str, Sequence[str]]


def init(workspace: Workspace, *, file: str | None = None, bank: bool = False) -> Outcome:
    """`file` is an instruction file's path from the root."""
    if file is not None and (classify(file) or ("",))[0] != "instructions":
        raise GitmemError(
            f"{file} is no instruction file; name AGENTS.md, CLAUDE.md, KODACODE.md or MEMORY.md"
        )

    def steps(draft: Draft) -> None:
        _start(draft, TEAM_CONFIG, templates.CONFIG)
        _ignore(draft, [*PERSONAL_FILES, *([file] if file and is_local_form(file) else [])])
        evidence = Briefing(Index(workspace.repo))
        if file or bank:
            _start_surveyed(draft, evidence, file, bank=bank)
        elif _start(draft, path := _as_spelled(workspace, "MEMORY.md"), templates.MEMORY):
            draft.work_order.append(evidence.chore(path, INSTRUCTIONS))
        if draft.work_order:
            draft.work_order += closing([chore.file for chore in draft.work_order])

    return carry_out(workspace, "team", steps, apply=True)


def init_global(workspace: Workspace) -> Outcome:
    def steps(draft: Draft) -> None:
        texts = {CONFIG_NAME: templates.CONFIG, **templates.PERSONA, NOTES: templates.NOTES}
        for name, text in texts.items():
            _start(draft, path_in(draft.store, name), text)
        if made := draft.store.make_categories(templates.GLOBAL_CATEGORIES):
            draft.summary.append(f"Created the categories {', '.join(made)}")
        if not any((file.role, file.store) == ("index", "global") for file in workspace.files):
            write_index(draft, list(workspace.readable(f for f in workspace.files if f.store == "global")))

    return carry_out(workspace, "global", steps, apply=True)


def _start_surveyed(draft: Draft, evidence: Briefing, file: str | None, *, bank: bool) -> None:
    found = _survey(draft.workspace, evidence)
    used = _start_bank(draft, found, evidence) if bank else []
    if file:
        used += _start_instructions(draft, _as_spelled(draft.workspace, file), found, evidence)
    if understood := _rendered(found, list(dict.fromkeys(used))):
        draft.summary += ["", f"What the repository shows:\n{understood}", VERIFY]
    elif draft.work_order:
        draft.summary += ["", f"Nothing that the repository shows belongs in the new files. {VERIFY}"]


def _start_bank(draft: Draft, found: Survey, evidence: Briefing) -> list[str]:
    """Where a bank exists, it only gains the files that it lacks. Returns the sections that were written."""
    bank = find_bank(draft.workspace)
    used: list[str] = []
    for part, template in templates.BANK.items():
        titles = BANK_SECTIONS.get(part, ())
        if _start(draft, bank.path(part), template + _rendered(found, titles)):
            draft.work_order.append(evidence.chore(bank.path(part), part))
            used += titles
    return used


def _start_instructions(draft: Draft, path: str, found: Survey, evidence: Briefing) -> list[str]:
    template = templates.MEMORY if posixpath.basename(path).upper() == "MEMORY.MD" else templates.INSTRUCTIONS
    # The survey is of the whole repository, which a nested or personal file does not speak of.
    titles = [] if "/" in path or is_local_form(path) else list(found)
    if not _start(draft, path, template + _rendered(found, titles)):
        return []
    plain = Chore(path, "add the gotchas and conventions that an agent would get wrong")
    draft.work_order.append(evidence.chore(path, INSTRUCTIONS) if titles else plain)
    return titles


def _survey(workspace: Workspace, evidence: Briefing) -> Survey:
    """Of what git tracks, since the answer is written into a file to commit."""
    tree = Index(workspace.repo)
    return {
        "Stack": list(survey.stack(tree)),
        "Commands": list(survey.commands(tree)),
        "Tests and CI": list(survey.checks(tree)),
        "Entry points": list(survey.entry_points(tree)),
        "Files that change together": list(survey.companions(tree, evidence.commits)),
    }


def _rendered(found: Survey, titles: Sequence[str]) -> str:
    filled = (title for title in titles if found[title])
    return "".join(f"\n## {title}\n\n" + "".join(f"- {line}\n" for line in found[title]) for title in filled)


def _as_spelled(workspace: Workspace, name: str) -> str:
    """The name in the letter case that the root already has for it."""
    names = (path.name for path in workspace.repo.root.iterdir())
    return next((found for found in names if found.lower() == name.lower()), name)


def _start(draft: Draft, path: str, text: str) -> bool:
    created = draft.create(path, printable(text).encode())
    draft.summary.append(f"Created {path}" if created else f"Kept {path}, which was already there")
    return created


def _ignore(draft: Draft, names: Sequence[str]) -> None:
    # Judged by the repository's own rules, since a teammate does not have this user's.
    missing = [name for name in dict.fromkeys(names) if not is_ignored(draft.workspace.work_tree, name)]
    if missing and draft.workspace.work_tree.mode(".gitignore") == LINK:
        draft.workspace.notify(
            f".gitignore is a link, which git does not follow; ignore {missing[0]} yourself"
        )
    elif missing:
        draft.append(".gitignore", missing)
        draft.summary.append(f"Added {', '.join(missing)} to .gitignore")
