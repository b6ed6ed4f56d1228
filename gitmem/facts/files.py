"""Which files can prove that a name exists. Docs, changelogs, lock files and data cannot."""

from functools import lru_cache
from typing import NamedTuple

from gitmem.base.patterns import lazy


class Language(NamedTuple):
    name: str
    endings: str
    grammar: str  # `tree_sitter_PACKAGE.FUNCTION`, without its first two words. Its query is `PACKAGE.scm`.
    long_string: bytes = b""  # what opens and closes a string of several lines


#: The languages that are parsed. A row here outranks one in `LEXERS`.
LANGUAGES = (
    Language("Python", "py pyi", "python.language", b'"""'),
    Language("TypeScript", "ts mts cts", "typescript.language_typescript", b"`"),
    Language("TypeScript", "tsx", "typescript.language_tsx", b"`"),
    Language("JavaScript", "js jsx mjs cjs", "typescript.language_tsx", b"`"),
    Language("Go", "go", "go.language", b"`"),
    Language("Rust", "rs", "rust.language"),
    Language("Ruby", "rb rake gemspec", "ruby.language"),
    Language("PHP", "php", "php.language_php"),
    Language("Java", "java", "java.language", b'"""'),
    Language("Kotlin", "kt kts", "kotlin.language", b'"""'),
    Language("C#", "cs", "c_sharp.language", b'"""'),
    Language("Swift", "swift", "swift.language", b'"""'),
    Language("Elixir", "ex exs", "elixir.language", b'"""'),
    Language("Dart", "dart", "dart.language", b"'''"),
    Language("C", "c h", "cpp.language"),
    Language("C++", "cc cpp cxx hh hpp hxx cu cuh ino", "cpp.language"),
)
GRAMMARS = {each: language for language in LANGUAGES for each in language.endings.split()}
#: Other code, with the lexer that tells its comments.
LEXERS = {
    **dict.fromkeys(["sh", "bash", "zsh", "fish", "bats", "envrc", "nu"], "bash"),
    **dict.fromkeys(["html", "htm", "vue", "svelte", "astro", "hbs", "ejs", "cshtml", "razor"], "html"),
    **dict.fromkeys(["jinja", "j2", "twig", "liquid", "tmpl", "tpl", "templ", "heex"], "html"),
    **dict.fromkeys(["css", "scss", "less", "sass"], "scss"),
    **dict.fromkeys(["m", "mm"], "objective-c"),
    **dict.fromkeys(["groovy", "gradle"], "groovy"),
    **dict.fromkeys(["clj", "cljs", "cljc"], "clojure"),
    **dict.fromkeys(["ps1", "psm1"], "powershell"),
    **dict.fromkeys(["pl", "pm"], "perl"),
    **dict.fromkeys(["proto", "prisma", "pkl", "gleam", "wgsl", "glsl", "v"], "protobuf"),
    **{name: name for name in ["scala", "lua", "zig", "sql", "nix", "r", "nim", "elm", "graphql", "cmake"]},
    "erb": "rhtml",
    "hs": "haskell",
    "erl": "erlang",
    "ml": "ocaml",
    "fs": "fsharp",
    "jl": "julia",
    "sol": "solidity",
    "gd": "gdscript",
    "el": "emacs-lisp",
    "vim": "vim",
    "bat": "batch",
    "cr": "crystal",
}
#: Config, by ending or by name, likewise.
CONFIGS = {
    **dict.fromkeys(["yml", "yaml"], "yaml"),
    **dict.fromkeys(["json", "jsonc", "json5"], "json"),
    **dict.fromkeys(["xml", "plist", "csproj", "props", "targets", "xaml", "entitlements"], "xml"),
    **dict.fromkeys(["ini", "cfg", "conf", "properties", "service", "editorconfig", "npmrc", "env"], "bash"),
    **dict.fromkeys(["makefile", "gnumakefile", "mk", "justfile", "just", "dockerfile", "procfile"], "bash"),
    **dict.fromkeys(["containerfile", "gemfile", "rakefile", "fastfile", "bzl", "bazel", "tfvars"], "bash"),
    **dict.fromkeys(["prettierrc", "eslintrc", "babelrc"], "json"),
    "toml": "toml",
    "tf": "terraform",
    "hcl": "terraform",
    "xcconfig": "protobuf",
}
DATA_FOLDERS = frozenset(
    "node_modules vendor third_party dist __snapshots__ testdata cassettes locales .yarn"
    " .next .nuxt .output .svelte-kit .venv site-packages".split()
)
DATA_ENDINGS = tuple(".min.js .min.css -lock.json -lock.yaml .lock.json .lock.yml shrinkwrap.json".split())
TEST_FOLDERS = frozenset(
    {"test", "tests", "__tests__", "spec", "specs", "e2e", "fixtures", "__mocks__", "mocks", "testing"}
)
#: Folders whose content shows how the project is used, and is not the project.
SAMPLE_FOLDERS = frozenset(
    "example examples sample samples demo demos fixtures fixture __fixtures__ testdata templates"
    " template playground vendor node_modules third_party".split()
)
#: What lands in one of these was put away, and is no longer part of the project.
ATTIC_FOLDERS = frozenset("archive archived _archive .archive backup old deprecated attic trash".split())
_SHELVED = lazy(r"((scripts|docs|tools)/)?[._]?(archived?|attic|deprecated)/")
#: Spares git the scan of what is never code. The functions below have the last word.
SKIPPED_GLOBS = tuple(
    "*.md *.mdx *.jsonl *.lock *.svg *.csv *.snap *.map *.po *.png *.jpg *.gif *.webp *.pdf *.mp4"
    " *.min.js *.min.css *-lock.json *-lock.yaml".split()
)


