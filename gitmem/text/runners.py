"""Which script, target or task a command line asks for, and where."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from gitmem.base.patterns import lazy
from gitmem.text.inline import Span
from gitmem.text.shell import Invocation, joined


@dataclass(frozen=True)
class Runner:
    tasks: str  # the manifests' name for what it runs
    verbs: str = ""  # what may stand before the task's name
    builtins: str | None = None  # with no verb, anything but these is a task; None if a verb is needed
    folders: str = ""  # options that name a folder
    packages: str = ""  # options that name a workspace package
    values: str = ""  # other options that take a value
    named_by: str = ""  # options that name the task
    files: str = ""  # options that name the manifest
    many: bool = False


_PACKAGE_VERBS = (
    "install i add remove rm uninstall update up upgrade link unlink publish pack init create exec dlx x why list ls"
    " outdated audit config info cache run login logout whoami version patch patch-commit dedupe import licenses"
    " bin help self-update search"
)
RUNNERS = {
    "npm": Runner("npm", "run run-script", None, "--prefix -C", "-w --workspace"),
    "pnpm": Runner(
        "npm",
        "run",
        f"{_PACKAGE_VERBS} store prune rebuild deploy env setup fetch root approve-builds",
        "-C --dir",
        "--filter -F",
        "--reporter --loglevel",
    ),
    "yarn": Runner(
        "npm",
        "run",
        f"{_PACKAGE_VERBS} workspaces set global upgrade-interactive plugin npm node constraints",
        "--cwd",
        "workspace",
    ),
    "bun": Runner("npm", "run", f"{_PACKAGE_VERBS} test build pm repl", "--cwd", "--filter -F"),
    "turbo": Runner("npm", "run", None, "--cwd", "--filter -F", many=True),
    "deno": Runner("deno", "task", None, "--cwd", "--filter", files="-c --config"),
    **dict.fromkeys(
        ["make", "gmake"],
        Runner("make", "", "", "-C --directory", values="-I -o -W", files="-f --file", many=True),
    ),
    "just": Runner("just", "", "", values="-d --working-directory --set", files="-f --justfile"),
    "task": Runner("task", "", "", "-d --dir", files="-t --taskfile", many=True),
    "mise": Runner(
        "mise",
        "run r",
        f"{_PACKAGE_VERBS} use trust tasks watch doctor activate env set fmt"
        " ls-remote current latest which where prune reshim settings generate plugins shell",
        "-C --cd",
    ),
    "composer": Runner(
        "composer",
        "run run-script",
        f"{_PACKAGE_VERBS} require show validate dump-autoload dumpautoload create-project"
        " global diagnose bump clear-cache depends status",
        "-d --working-dir",
    ),
    "poe": Runner("poe", "", "", "-C --directory"),
    "rake": Runner("rake", "", "", "-C"),
    "tox": Runner("tox", named_by="-e", files="-c --conf"),
    "nox": Runner("nox", named_by="-s -e --session --sessions", files="-f --noxfile", many=True),
    "cmake": Runner("cmake", named_by="--target -t"),
}
#: What may stand before a runner that is itself a package.
_LAUNCHERS = {
    **dict.fromkeys(["tox", "nox", "poe"], ("uvx", "pipx run", "poetry", "python -m", "python3 -m")),
    "turbo": ("npx", "bunx", "pnpm", "pnpm exec", "yarn"),
}
_NPM_SHORTCUTS = frozenset({"test", "start", "stop", "restart"})
_EVERY_PACKAGE = frozenset({"-r", "--recursive", "--workspaces", "-ws", "foreach"})
_NAME = lazy(r"[A-Za-z_][\w:./@-]*(?<![:.])")
_TAKE_FEATURES = frozenset({"cargo", "cross", "maturin", "wasm-pack", "--features"})
_PICK_A_PACKAGE = {"cargo": "-p --package", "uv": "--package"}
_MODULE_DEPTH = 2
EVERYWHERE, ROOT = "*", "/"


@dataclass(frozen=True)
class RunnerCall:
    runner: str
    name: Span
    folder: str
    package: str = ""  # a workspace package, EVERYWHERE or ROOT
    shorthand: str = ""  # the program, where the line leaves out its `run`

    @property
    def task(self) -> str:
        """The name as manifests have it: `just db migrate` asks for `db::migrate`."""
        return "::".join(self.name.text.split())


def requests(run: Invocation) -> Iterator[RunnerCall]:
    words = _without_launcher(run.words)
    program = words[0].text
    if program == "node" and words[2:] and words[1].text == "--run":
        yield RunnerCall("npm", words[2], run.folder)
        return
    runner = RUNNERS.get(program)
    if runner is None:
        if _NAME.fullmatch(program) and "/" not in program and (run.wrapper or words[1:]):
            yield RunnerCall("bin", words[0], run.folder)
        return
    folder, package, names = run.folder, EVERYWHERE if program == "turbo" else "", []
    verb = False
    valued = f"{runner.folders} {runner.packages} {runner.values} {runner.named_by} {runner.files}".split()
    rest = iter(words[1:])
    for word in rest:
        option, equals, _ = word.text.partition("=")
        if option == "--":
            break
        if option == "--if-present":
            return
        skip = len(option) + 1
        if option[2:] and option[:2] in valued and option not in _EVERY_PACKAGE:  # -Cdocs
            option, equals, skip = option[:2], "=", 2
        if option in valued:
            value = Span(word.column + skip, word.text[skip:]) if equals else next(rest, Span(0, ""))
            if option in runner.folders.split():
                folder = joined(folder, value.text)
            elif option in runner.files.split():
                folder = joined(folder, posixpath.dirname(value.text))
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
            or (runner.named_by and not names)
            or (names and not runner.many)
        ):
            continue
        elif not verb and option in runner.verbs.split():
            verb = True
        elif program == "just" and "/" in option:  # just docs/build
            above, _, recipe = option.rpartition("/")
            folder = joined(folder, above)
            names.append(Span(word.end - len(recipe), recipe))
        elif verb or names or _is_task(program, runner, option):
            names.append(word)
        else:
            return
    shorthand = program if runner.verbs and not verb else ""
    for name in names:
        if _NAME.fullmatch(name.text):
            yield RunnerCall(runner.tasks, name, folder, package, shorthand)


def module_recipes(run: Invocation) -> Iterator[RunnerCall]:
    """Readings of `just db migrate` as a module's recipe. Each may as well be a recipe and its arguments."""
    for request in requests(run):
        name = request.name
        later = [word for word in run.words if word.column > name.column] if request.runner == "just" else []
        for word in later[:_MODULE_DEPTH]:
            if not _NAME.fullmatch(word.text):
                break
            name = Span(name.column, name.text.ljust(word.column - name.column) + word.text)
            yield RunnerCall("just", name, request.folder)


