from gitmem.recall.remind.offers import OFFER


def remind(repo, session="one"):
    result = repo.gitmem("remind", "--session", session)
    assert result.code == 0, result.err
    return result.out


def test_an_update_is_offered_once_after_a_change_that_matters(repo):
    repo.commit({"memory-bank/activeContext.md": "Exports.\n", "app.py": "1"})
    assert OFFER not in remind(repo)
    repo.commit({"app.py": "2"})
    assert remind(repo) == ""

    repo.commit({"export.py": "3"})
    assert OFFER in remind(repo)
    repo.commit({"billing.py": "4"})
    assert remind(repo) == "" and OFFER not in remind(repo, "two")

    repo.commit({"memory-bank/activeContext.md": "Billing.\n"})
    assert remind(repo) == ""
    repo.commit({"app.py": None})
    assert OFFER in remind(repo)


def test_a_due_dream_is_told_once(repo):
    repo.commit({".gitmem/config.toml": "dream_days = 0\ndream_sessions = 2\n"})

    assert ["dream is due" in remind(repo, session) for session in "abc"] == [False, True, False]