@lru_cache(maxsize=4096)
def ending(path: str) -> str:
    """The file's type: its ending, or its name where that says more."""
    name = path.rpartition("/")[2].lower()
    if name == "cmakelists.txt":
        return "cmake"
    stem, dot, last = name.rpartition(".")
    if name.startswith((".env", ".dev.vars", "env.")) and last not in GRAMMARS:
        return "env"
    if name.startswith("dockerfile"):
        return "dockerfile"
    if last in ("example", "sample", "template", "dist", "in") and stem:
        return ending(stem)
    if (
        not dot
        and (last == "env" or last not in CONFIGS)
        and path.partition("/")[0] in ("bin", "script", "scripts", ".husky")
    ):
        return "sh"
    return last


def is_code(path: str) -> bool:
    kind = ending(path)
    return (kind in GRAMMARS or kind in LEXERS) and not _is_data(path)


def is_config(path: str) -> bool:
    return ending(path) in CONFIGS and not _is_data(path)


@lru_cache(maxsize=1 << 14)
def is_live(path: str) -> bool:
    """Whether it is code or config. A script that was put away is not, but `src/backup/` may well be."""
    return (is_code(path) or is_config(path)) and not is_shelved(path)


def is_shelved(path: str) -> bool:
    """Whether it is in an archive at the top of the repository."""
    return bool(_SHELVED.match(path))


def is_put_away(path: str) -> bool:
    return not ATTIC_FOLDERS.isdisjoint(path.lower().split("/")[:-1])


@lru_cache(maxsize=1 << 14)
def is_test(path: str) -> bool:
    *folders, name = path.split("/")
    if name.endswith((".go", ".rs", ".java", ".cs")):  # There, `spec/` holds a specification.
        folders = [folder for folder in folders if not folder.startswith("spec")]
    if any(
        f.lower() in TEST_FOLDERS or f.endswith(("Test", "Tests")) or f.startswith("test-") for f in folders
    ):
        return True
    stem = name.rpartition(".")[0]
    return stem.startswith(("test_", "conftest")) or stem.endswith(
        ("_test", ".test", ".spec", "_spec", "Test", "Tests")
    )


def is_sample(path: str, scope: str = "") -> bool:
    """Whether the path lies among examples or fixtures, as seen from `scope`."""
    below = path.removeprefix(f"{scope}/") if scope else path
    return any(part in SAMPLE_FOLDERS or part.startswith("example") for part in below.lower().split("/")[:-1])


def is_production(path: str, scope: str = "") -> bool:
    """Whether the path is neither a test nor a sample."""
    return not is_test(path) and not is_sample(path, scope)


def module_of(path: str) -> str:
    """The name that qualifies what the file defines: its own, or its folder's."""
    folder, _, name = path.rpartition("/")
    is_folders = name.endswith(".go") or name in ("__init__.py", "mod.rs")
    return folder.rpartition("/")[2] if is_folders else name.partition(".")[0]


def within(folder: str, path: str) -> bool:
    return not folder or path == folder or path.startswith(f"{folder}/")


def _is_data(path: str) -> bool:
    return path.endswith(DATA_ENDINGS) or not DATA_FOLDERS.isdisjoint(path.split("/")[:-1])
