"""Repeatable workflows, in the bank's `tasks.md`. People write them too, so the reading is lenient."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from gitmem.base.errors import GitmemError
from gitmem.memory.banks import find_bank
from gitmem.memory.document import Document
from gitmem.memory.entries import TEXT_LIMIT
from gitmem.memory.memo import Memo
from gitmem.memory.secrets import secret_in
from gitmem.memory.workspace import Workspace
from gitmem.text.sections import Section, sections

#: What people call each field, in a label or a heading.
FIELDS = {
    "description": "description|purpose|goal|when to use",
    "files": r"(?:key |related |affected )?files?"
    r"(?: (?:to \w+(?:(?:/| or )\w+)?|involved|modified|changed|affected))?",
    "steps": "steps|step-by-step(?: workflow)?|procedure|workflow|how to|process|checklist",
    "gotchas": "gotchas|pitfalls|caveats|warnings|(?:important )?(?:notes?|considerations)",
    "example": "examples?(?: implementation| usage)?",
    "other": "last (?:performed|updated)|prerequisites|verification|status",
}
_FIELD = "|".join(f"(?P<{name}>{words})" for name, words in FIELDS.items())
_LABEL = rf"(?i)(?:#+ +|[-*] +(?=\*\*))?[*_]*(?:{_FIELD})[*_]* *(?:[:：][*_]*(?P<rest>.*)|$)"
_NUMBERED_STEP = r"(?i)step \d"
_FILE_TITLE = r"(?i)(?:\w+ ){0,2}(?:tasks|workflows)(?: documentation)?"
_ITEM = r" ?(?:([-*+])|\d+[.)])\s+(?:\[[ xX]\] )?(.*)"


@dataclass(frozen=True)
class Workflow:
    name: str
    description: str = ""
    files: Sequence[str] = ()
    steps: Sequence[str] = ()
    gotchas: Sequence[str] = ()
    example: str = ""
    # Where it stands, once it is written:
    file: str = ""
    lines: range = range(0)
    text: str = ""


def read_tasks(workspace: Workspace, memo: Memo | None = None) -> list[Workflow]:
    file = find_bank(workspace).file("tasks")
    if not file or not list(workspace.readable([file])):
        return []
    return _tasks_in(file.document, file.path, memo)


def _tasks_in(document: Document, path: str, memo: Memo | None = None) -> list[Workflow]:
    lines, found = document.lines, sections(document, memo)
    tasks: list[Workflow] = []
    for index, section in enumerate(found):
        if not section.level or _is_field(section) or (tasks and section.start in tasks[-1].lines):
            continue
        stop = next((i for i in range(index + 1, len(found)) if found[i].level <= section.level), len(found))
        below = found[index + 1 : stop]
        labels = filter(None, (re.match(_LABEL, line) for line in lines[section.body : section.end]))
        has_fields = any(label["steps"] or label["files"] for label in labels)
        has_fields |= any(_is_field(one) and one.above[-1] is section for one in below)
        is_title = not tasks and section.level == 1 and re.fullmatch(_FILE_TITLE, section.title)
        # Any other heading with more under it is a title, or groups its tasks.
        if not is_title and (has_fields or not below):
            span = range(section.start, found[stop - 1].end)
            tasks.append(_parse(section.title, lines, span, section.body, path))
    return tasks


def _is_field(section: Section) -> bool:
    label = re.match(_LABEL, section.title)
    return bool(section.above and ((label and not label["rest"]) or re.match(_NUMBERED_STEP, section.title)))


def _parse(title: str, lines: Sequence[str], span: range, body: int, path: str) -> Workflow:
    fields: dict[str, list[str]] = {name: [] for name in FIELDS}
    field, fence = "description", ""
    for line in lines[body : span.stop]:
        if marker := re.match(r"\s*(`{3,}|~{3,})", line):
            fence = ("" if marker[1].startswith(fence) else fence) if fence else marker[1]
        if fence or marker:
            fields[field if field != "description" else "example"].append(line)
        elif label := re.match(_LABEL, line):
            field = next(name for name in FIELDS if label[name])
            fields[field].append((label["rest"] or "").strip())
            field = "description" if field == "other" and label["rest"] else field
        elif line.startswith("#") and re.match(_NUMBERED_STEP, line.lstrip("# ")):
            field = "steps"
            fields[field].append(f"- {line.lstrip('# ')}")
        else:
            field = "steps" if field == "description" and re.match(r"\d+[.)] ", line) else field
            fields[field].append(line)
    files = [
        name
        for item in _items(fields["files"])
        for name in re.findall(r"`([^`]+)`", re.split(" [-–—] ", item)[0]) or item.split(" - ")[0].split(", ")
    ]
    example = "\n".join(fields["example"]).strip("\n")
    fenced = re.fullmatch(r"(?s)(`{3,})\w*\n(.*)\n\1", example)
    return Workflow(
        title,
        " ".join(" ".join(fields["description"]).split()).strip("- "),
        files,
        _items(fields["steps"]),
        _items(fields["gotchas"]),
        fenced[2] if fenced else example,
        path,
        span,
        "\n".join(lines[span.start : span.stop]).rstrip(),
    )


def _items(lines: Sequence[str]) -> list[str]:
    found: list[str] = []
    for line in lines:
        if item := re.match(_ITEM, line):
            found.append(item[2].strip().removeprefix("\\"))
        elif line.strip("- \t"):
            found[-1:] = [" ".join([*found[-1:], line.strip()])]
    return found


def add_task(workspace: Workspace, task: Workflow) -> Workflow:
    """Appends it to the bank's file, and returns it as it is read back."""
    from gitmem.memory.edits import why_not_editable
    from gitmem.memory.plans import Plan

    lines = _render(task)
    with workspace.store("team").lock():
        workspace.refresh()
        bank, name = find_bank(workspace), _plain(task.name).casefold()
        path, file = bank.path("tasks"), bank.file("tasks")
        if twin := next((one for one in read_tasks(workspace) if one.name.casefold() == name), None):
            raise GitmemError(
                f"{path}:{twin.lines.start + 1} already has this task; edit it, or use another name"
            )
        plan = Plan(workspace)
        if file and not plan.may_edit(file):
            raise GitmemError(f"{path} was left alone: {why_not_editable(workspace, file)}")
        old = file.document.lines if file else ()
        is_new = not (plan.read(path) or b"").strip()
        gap = [""] if not old or old[-1].strip() else []
        plan.append(path, [*(["# Tasks", ""] if is_new else gap), *lines])
        written = _tasks_in(Document.parse(plan.read(path) or b"", path), path)
        if not written or written[-1].name.casefold() != name:
            raise GitmemError(
                f"{path} would not show this as a task; give it a name that is no field's, "
                "and close any code fence that is open above it"
            )
        plan.apply()
    return written[-1]


