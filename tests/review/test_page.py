"""The HTML page, as Chromium shows it."""

import html
import json
import os
import re
import shutil

import pytest

from tests.rendered import HOSTILE
from tests.review.stories import FILES, MEMORY, PARALLEL, PARSED, UPLOAD

TOKEN = "ghp_" + "a1B2" * 9
KEY = "-----BEGIN RSA PRIVATE KEY-----\n" + "QUJD" * 16 + "\nc2hvcnQ=\n-----END RSA PRIVATE KEY-----\n"
ATTACK = f'{HOSTILE} </style></summary><script>document.title = "run"</script> " onclick="x &amp;'
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --allow-file-access-from-files --dump-dom""".split()
#: Opens the page in a frame, clicks the line to review, and writes down what a reader sees.
DRIVER = """<iframe src="page.html" width="1000" height="800"></iframe><pre id="seen"></pre><script>
onload = () => {
  const page = frames[0].document, line = page.querySelector(".line.review"), before = line.offsetHeight
  line.querySelector("summary").click()
  document.getElementById("seen").textContent = JSON.stringify({
    grew: line.offsetHeight > before, evidence: line.innerText, text: page.body.textContent, title: page.title,
    tags: [...new Set([...page.querySelectorAll("*")].map((each) => each.localName))],
    overflows: page.documentElement.scrollWidth > 1000,
  })
}</script>"""


@pytest.fixture
def project(repo):
    memory = f"{MEMORY}- Colours are in `src/colour.py`.\n- {ATTACK}{'x' * 300}\n- Token {TOKEN}\n\n{KEY}"
    repo.commit({**FILES, "AGENTS.md": memory, ".gitignore": "MEMORY.local.md\n"})
    repo.write({"src/uploader.py": None, "src/parser.py": f"{PARALLEL}# files parsed <img src=x>\n"})
    repo.write({"MEMORY.local.md": "Privately, files are parsed.\n", "CLAUDE.local.md": "Privately too.\n"})
    repo.gitmem("remember", "--local", "Privately kept in `src/uploader.py`.")
    return repo


def page(repo, *args):
    result = repo.gitmem("review", "--format", "html", *args)
    assert result.code == 0, result.err
    return result.out


@pytest.mark.parametrize("mode", [(), ("--staged",)])
def test_each_line_has_its_state(project, mode):
    project.git("add", "src")
    project.gitmem("verify", "AGENTS.md:10")

    states = {int(n): state for n, state in re.findall(r"<i>(\d+)</i><em>(.*?)</em>", page(project, *mode))}

    assert (states[PARSED], states[UPLOAD]) == ("to review", "stale")
    assert [states[line] for line in (1, 2, 10, 11, 12, 14)] == [
        "",
        "",
        "checked",
        "unguarded",
        "checked",
        "error",
    ]


def test_it_holds_no_personal_memory_no_secret_and_no_path_of_this_machine(project):
    text = page(project, "--limit", "50")

    assert "parsed sequentially" in text
    for private in ("Privately", ".local.md", TOKEN, "QUJD", "c2hvcnQ", str(project.root)):
        assert private not in text


def test_a_file_that_cannot_be_read_is_named_and_not_shown(repo):
    repo.commit({"AGENTS.md": f"Token {TOKEN}".encode("utf-16")})

    text = page(repo)

    assert "is not UTF-8" in text
    assert "ghp" not in text.replace("\\x00", "")


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
def test_in_a_browser_evidence_is_a_click_away_and_text_stays_text(project, tmp_path):
    (tmp_path / "page.html").write_text(page(project), "utf-8")
    (tmp_path / "driver.html").write_text(DRIVER)
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    profile = f"--user-data-dir={tmp_path / 'profile'}"

    out = project.spawn("chromium", *FLAGS, *as_root, profile, (tmp_path / "driver.html").as_uri()).out

    seen = json.loads(html.unescape(re.search(r'id="seen">(.*?)</pre>', out)[1]))
    assert (seen["grew"], seen["overflows"], seen["title"]) == (True, False, "The memory of project")
    assert "with Pool() as pool:" in seen["evidence"]
    assert ATTACK.replace("\x1b", "\\x1b") in seen["text"]
    assert {"script", "img", "a", "link"}.isdisjoint(seen["tags"])


@pytest.mark.parametrize("shared", ["html", "markdown"])
@pytest.mark.parametrize("mode", [(), ("--staged",)])
def test_a_local_file_that_git_does_not_ignore_is_never_quoted(repo, shared, mode):
    rule = "- Nightly backups of the orders database run {} times.\n"
    repo.commit({"CLAUDE.local.md": "- Privately, see `src/old.py`.\n", "src/old.py": "AGE = 1\n"})
    mine = repo.read("CLAUDE.local.md") + rule.format(7)
    repo.stage({"CLAUDE.local.md": mine, "MEMORY.md": rule.format(9), "src/old.py": None})

    out = repo.gitmem("review", "--format", shared, *mode).out

    assert "CLAUDE.local.md:2: suspect" in repo.gitmem("review", *mode).out
    assert not any(private in out for private in ("7 times", "Privately", ".local.md"))


@pytest.mark.parametrize("ignored", [True, False])
def test_an_untracked_file_that_only_personal_memory_reaches_is_personal(repo, ignored):
    team = {"AGENTS.md": MEMORY + "\n@docs/a.md\n", "docs/a.md": "@../ours.md\n"}
    repo.commit({**FILES, **team, ".gitignore": "*.local.md\n" * ignored})
    repo.write(
        {
            "CLAUDE.local.md": "@mine.md @ours.md\n",
            "mine.md": MEMORY.replace("- ", "- Privately: ") + "\n@deeper.md\n",
            "deeper.md": "Privately too.\n",
            "ours.md": "For everyone.\n",
        }
    )

    out = repo.gitmem("review", "--format", "html").out

    assert "It leaves out 1 file that git does not track." in out
    assert not any(private in out for private in ("For everyone", "Privately", "mine.md", "deeper.md"))
    assert "Privately too." in repo.gitmem("load").out
