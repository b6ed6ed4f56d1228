import time

import pytest

from tests.hosts.github.hub import BOT, FORBIDDEN, PERSON
from tests.hosts.github.stage import MOVE, PROJECT, branch, checkout, pull_request, run_action, run_on
from tests.review import stories

MENDED = MOVE | {"AGENTS.md": PROJECT["AGENTS.md"].replace("auth", "tokens")}


def propose(origin, hub, files, comment="true"):
    branch(origin, files)
    return run_on(origin, pull_request(origin), api=hub.url, token="sesame", comment=comment)


@pytest.mark.parametrize("user", [BOT, {"login": "release-account", "type": "User"}])
def test_one_comment_is_found_on_a_later_page_and_marked_resolved(origin, hub, user):
    imitation = "<!-- gitmem:report -->\nNot ours."
    hub.user, hub.comments = user, [{"id": index, "user": PERSON, "body": imitation} for index in range(230)]

    result = propose(origin, hub, MOVE)
    assert result.summary.strip() in hub.comments[230]["body"]

    propose(origin, hub, MENDED)
    *others, ours = hub.comments
    assert "**Resolved.**" in ours["body"] and "**Stale**" not in ours["body"]
    assert [other["body"] for other in others] == [imitation] * 230


@pytest.mark.parametrize("later", ["push", "run"])
def test_an_older_run_never_overwrites_a_newer_comment(origin, hub, monkeypatch, later):
    branch(origin, MOVE)
    older = pull_request(origin)
    clone = checkout(origin, older.sha)
    monkeypatch.setenv("GITHUB_RUN_ID", "20")
    if later == "push":
        propose(origin, hub, MENDED)
    else:
        run_on(origin, older, api=hub.url, token="sesame", comment="true")
        monkeypatch.setenv("GITHUB_RUN_ID", "10")

    run_action(clone, older, api=hub.url, token="sesame", comment="true")

    assert hub.writes == 1


def test_a_line_to_review_is_worth_a_comment_and_is_folded_there(origin, hub):
    origin.commit(stories.FILES)

    propose(origin, hub, {"src/parser.py": stories.PARALLEL})

    [comment] = hub.comments
    assert "parsed sequentially" in comment["body"].partition("<details>")[2]


def test_nothing_is_posted_unasked_or_with_nothing_to_say(origin, hub):
    propose(origin, hub, MOVE, comment="false")
    assert hub.times == []

    propose(origin, hub, {"notes.txt": "1\n"})
    assert hub.comments == []


def test_new_memory_is_posted_once_and_is_not_called_resolved(origin, hub):
    branch(origin, {"CLAUDE.md": "Be brief.\n"})
    event = pull_request(origin)
    for _ in range(2):
        run_on(origin, event, api=hub.url, token="sesame", comment="true")

    assert hub.writes == 1
    assert "+ Be brief." in hub.comments[0]["body"] and "Resolved" not in hub.comments[0]["body"]


@pytest.mark.parametrize(("files", "code"), [(MOVE, 1), (MENDED, 0)])
def test_a_forks_read_only_token_costs_only_the_comment(origin, hub, files, code):
    hub.refusal = FORBIDDEN

    result = propose(origin, hub, files)

    assert (result.code, hub.comments) == (code, [])
    assert "pull-requests: write" in result.log and "src/tokens.py" in result.summary


def test_a_short_rate_limit_is_waited_out(origin, hub):
    spent = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(int(time.time()))}
    hub.setbacks = [(429, {}, {"Retry-After": "1"}), (403, {}, spent)]

    propose(origin, hub, MOVE)

    assert len(hub.comments) == 1
    assert hub.times[1] - hub.times[0] >= 1


@pytest.mark.parametrize(
    ("setback", "calls", "said"),
    [
        ((403, {}, {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "9999999999"}), 1, "rate limit"),
        ((403, {}, {"Retry-After": "0"}), 3, "rate limit"),
        ((502, {}, {}), 1, "answered 502"),
    ],
)
def test_a_lasting_setback_costs_only_the_comment(origin, hub, setback, calls, said):
    hub.setbacks = [setback] * 9

    result = propose(origin, hub, MENDED)

    assert (result.code, len(hub.times)) == (0, calls) and said in result.log


def test_a_comment_past_the_limit_is_cut_with_a_count(origin, hub):
    propose(origin, hub, {f".gitmem/notes/{number}.md": ("word " * 70 + "\n") * 50 for number in range(9)})

    assert "6 memory files left out" in hub.comments[0]["body"]