def _render(task: Workflow) -> list[str]:
    if not task.name.strip():
        raise GitmemError("the task has no name; give one in quotes")
    lines = [f"## {_plain(task.name)}"]
    if task.description.strip():
        lines += ["", f"**Description:** {_plain(task.description)}"]
    lists = {
        "Files": [f"- `{_plain(path)}`" for path in dict.fromkeys(task.files) if path.strip()],
        "Steps": [f"{number}. {_item(step)}" for number, step in enumerate(filter(str.strip, task.steps), 1)],
        "Gotchas": [f"- {_item(gotcha)}" for gotcha in filter(str.strip, task.gotchas)],
    }
    for label, items in lists.items():
        lines += ["", f"**{label}:**", "", *items] if items else []
    if task.example.strip():
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", task.example))])
        lines += ["", "**Example:**", "", fence, *re.split(r"\r\n|\r|\n", task.example.strip("\r\n")), fence]
    text = "\n".join(lines)
    if len(lines) == 1:
        raise GitmemError("the task has only a name; give it a --description, a --step or a --file")
    if re.search("[\0\ud800-\udfff]", text):
        raise GitmemError("the task is not UTF-8 text; convert it and retry")
    if len(text.encode()) > TEXT_LIMIT:
        raise GitmemError("the task is over 64 KB; shorten it")
    if what := secret_in(text):
        raise GitmemError(f"the task holds {what}, so it was not kept; say where the secret is instead")
    return lines


def _plain(text: str) -> str:
    return " ".join(text.split())


def _item(text: str) -> str:
    """A list item's text, which can open no heading or fence."""
    return re.sub(r"^(?=#|```|~~~)", r"\\", _plain(text))
