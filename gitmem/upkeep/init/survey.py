"""What a repository proves about itself, as a few lines of markdown."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, combinations

from gitmem.facts import ecosystems
from gitmem.facts.ecosystems.declarations import Declared, Task
from gitmem.facts.files import is_test
from gitmem.facts.imports import imports
from gitmem.facts.significance import ASIDE, CI, LANGUAGES
from gitmem.facts.words import squashed
from gitmem.memory.names import classify
from gitmem.repo.commits import Commit
from gitmem.repo.snapshots import Snapshot

RUNNERS = {
    "make": "make",
    "just": "just",
    "task": "task",
    "mise": "mise run",
    "deno": "deno task",
    "composer": "composer run",
    "poe": "poe",
    "tox": "tox -e",
    "nox": "nox -s",
    "rake": "rake",
}
LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
#: What an agent needs first. Other tasks follow while there is room.
EVERYDAY = ("test", "lint", "check", "typecheck", "format", "fmt", "build", "dev", "start", "run", "setup")
#: Tools that need no task, each with the file that proves it.
BUILT_IN = {"go.mod": "go test ./...", "Cargo.toml": "cargo test", "Package.swift": "swift test"}
TOOLCHAINS = frozenset(
    "python node deno bun go rust ruby php java kotlin swift dotnet pnpm yarn gradle cmake".split()
)
TEST_TOOLS = "pytest vitest jest mocha @playwright/test cypress rspec minitest junit".split()
ENTRY_POINTS = re.compile(
    r"(?:(?:src|app|cmd/[^/]+)/)?(?:main\.(?:go|rs|py|ts|js|c|cpp)|index\.[jt]sx?|manage\.py)"
    r"|(?:src/)?[^/]+/__(?:main|init)__\.py|(?:src/)?lib\.rs|config/routes\.rb|routes/web\.php"
)
_PLAIN = re.compile(r"[\w@][\w@/.:+-]*|\.[\w/.-]+")
#: These languages name a package by its namespace, as in `Sidekiq::Job` or `import okhttp3.Call`.
_IMPORTS_BY_NAMESPACE = (".rb", ".php", ".java", ".kt", ".scala", ".cs", ".swift", ".ex", ".c", ".cc", ".cpp")
_TOOLING = re.compile(
    r"(?:^|/)(?:scripts?|tools|bench(?:es|marks?)?)/|\.config\.\w+$|(?:^|/)(?:\.[^/]*|build\.rs)$"
)
_MOST = 8
_LARGEST_COMMIT, _LEAST_TOGETHER = 12, 5


def stack(tree: Snapshot) -> Iterator[str]:
    code = Counter(LANGUAGES.get(posixpath.splitext(path)[1]) for path in _own(tree))
    del code[None]
    if languages := [str(name) for name, files in code.most_common(3) if files >= code.total() * 0.1]:
        yield f"Languages: {', '.join(languages)}"
    versions: dict[str, Declared] = {}
    for one in ecosystems.versions(tree):
        if one.role in ("pins", "requires") and one.name in TOOLCHAINS and _is_own(one.path):
            versions.setdefault(one.name, one)
    for one in versions.values():
        if re.fullmatch(r"[\w.,<>=^~|* ]*\d[\w.,<>=^~|* ]*", one.spec):
            yield f"{one.name} {one.spec}, in `{one.path}`"
    if main := _main_dependencies(tree):
        yield f"Main dependencies: {_spans(main)}"


def commands(tree: Snapshot) -> Iterator[str]:
    tasks = [task for task in ecosystems.tasks(tree) if _is_own(task.path) and command_line(task, tree)]
    tasks = [task for task in tasks if not task.folder] or [task for task in tasks if "/" not in task.folder]
    everyday = sorted((task for task in tasks if task.name in EVERYDAY), key=lambda t: EVERYDAY.index(t.name))
    lines = [command_line(task, tree) for task in everyday or tasks]
    # A package.json beside a Cargo.toml has a `test` of its own, which is not the project's.
    if not any(task.name == "test" and task.runner != "npm" for task in tasks):
        lines = [*(line for proof, line in BUILT_IN.items() if proof in tree.files), *_pytest(tree), *lines]
    yield from (f"`{line}`" for line in list(dict.fromkeys(lines))[:_MOST])


def _pytest(tree: Snapshot) -> Iterator[str]:
    if any(one.name == "pytest" and "/" not in one.path for one in ecosystems.dependencies(tree)):
        yield "uv run pytest" if "uv.lock" in tree.files else "pytest"


def command_line(task: Task, tree: Snapshot) -> str:
    """How to run it from the root. Empty if it is no command for people."""
    runner = RUNNERS.get(task.runner)
    if task.runner == "npm":
        near = (
            tool for lock, tool in LOCK_FILES.items() if {lock, f"{task.folder}/{lock}"} & tree.files.keys()
        )
        runner = f"{next(near, 'npm')} run"
    placeholder = "no test specified" in task.body  # what `npm init` writes
    if not runner or placeholder or task.name[:1] in "._" or not _PLAIN.fullmatch(task.name + task.folder):
        return ""
    return f"cd {task.folder} && {runner} {task.name}" if task.folder else f"{runner} {task.name}"


def checks(tree: Snapshot) -> Iterator[str]:
    declared = {one.name for one in ecosystems.dependencies(tree) if _is_own(one.path)}
    if tools := [tool for tool in TEST_TOOLS if tool in declared]:
        yield f"Test tools: {_spans(tools)}"
    homes = (re.match(r"(?:[^/]+/){0,2}?(?:tests?|spec|e2e|Tests)/", path) for path in tree.files)
    folders = Counter(home[0] for home in homes if home and not ASIDE.search(home[0]))
    if shown := _spans(name for name, files in folders.most_common(3) if files >= folders.total() * 0.2):
        yield f"Tests are in {shown}"
    workflows = [path for path in tree.files if CI.match(path) and not path.endswith(".md")]
    main = [path for path in workflows if re.search(r"(?i)/(ci|(\w+-)?tests?|build|lint|pr)\.\w+$", path)]
    if shown := _spans((main or workflows)[:3]):
        yield f"CI is set up in {shown}"


def entry_points(tree: Snapshot) -> Iterator[str]:
    programs = [task for task in ecosystems.tasks(tree) if task.runner == "bin" and _is_own(task.path)]
    for task in [task for task in programs if _PLAIN.fullmatch(task.name + task.path)][:3]:
        yield f"The program `{task.name}`, declared in `{task.path}`"
    files = [path for path in sources(tree) if ENTRY_POINTS.fullmatch(path) and _PLAIN.fullmatch(path)]
    yield from (f"`{path}`" for path in files[:3])


def companions(tree: Snapshot, commits: Iterable[Commit]) -> Iterator[str]:
    """Files that seldom change apart, leaving out the pairs that anyone would guess."""
    alone: Counter[str] = Counter()
    together: Counter[tuple[str, str]] = Counter()
    for commit in commits:
        paths = sorted(f.new for f in commit.files if f.new in tree.files and _is_telling(f.new))
        if len(commit.files) <= _LARGEST_COMMIT:
            alone.update(paths)
            together.update(combinations(paths, 2))
    said: set[str] = set()
    for (one, other), times in together.most_common():
        bound = times >= max(_LEAST_TOGETHER, 0.7 * max(alone[one], alone[other]))
        if bound and len(said) < _MOST and said.isdisjoint((one, other)):
            said.update((one, other))
            yield f"`{one}` and `{other}`"


def sources(tree: Snapshot) -> list[str]:
    """The product's source files, without those that build, check or release it."""
    code = (path for path in _own(tree) if posixpath.splitext(path)[1] in LANGUAGES)
    return [path for path in code if not (_TOOLING.search(path) or ecosystems.ecosystem_of(path))]


