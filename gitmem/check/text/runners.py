"""Which script, target or task a command line asks for, and where."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from gitmem.check.text.inline import Span
from gitmem.check.text.shell import Invocation, joined


@dataclass(frozen=True)
class Runner:
    tasks: str  # the manifests' name for what it runs
    verbs: str = ""  # what may stand before the task's name
    builtins: str | None = None  # with no verb, anything but these is a task; None if a verb is needed
    folders: str = ""  # options that name a folder
    packages: str = ""  # options that name a workspace package
    values: str = ""  # other options that take a value
    named_by: str = ""  # options that name the task
    many: bool = False


_PACKAGE_VERBS = (
    "install i add remove rm uninstall update up upgrade link unlink publish pack init create exec dlx x why list ls"
    " outdated audit config info cache run login version patch"
)
RUNNERS = {
    "npm": Runner("npm", "run run-script", None, "--prefix -C", "-w --workspace"),
    "pnpm": Runner(
        "npm", "run", f"{_PACKAGE_VERBS} store prune rebuild deploy env setup", "-C --dir", "--filter -F"
    ),
    "yarn": Runner("npm", "run", f"{_PACKAGE_VERBS} workspaces set global", "--cwd", "workspace"),
    "bun": Runner("npm", "run", f"{_PACKAGE_VERBS} test build pm repl", "--cwd", "--filter -F"),
    "turbo": Runner("npm", "run", None, "--cwd", "--filter -F", many=True),
    "deno": Runner("deno", "task", None, "--cwd", "--filter", "-c --config"),
    "make": Runner("make", "", "", "-C --directory", values="-f --file -I -o -W", many=True),
    "just": Runner("just", "", "", "-d --working-directory", values="-f --justfile --set"),
    "task": Runner("task", "", "", "-d --dir", values="-t --taskfile"),
    "mise": Runner(
        "mise", "run r", f"{_PACKAGE_VERBS} use trust tasks watch doctor activate env set fmt", "-C --cd"
    ),
    "composer": Runner(
        "composer", "run run-script", f"{_PACKAGE_VERBS} require show validate", "-d --working-dir"
    ),
    "poe": Runner("poe", "", "", "-C --directory"),
    "rake": Runner("rake", "", "", "-C"),
    "tox": Runner("tox", named_by="-e"),
    "nox": Runner("nox", named_by="-s -e --session --sessions"),
    "cmake": Runner("cmake", named_by="--target -t"),
}
_NPM_SHORTCUTS = frozenset({"test", "start", "stop", "restart"})
_EVERY_PACKAGE = frozenset({"-r", "--recursive", "--workspaces", "-ws", "foreach"})
_NAME = re.compile(r"[A-Za-z_][\w:./@-]*(?<![:.])")
EVERYWHERE, ROOT = "*", "/"


@dataclass(frozen=True)
class Request:
    runner: str
    name: Span
    folder: str
    package: str = ""  # a workspace package, EVERYWHERE or ROOT


def requests(run: Invocation) -> Iterator[Request]:
    words = list(run.words)
    if words[0].text.startswith("python") and [word.text for word in words[1:2]] == ["-m"] and words[2:]:
        words = words[2:]
    program = words[0].text
    runner = RUNNERS.get(program)
    if runner is None:
        if _NAME.fullmatch(program) and "/" not in program and (run.wrapped or words[1:]):
            yield Request("bin", words[0], run.folder)
        return
    folder, package, names = run.folder, EVERYWHERE if program == "turbo" else "", []
    verb = False
    rest = iter(words[1:])
    for word in rest:
        option, equals, _ = word.text.partition("=")
        if option == "--":
            break
        if option in f"{runner.folders} {runner.packages} {runner.values} {runner.named_by}".split():
            skip = len(option) + 1
            value = Span(word.column + skip, word.text[skip:]) if equals else next(rest, Span(0, ""))
            if option in runner.folders.split():
                folder = joined(folder, value.text)
            elif option in runner.packages.split():
                package = value.text
            elif option in runner.named_by.split():
                names += [
                    Span(value.column + each.start(), each[0]) for each in re.finditer(r"[^,]+", value.text)
                ]
        elif option in _EVERY_PACKAGE or (program, option) == ("pnpm", "-w"):
            package = ROOT if option == "-w" else package or EVERYWHERE
        elif (
            option.startswith("-")
            or equals
            or option.isdigit()
            or runner.named_by
            or (names and not runner.many)
        ):
            continue
        elif not verb and option in runner.verbs.split():
            verb = True
        elif verb or _is_task(program, runner, option):
            names.append(word)
        else:
            if (program, option) == ("npm", "ci"):
                yield Request("lockfile", Span(words[0].column, "npm ci"), folder)
            return
    yield from (Request(runner.tasks, name, folder, package) for name in names if _NAME.fullmatch(name.text))


def _is_task(program: str, runner: Runner, word: str) -> bool:
    if runner.builtins is None:
        return program == "npm" and word in _NPM_SHORTCUTS
    return word not in runner.builtins.split()
