"""The manual says what gitmem does today."""

import re
import sys

import pytest
import yaml

from tests.built import PROJECT

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


def readme_blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES[0].read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize(
    ("script", "page"),
    [("reference.py", "commands.md"), ("rule_table.py", "rules.md"), ("picture.py", "blocked-commit.svg")],
)
def test_generated_pages_are_current(repo, script, page):
    made = repo.spawn(sys.executable, "-X", "utf8", PROJECT / "scripts" / script)

    assert made.out == (PROJECT / "docs" / page).read_text("utf-8"), f"run scripts/docs\n{made.err}"


def test_the_readmes_commands_run(repo):
    repo.commit({"README.md": "A shop.\n"})
    blocks = [block for block in readme_blocks("sh") if block.startswith("gitmem ")]

    done = repo.spawn("sh", "-ec", "".join(blocks))

    assert (done.code, "the fixtures need the tables" in done.out) == (0, True), done.err
    assert "gitmem" in repo.read(".git/hooks/pre-commit")


def test_the_manuals_hook_is_on_offer():
    offered = [each["id"] for each in yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())]
    named = re.findall(r"id: (gitmem-[\w-]+)", (PROJECT / "docs/hooks.md").read_text("utf-8"))

    assert named and set(named) <= set(offered)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    broken = []
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8")) if anchor and target.exists() else []
        slugs = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
        if not target.exists() or (anchor and anchor not in slugs):
            broken.append(f"{name}#{anchor}")

    assert broken == []


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("gitmem rem", "remember remind"),
        ("gitmem check --st", "--staged"),
        ("gitmem check --format s", "sarif"),
    ],
)
def test_bash_completes_commands_flags_and_choices(repo, typed, offered):
    script = f"""
        eval "$(_GITMEM_COMPLETE=bash_source gitmem)"
        COMP_WORDS=({typed}); COMP_CWORD={len(typed.split()) - 1}
        _gitmem_completion gitmem; echo "${{COMPREPLY[@]}}"
    """

    assert repo.spawn("bash", "-c", script).out.strip() == offered