def features(run: Invocation) -> Iterator[RunnerCall]:
    """The Cargo features that a command turns on. `cargo add` and `install` name another crate's."""
    texts = [word.text for word in run.words]
    if texts[0].partition("=")[0] not in _TAKE_FEATURES or "add" in texts[:3]:
        return
    if "install" in texts[:3] and not any(text.startswith("--path") for text in texts):
        return
    words = run.words[: texts.index("--")] if "--" in texts else run.words
    values: dict[str, list[Span]] = {}
    for word, following in zip(words, [*words[1:], Span(0, "")], strict=True):
        option, equals, value = word.text.partition("=")
        given = Span(word.end - len(value), value) if equals else following
        values.setdefault({"-F": "--features", "-p": "--package"}.get(option, option), []).append(given)
    packages = values.get("--package", [])
    for listed in values.get("--features", []):
        for each in re.finditer(r"""(?<![^\s,"'])(?:([\w-]+)/)?(\w[\w+-]*)(?![^\s,"'])""", listed.text):
            package = each[1] or (packages[0].text if len(packages) == 1 else EVERYWHERE)
            yield RunnerCall("feature", Span(listed.column + each.start(2), each[2]), run.folder, package)


def workspace_packages(run: Invocation) -> Iterator[RunnerCall]:
    """The packages of this workspace that a command picks by name: `cargo test -p core`, `pnpm --filter web dev`."""
    words = [*run.wrapper, *_without_launcher(run.words)]
    runner = RUNNERS.get(words[0].text)
    options = (runner.packages if runner else _PICK_A_PACKAGE.get(words[0].text, "")).split()
    for word, following in pairwise([*words, Span(0, "")]):
        option, equals, value = word.text.partition("=")
        if option == "--":
            return
        name = Span(word.end - len(value), value) if equals else following
        if option in options and re.fullmatch(r"(@[\w.-]+/)?\w[\w-]*", name.text):
            yield RunnerCall("package", name, run.folder)


def extras(run: Invocation) -> Iterator[RunnerCall]:
    """The Python extras of this project that a command installs: `pip install ".[dev]"`, `uv sync --extra dev`."""
    texts = [word.text for word in run.words]
    for before, word in pairwise(run.words):
        own = re.fullmatch(r"\.\[([\w,-]+)\]", word.text) if "install" in texts else None
        for each in re.compile(r"[\w-]+").finditer(word.text) if own else ():
            yield RunnerCall("extra", Span(word.column + each.start(), each[0]), run.folder)
        if texts[:2] == ["uv", "sync"] and before.text == "--extra" and "--package" not in texts:
            yield RunnerCall("extra", word, run.folder)


def spelled(task: str, shorthand: str) -> str | None:
    """What to type for a task in the place of another's name: `npm test` becomes `npm run unit`."""
    if not _NAME.fullmatch(task):
        return None
    return f"run {task}" if shorthand and not _is_task(shorthand, RUNNERS[shorthand], task) else task


def _without_launcher(words: Sequence[Span]) -> Sequence[Span]:
    for at, word in enumerate(words[:3]):
        if " ".join(each.text for each in words[:at]) in _LAUNCHERS.get(word.text, ()):
            return words[at:]
    return words


def _is_task(program: str, runner: Runner, word: str) -> bool:
    if runner.builtins is None:
        return program == "npm" and word in _NPM_SHORTCUTS
    return word not in runner.builtins.split()
