"""Whatever a memory file holds, and however it was saved."""

import tempfile
import unicodedata
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from gitmem.check.extraction import extract
from gitmem.memory.document import split_lines
from gitmem.memory.files import MemoryFile
from tests.check.stories import CODE, MOVE

CLEAN = """---
globs: "src/*.py"
---
# Notes

## Layout

- Tokens are checked in "src/auth.py".
  - The menu is `docs/café.md`.
- Don't import `src/old.py`.
- Run `make lint` on Node 20.

## Recent changes

- Tidied `src/old.py`.

## 2024-03-01

- Faster `src/old.py`.
"""
VARIANTS = {
    "BOM": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace("  - ", "\t- ").replace("\n- ", "\n-\t").replace("make lint", "make\tlint"),
    "letter case": CLEAN.replace("Recent changes", "RECENT CHANGES")
    .replace("Node", "node")
    .replace("globs", "Globs"),
    "stars": CLEAN.replace("- ", "* "),
    "numbers": CLEAN.replace("  - ", "   1) ").replace("- ", "1. "),
    "setext": CLEAN.replace("## Recent changes\n", "Recent changes\n---").replace("# Notes\n", "Notes\n==="),
    "smart quotes": CLEAN.replace('"src', "“src").replace('py"', "py”").replace("'", "’"),
    "decomposed": unicodedata.normalize("NFD", CLEAN),
    "unquoted glob": CLEAN.replace('"src/*.py"', "src/*.py"),
    "trailing spaces": CLEAN.replace("\n", "  \n"),
    "no-break spaces": CLEAN.replace("Node 20", "Node\xa020").replace("Recent c", "Recent\xa0c"),
    **{date: CLEAN.replace("2024-03-01", date) for date in ("1 March 2024", "Mar 1st, 2024", "01.03.2024")},
}


def test_every_way_of_saving_a_file_gives_the_same_findings(repo):
    paths = {name: f".cursor/rules/{index}.mdc" for index, name in enumerate(VARIANTS)}
    code = {"src/auth.py": CODE, "src/old.py": "1\n", "docs/café.md": "2\n", "Makefile": "lint:\n\truff\n"}
    repo.commit({**code, ".nvmrc": "20\n", **{paths[name]: text for name, text in VARIANTS.items()}})
    repo.stage({**dict.fromkeys(code), ".nvmrc": "22\n"})

    findings = repo.check("--staged")

    found = {name: [(f.line, f.kind) for f in findings if f.file == path] for name, path in paths.items()}
    expected = [(2, "path"), (8, "path"), (9, "path"), (11, "command"), (11, "version")]
    assert found == dict.fromkeys(VARIANTS, expected)


PIECES = [
    *(
        "\n",
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        " ",
        " ",
        "\t",
        "    ",
        "\x0c",
        "\u2028",
        "\x85",
        "İ",
        "ß",
        "令",
        "😀",
    ),
    *(
        "`",
        "`",
        "``",
        "```",
        "```sh\n",
        "~~~",
        "# ",
        "- ",
        "1. ",
        "> ",
        "|",
        "|---|\n",
        "---\n",
        "===",
        "**",
        "_",
    ),
    *(
        "[",
        "](",
        ")",
        "(",
        "{",
        "}",
        "<",
        ">",
        '"',
        "'",
        "\\",
        "/",
        "*",
        "@",
        "#",
        ":",
        "=",
        ",",
        ".",
        "..",
        "$",
    ),
    *(
        "<!--",
        "-->",
        "<!-- gitmem:ignore -->",
        "├── ",
        "│   ",
        "globs: ",
        "&&",
        ";",
        "-C ",
        "--filter=",
        "-e",
    ),
    *("src/auth.py", "`src/auth.py`", "src/", "cd ", "make ", "npm run ", "tox ", "just ", "uv run ", "lint"),
    *(
        "load_user",
        "`f(a, b)`",
        "A::B",
        "QUEUE_URL",
        "--dry-run",
        "Node 20",
        "`limit` is 30",
        "never ",
        "e.g. ",
    ),
]
texts = st.lists(st.sampled_from(PIECES), min_size=10, max_size=60).map("".join)


@settings(max_examples=300)
@given(texts | st.text(max_size=100))
def test_each_claim_is_where_it_says_it_is(text):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "AGENTS.md").write_bytes(text.encode())
        claims, faults, *_ = extract(MemoryFile("AGENTS.md", "instructions", Path(folder) / "AGENTS.md"))

    lines = split_lines(text.removeprefix("\ufeff"))
    assert all(1 <= fault.line <= len(lines) for fault in faults)
    for claim in claims:
        assert claim.token
        assert lines[claim.line - 1][claim.column :].startswith(claim.token)


def test_a_fix_touches_only_its_token(repo):
    samples = []
    settings(max_examples=60)(given(texts)(lambda text: samples.append(text)))()
    files = {
        f".claude/rules/{index}.md": f"See `src/auth.py`.\n\n{text}" for index, text in enumerate(samples)
    }
    repo.commit({**files, "src/auth.py": CODE, "src/app.py": "pass\n"})
    repo.stage(MOVE)

    repo.check("--staged", "--fix")
    repo.check()

    for path, text in files.items():
        assert repo.read(path).startswith("See `src/tokens.py`.")
        assert repo.read(path).replace("tokens.py", "auth.py") == text
