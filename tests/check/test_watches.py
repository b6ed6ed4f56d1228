import os

import pytest

from tests.check.stories import CODE, seen

OTHER = "\n\ndef sign(token):\n    return token\n"
CHANGED = {"src/auth.py": CODE.replace(" and ", " or ") + OTHER}
SUSPECT = [("suspect", "symbol", "src/auth.py#verify")]


def watching(repo, target="src/auth.py#verify"):
    repo.write({"src/auth.py": CODE + OTHER})
    entry = repo.remember("The gateway retries, so check a token once.", "--watch", target)
    repo.commit()
    return entry


def test_an_entry_is_suspect_from_a_change_until_it_is_verified(repo):
    entry = watching(repo)
    repo.stage(CHANGED)
    result = repo.gitmem("check", "--staged")
    assert result.code == 0
    assert f"gitmem verify {entry.rpartition('/')[2]}" in result.out

    repo.commit()
    assert seen(repo.check()) == seen(repo.check("--base", "HEAD~")) == SUSPECT
    repo.stage({"src/auth.py": CHANGED["src/auth.py"] + "\nlimit = 1\n"})
    assert repo.check("--staged") == []

    assert repo.gitmem("verify", entry).out == f"Verified {entry} against src/auth.py#verify.\n"
    assert repo.check() == []


def test_touching_reformatting_and_editing_a_neighbour_are_no_change(repo):
    watching(repo)
    os.utime(repo.root / "src/auth.py", (1, 1))
    assert repo.check() == []

    reformatted = (
        "def verify( token ):  # once\n\treturn (\n\t\ttoken.signed\n\t\tand not token.expired\n\t)\n"
    )
    repo.stage({"src/auth.py": (OTHER.replace("return", "yield") + reformatted).replace("\n", "\r\n")})
    assert repo.check("--staged") == repo.check() == []


def test_rewording_an_entry_does_not_verify_it(repo):
    file = f".gitmem/{watching(repo)}.md"
    repo.commit(CHANGED)
    repo.stage({file: repo.read(file).replace("once", "only once")})

    assert seen(repo.check("--staged")) == seen(repo.check()) == SUSPECT


@pytest.mark.parametrize("verified", [True, False])
def test_the_verdict_survives_a_squash_and_a_depth_one_clone(repo, tmp_path, verified):
    entry = watching(repo)
    repo.git("switch", "-qc", "topic")
    repo.commit(CHANGED)
    if verified:
        repo.gitmem("verify", entry)
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.git("merge", "--squash", "topic")
    repo.commit()
    repo.git("branch", "-D", "topic")

    clone = repo.clone(tmp_path / "clone", "--depth=1", "-c", "core.autocrlf=true")

    assert seen(clone.check()) == ([] if verified else SUSPECT)


@pytest.mark.parametrize("target", ["src/auth.py", "src", "src/", "link.py"])
def test_a_file_or_a_folder_can_be_watched(repo, target):
    (repo.root / "link.py").symlink_to("src/auth.py")
    watching(repo, target)
    repo.stage({"src/auth.py": "# Tokens\n" + CODE + OTHER})
    assert repo.check("--staged") == []

    repo.stage(CHANGED)
    assert [found.level for found in repo.check("--staged")] == ["suspect"]


@pytest.mark.parametrize(
    ("change", "cause"), [(None, "git sees no src/auth.py"), (OTHER, "does not define verify")]
)
def test_what_is_gone_cannot_be_verified(repo, change, cause):
    entry = watching(repo)
    repo.stage({"src/auth.py": change})

    [found] = repo.check("--staged")
    result = repo.gitmem("verify", entry)

    assert (found.level, result.code) == ("suspect", 2)
    assert cause in found.message
    assert "gitmem verify" not in found.message
    assert cause in result.err
    assert repo.git("diff") == ""


@pytest.mark.parametrize(
    "target", ["src/nope.py", "src/auth.py#nope", "src/auth.py#", "../outside.py", "src#verify"]
)
def test_what_is_not_there_cannot_be_watched(repo, target):
    repo.commit({"src/auth.py": CODE})

    result = repo.gitmem("remember", "Check once.", "--watch", target)

    assert (result.code, repo.git("status", "--porcelain")) == (2, "")


