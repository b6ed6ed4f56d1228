"""Each command that a report advises is run in the state that printed it."""

import re

import pytest

from tests.check.stories import CODE, LINE, MOVE

BEFORE = {
    "package.json": '{"scripts": {"build": "tsc"}}\n',
    "AGENTS.md": "Build with `npm run build`.\n",
    "src/a.ts": "",
}
RENAMED = {"package.json": '{"scripts": {"compile": "tsc"}}\n'}


def follow(repo, text, start, cwd=""):
    [command] = set(re.findall(f"`({start}[^`]*)`", text))
    return repo.spawn("sh", "-c", command, cwd=cwd)


@pytest.mark.parametrize("how", [["-a"], [":/package.json", ":/AGENTS.md"], ["-i", ":/package.json"], []])
def test_the_advice_of_a_blocked_commit_gets_it_through(repo, how):
    repo.commit(BEFORE)
    repo.gitmem("install", "git")
    (repo.write if how else repo.stage)(RENAMED)
    commit = ("git", "commit", "-m", "Rename", *how)

    blocked = repo.spawn(*commit, cwd="src")
    fixed = follow(repo, blocked.err, "gitmem check", cwd="src")
    added = follow(repo, fixed.out, "git add", cwd="src")

    assert (blocked.code, added.code, repo.spawn(*commit, cwd="src").code) == (1, 0, 0)
    assert repo.git("show", "HEAD:AGENTS.md") == "Build with `npm run compile`."


@pytest.mark.parametrize("mode", [[], ["--base", "HEAD~"]])
@pytest.mark.parametrize("form", ["text", "markdown"])
def test_the_advice_on_committed_rot_fixes_it(repo, mode, form):
    repo.commit({"src/auth.py": CODE, "-odd name/AGENTS.md": LINE})
    repo.commit(MOVE)

    said = repo.gitmem("check", *mode, "--format", form).out.replace("```sh\n", "`")
    follow(repo, follow(repo, said, "gitmem check").out, "git add")

    assert "src/tokens.py" in repo.git("show", ":-odd name/AGENTS.md")


def test_the_advice_on_a_watch_clears_it(repo):
    repo.write({"src/auth.py": CODE})
    made = f".gitmem/{repo.remember('The gateway retries.', '--watch', 'src/auth.py')}.md"
    repo.write({".gitmem/a/auth.md": repo.read(made), ".gitmem/b/auth.md": "A namesake.\n", made: None})
    repo.commit()
    repo.stage(MOVE)
    follow(repo, repo.gitmem("check", "--staged").out, "gitmem check")
    repo.commit()
    repo.stage({"src/tokens.py": CODE + "limit = 1\n"})

    verified = follow(repo, repo.gitmem("check", "--staged").out, "gitmem verify")

    assert (verified.code, repo.check()) == (0, [])