def _main_dependencies(tree: Snapshot) -> list[str]:
    """Those that the most of the product's source files use. A tool for development is used by none."""
    names = [
        one.name for one in ecosystems.dependencies(tree) if _is_own(one.path) and one.name not in TEST_TOOLS
    ]
    whole = {squashed(name): name for name in reversed(names)}
    by_last_part = {squashed(re.split(r"[/:]", name)[-1]): name for name in reversed(names)}
    uses: Counter[str] = Counter()
    paths = sources(tree)
    for path in paths[:: len(paths) // 1000 + 1]:
        text = tree.text(path)[:5000]
        modules = [one.parts for one in imports(path, text)]
        known, words = whole, ["".join(parts[:end]) for parts in modules for end in range(1, 6)]
        if path.endswith(_IMPORTS_BY_NAMESPACE):
            known, words = by_last_part, [*words, *chain(*modules), *re.findall(r"\b[A-Z]\w+(?=::|\.)", text)]
        uses.update(known[word] for word in sorted(known.keys() & map(squashed, words)))
    return [name for name, _ in uses.most_common(_MOST)]


def _own(tree: Snapshot) -> list[str]:
    return [path for path in tree.files if _is_own(path)]


def _is_own(path: str) -> bool:
    return not ASIDE.search(path) and not is_test(path)


def _is_telling(path: str) -> bool:
    guessed = (
        re.search(r"(?i)lock|\.sum$|\.md$|changelog|locales?/|i18n/", path)
        or ecosystems.ecosystem_of(path)
        or classify(path)
    )
    return _is_own(path) and not guessed and bool(_PLAIN.fullmatch(path))


def _spans(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names if _PLAIN.fullmatch(name))
