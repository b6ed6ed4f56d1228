from tests.check.stories import MOVE, PROJECT


def test_the_whole_document(repo):
    repo.commit(PROJECT)
    assert repo.gitmem("check", "--staged", "--format", "JSON").json == {"version": 1, "findings": []}

    repo.stage(MOVE)
    assert repo.gitmem("check", "--staged", "--format", "json", cwd="src").json == {
        "version": 1,
        "findings": [
            {
                "file": "AGENTS.md",
                "line": 1,
                "token": "src/auth.py",
                "kind": "path",
                "level": "stale",
                "message": "src/auth.py moved to src/tokens.py",
                "replacement": "src/tokens.py",
                "commit": None,
                "rule": "path",
                "evidence": [{"file": "src/tokens.py", "line": None}],
            }
        ],
    }
