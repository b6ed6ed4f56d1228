"""The commands that CI runs on a change, as its files spell them."""

import re
from collections.abc import Iterator

import yaml

from gitmem.base.formats import items, string, strings, table
from gitmem.check.quoting import quotable
from gitmem.memory.untrusted import one_line
from gitmem.repo.snapshots import Snapshot

_FILES = re.compile(r"\.github/workflows/[^/]+\.ya?ml|\.gitlab-ci\.yml|\.circleci/config\.yml")
_CHECKS = re.compile(r"(?:test|lint|check|fmt|format|tox|vet|clippy)\b")
#: Of these workflows, only the checks count.
_SHIPPING = re.compile(r"(?i)release|publish|deploy|docker|pages")
_PRE_COMMIT = ".pre-commit-config.yaml"
#: Shell that only prepares or reports.
_PLUMBING = re.compile(
    r"(?:echo|printf|cd|ls|cat|cp|mv|rm|mkdir|chmod|export|set|source|sudo|apt|apt-get|brew|curl|wget|git|gh|tar"
    r"|if|then|else|elif|fi|for|while|do|done|case|esac|exit|sleep|sed|grep|jq|test|touch|command|EOF)(?![\w-])|\w+=\S*$|\w+=[\"$]|[^\w.]|\w+\(\)"
)
#: A longer script is a program of its own, whose lines mean little alone.
_SCRIPT_LINES = 4
_MOST, _LINE_LIMIT = 12, 160


class _Loader(yaml.BaseLoader):
    """Every scalar stays a string, and GitLab's `!reference [job, key]` becomes a tuple."""


def _reference(loader: _Loader, node: yaml.Node) -> tuple[object, ...]:
    return tuple(loader.construct_sequence(node)) if isinstance(node, yaml.SequenceNode) else ()


_Loader.add_constructor("!reference", _reference)


def ci_commands(tree: Snapshot) -> Iterator[str]:
    found: dict[str, str] = {}
    for path in filter(_FILES.fullmatch, tree.files):
        for script in _scripts(_read(tree, path)):
            lines = [" ".join(line.split()) for line in script.replace("\\\n", " ").strip().split("\n")]
            for line in lines if len(lines) <= _SCRIPT_LINES else ():
                is_wanted = _CHECKS.search(line) or not _SHIPPING.search(path)
                if line and is_wanted and not _PLUMBING.match(line):
                    found.setdefault(line, path)
    checks_first = sorted(found, key=lambda line: not _CHECKS.search(line))
    for line in checks_first[:_MOST]:
        yield f"{one_line(quotable(found[line], [line])[0], _LINE_LIMIT)}  ({one_line(found[line], _LINE_LIMIT)})"
    repos = items(_read(tree, _PRE_COMMIT), "repos")
    if hooks := [string(hook, "id") for repo in repos for hook in items(repo, "hooks")]:
        yield f"the hooks {one_line(', '.join(hooks), 2 * _LINE_LIMIT)}  ({_PRE_COMMIT})"


def _read(tree: Snapshot, path: str) -> object:
    try:
        return yaml.load(tree.text(path), _Loader)
    except (yaml.YAMLError, ValueError, RecursionError):
        return None


def _scripts(data: object) -> Iterator[str]:
    events = {*table(data, "on"), *strings(data, "on")}
    on_a_change = events & {"pull_request", "merge_group", "workflow_call"} or (
        "push" in events and set(table(data, "on", "push")) != {"tags"}
    )
    if events and not on_a_change:  # a release, or a nightly job
        return
    # GitHub and CircleCI have their jobs under `jobs`, and GitLab has them at the top.
    for job in (table(data, "jobs") or table(data)).values():
        yield from _flattened(table(job).get("script"), data)
        for step in items(job, "steps"):
            yield string(step, "run") or string(step, "run", "command")


def _flattened(script: object, data: object) -> Iterator[str]:
    """Its commands, through nested lists and references. Each list is read once, as they may form a circle."""
    waiting, seen = [script], set()
    while waiting:
        item = waiting.pop()
        if isinstance(item, str):
            yield item
        elif isinstance(item, list | tuple) and id(item) not in seen:
            seen.add(id(item))
            is_reference = isinstance(item, tuple)
            waiting += reversed(items(data, *strings(list(item))) if is_reference else item)
