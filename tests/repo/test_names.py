"""Paths that git would quote, expand or take for options, in any locale, and a very large commit."""

import json

import pytest

from tests import shop

ODD = ["-my [docs]", ':(top) "café" \\', "caf\udce9", "two\nlines\t"]
C_LOCALE = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def write_or_skip(repo, files):
    try:
        repo.write(files)
    except (OSError, UnicodeError):
        pytest.skip("this file system refuses the name")


@pytest.mark.parametrize("folder", ODD)
def test_memory_and_code_in_a_folder_with_an_odd_name(repo, folder):
    memory, entry = f"{folder}/AGENTS.md", f".gitmem/{folder}/retries.md"
    write_or_skip(
        repo,
        {
            memory: "Cards are charged by `charge_card()`.\n\nTokens are checked by `verify_token()`.\n",
            entry: "Deployed the gateway yesterday.\n",
            f"{folder}/cards.py": shop.BILLING,
            "auth.py": shop.AUTH,
            "AGENTS.md": "Be brief.\n",
        },
    )
    repo.commit()
    repo.commit({"auth.py": None, f"{folder}/auth.py": f"import os\n{shop.AUTH}"})
    repo.stage({f"{folder}/cards.py": shop.BILLING.replace("charge_card", "charge_now")})

    def stale(*mode):
        return [(f.file, f.token, f.replacement) for f in repo.check(*mode) if f.level == "stale"]

    assert stale("--staged") == [(memory, "charge_card", "charge_now")]
    repo.commit()
    assert stale("--base", "HEAD~2") == stale() == [(memory, "charge_card", "charge_now")]
    assert "charge_now" in repo.gitmem("load", f"./{folder}/cards.py").out
    assert repo.gitmem("search", "--format=json", "charged").json["results"][0]["file"] == memory
    watching = repo.gitmem("remember", "--watch", f"./{folder}/cards.py", "Cards are slow.")
    assert watching.code == 0 or "\udce9" in folder  # Memory is UTF-8, so it cannot name that.
    for command in [*shop.READING, *shop.WRITING[:4], *shop.WRITING[-6:]]:
        result = repo.gitmem(*command)
        assert result.code in (0, 1), (command, result)
    assert "`charge_now()`" in repo.read(memory)
    assert "yesterday" not in repo.read(entry)


@pytest.mark.parametrize("name", ["my docs/set up.py", "app/[id]/page.tsx", "-old/run.py", "café/menü.py"])
def test_a_named_file_with_an_odd_name_moves(repo, name):
    repo.commit({name: shop.AUTH, "app/i/page.tsx": "", "AGENTS.md": f"Start in `./{name}`.\n"})
    repo.stage({name: None, f"src/{name}": shop.AUTH})

    repo.gitmem("check", "--staged", "--fix")

    assert repo.read("AGENTS.md") == f"Start in `./src/{name}`.\n"


def test_a_c_locale(repo):
    def gitmem(*args):
        result = repo.spawn("gitmem", *args, env=C_LOCALE)
        assert result.code in (0, 1), (args, result)
        return result.out

    repo.write({"café/AGENTS.md": "Le menü est dans `café/menü.py`.\n", "café/menü.py": shop.AUTH})
    shop.build(repo)
    repo.git("switch", "-qc", "crème")
    repo.git("mv", "café/menü.py", "café/carte.py")

    [moved] = json.loads(gitmem("check", "--staged", "--format=json", "café"))["findings"]
    assert (moved["file"], moved["replacement"]) == ("café/AGENTS.md", "café/carte.py")
    gitmem("check", "--fix")
    assert "café/carte.py" in repo.read("café/AGENTS.md")
    gitmem("remember", "--branch", "--watch", "café/carte.py", "价格以分为单位。")
    assert "价格以分为单位。" in gitmem("search", "价格")
    assert "Le menü" in gitmem("load", "café/carte.py")
    assert "crème" in gitmem("remind")


def test_a_commit_of_100_000_lines(repo):
    def module(number, word):
        return "".join(f"{word}_{number}_{line} = {line}\n" for line in range(400))

    repo.write({f"gen/m{number}.py": module(number, "old") for number in range(250)})
    shop.build(repo)
    repo.write({f"gen/m{number}.py": module(number, "new") for number in range(250)})
    repo.stage({"src/auth.py": shop.AUTH.replace("verify_token", "verify_session")})

    assert [each.replacement for each in repo.check("--staged") if each.level == "stale"] == [
        "verify_session"
    ]
    commit = repo.commit()
    for findings in (repo.check("--base", "HEAD~"), repo.check()):
        assert [each.commit for each in findings if each.token == "verify_token"] == [commit]
    assert repo.gitmem("update").code == 0


def test_history_that_is_not_utf_8(repo):
    """Names and messages from git are quoted in memory, which must stay UTF-8."""
    write_or_skip(repo, {"caf\udce9/package.json": '{"scripts": {"test": "jest"}, "main": "a.js"}'})
    shop.build(repo)
    assert repo.gitmem("init", "--bank").code == 0
    repo.commit()
    for branch in ("main", "cr\udce8me"):
        repo.git("switch", "-qC", branch)
        repo.stage({f"{branch}\udce9/{name}.py": shop.AUTH for name in "abc"})
        header = f"tree {repo.git('write-tree')}\nparent {repo.git('rev-parse', 'HEAD')}\n"
        people = "".join(
            f"{role} Ren\udce9 <r@example.com> 1700000000 +0000\n" for role in ("author", "committer")
        )
        text = f"{header}{people}\nfeat!: caf\udce9\n\nMemory: Serve caf\udce9 on {branch}.\n"
        repo.git("reset", "-q", repo.git("hash-object", "-wt", "commit", "--stdin", stdin=text))

        for command in [("update", "--apply"), ("dream", "--apply"), *shop.READING]:
            result = repo.gitmem(*command)
            assert result.code in (0, 1) and "not UTF-8" not in result.err, (command, result)
        assert f"on {branch[:2]}" in repo.gitmem("memories").out
    assert "feat!: caf" in repo.read(".gitmem/bank/context.md")
    assert "is not UTF-8" in repo.gitmem("remember", "--branch", "Only on this branch.").err


def test_a_successor_that_memory_cannot_spell_is_not_written(repo):
    shop.build(repo)
    write_or_skip(repo, {"src/mail.py": None, "src/m\udce9l.py": shop.FILES["src/mail.py"]})
    repo.stage()

    for form in ("text", "json", "github", "markdown", "sarif"):
        assert repo.gitmem("check", "--staged", "--fix", f"--format={form}").code == 1

    assert repo.read("AGENTS.md") == shop.FILES["AGENTS.md"]


def test_source_with_a_nul_byte_is_still_source(repo):
    marker = 'SEPARATOR = "\0"\n'
    memory = "Cards are charged by `charge_card()`.\n\nTokens are checked by `verify_token()`.\n"
    files = {"old.py": shop.BILLING, "cards.py": marker + shop.BILLING, "auth.py": marker + shop.AUTH}
    repo.commit({**files, "AGENTS.md": memory})
    repo.stage({"old.py": None, "auth.py": marker})

    assert [each.token for each in repo.check("--staged")] == ["verify_token"]
    repo.commit()
    assert [each.token for each in repo.check()] == ["verify_token"]