def test_verify_changes_only_the_fingerprint(repo):
    text = '\ufeff---\r\nwatch:  # why\r\n  src/auth.py#verify: "1:000000000000"  # here\r\nowner: web\r\n---\r\nOnce.'
    repo.commit({"src/auth.py": CODE, ".gitmem/gotchas/once.md": text})

    marks = repo.gitmem("verify", "once", "--format", "json").json["watch"]

    assert repo.read(".gitmem/gotchas/once.md") == text.replace("1:000000000000", marks["src/auth.py#verify"])


@pytest.mark.parametrize(
    "front",
    [
        "watch: src/auth.py\nowner: web\n",
        "owner: web\nWatch: [src/auth.py, src/auth.py#verify]\n",
        "watch:\n- src/auth.py\n# whose it is\n'owner': web\n",
        "watch:\n  src/auth.py:\nowner: web\n",
        "watch-list: none\nwatch: src/auth.py\nowner: web\n",
        'watch:\n  src/auth.py: "1"\nowner: web\n',
        'watch:\n  ./src/auth.py: "7:later"\nowner: web\n',
    ],
)
def test_a_watch_typed_by_hand_is_suspect_until_verified(repo, front):
    repo.commit({"src/auth.py": CODE, ".gitmem/gotchas/once.md": f"---\n{front}---\nOnce.\n"})
    assert {found.level for found in repo.check()} == {"suspect"}

    assert repo.gitmem("verify", "once").code == 0

    assert repo.check() == []
    others = [line for line in front.splitlines() if "src/" not in line and line != "watch:"]
    assert set(others) <= set(repo.read(".gitmem/gotchas/once.md").splitlines())
    repo.stage()
    repo.commit()
    repo.stage(CHANGED)
    assert {found.level for found in repo.check("--staged")} == {"suspect"}


def test_verifying_an_entry_that_watches_nothing_or_is_not_there(repo):
    entry = repo.remember("Be brief.")

    assert "watches nothing" in repo.gitmem("verify", entry).out
    assert repo.gitmem("verify", "nope").code == 2


def test_a_watch_follows_its_file_through_a_move(repo):
    repo.write({"src/auth.py": CODE + OTHER})
    watches = ("--watch", "src/auth.py#verify", "--watch", "src/auth.py")
    repo.remember("The gateway retries.", "--path", "src/auth.py", *watches)
    repo.commit()
    repo.git("mv", "src/auth.py", "src/tokens.py")

    assert [(found.line, found.level, found.replacement) for found in repo.check("--staged", "--fix")] == [
        (3, "stale", "src/tokens.py"),
        (5, "suspect", "src/tokens.py#verify"),
        (6, "suspect", "src/tokens.py"),
    ]
    repo.commit()
    assert repo.check() == []


POINTER = """#!/bin/sh
printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:%s\\n' "$(git hash-object --stdin)"
"""


@pytest.mark.parametrize("target", ["data/rows.csv", "data"])
def test_a_file_that_git_stores_as_a_pointer_is_verified_for_every_mode(repo, home, target):
    (home / "clean").write_text(POINTER)
    repo.git("config", "--global", "filter.lfs.clean", f"sh {(home / 'clean').as_posix()}")
    repo.commit({".gitattributes": "*.csv filter=lfs\n", "data/rows.csv": "a,b\n"})
    entry = repo.remember("The columns are a and b.", "--watch", target)
    repo.stage()
    assert repo.check("--staged") == repo.check() == []

    repo.commit()
    repo.write({"data/rows.csv": "a,b,c\n" * 500_000})
    assert seen(repo.check()) == [("suspect", "path", target)]

    assert repo.gitmem("verify", entry).code == 0
    assert repo.check() == []
    repo.stage()
    assert repo.check("--staged") == []
    assert "LFS pointer" in repo.gitmem("remember", "A fact.", "--watch", "data/rows.csv#a").err
