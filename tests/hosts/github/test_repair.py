from pathlib import Path

import pytest

from tests.hosts.git.stories import script
from tests.hosts.github.hub import BOT, FORBIDDEN, PERSON
from tests.hosts.github.stage import (
    MOVE,
    PROJECT,
    Event,
    branch,
    checkout,
    pull_request,
    push,
    run_action,
    run_on,
)

REPAIR = "gitmem/repair"
APP_MOVE = {"src/app.py": None, "src/main.py": PROJECT["src/app.py"]}
NOT_PERMITTED = (403, {"message": "GitHub Actions is not permitted to create or approve pull requests."}, {})


def scheduled(origin):
    return Event("schedule", origin.git("rev-parse", "main"), {"repository": {"default_branch": "main"}})


def repair(origin, hub, event=None, **options):
    return run_on(origin, event or scheduled(origin), api=hub.url, token="sesame", repair="true", **options)


def offered(origin):
    return origin.git("diff", "--name-only", f"main...{REPAIR}").split()


def test_one_pull_request_is_opened_updated_and_closed(origin, hub):
    origin.commit(
        {"CLAUDE.md": "Start at `src/app.py`.\n\nLimits are in `limits.toml`.\n", "limits.toml": "a = 1\n"}
    )
    before = origin.commit(
        {"limits.toml": None, "AGENTS.md": PROJECT["AGENTS.md"] + "\nTest `src/auth.py` well.\n"}
    )
    moved = origin.commit(MOVE, "Rename auth\n\nGotcha: The gateway retries twice, @all.")

    result = repair(origin, hub, push(before, moved))

    [pull] = hub.pulls
    entries, fixes, to_read = pull["body"].split("\n### ")[1:]
    assert (result.code, result.outputs["pull-request"], pull["base"]) == (1, "100", "main")
    assert f"`The gateway retries twice, @all.`, by `Test` in commit {moved[:12]}" in entries
    assert f"`src/auth.py` is now `src/tokens.py`, since commit {moved[:12]} `Rename auth`" in fixes
    assert "AGENTS.md:3" in fixes and "AGENTS.md:5" in fixes
    assert "- [ ] [`CLAUDE.md:3`]" in to_read
    order = Path(result.outputs["work-order"]).read_text()
    assert "limits.toml" in order and "src/auth.py" not in order
    assert [path.split("/")[0] for path in offered(origin)] == [".gitmem", "AGENTS.md"]

    pull["body"], tip = pull["body"].replace("- [ ]", "- [x]"), origin.git("rev-parse", REPAIR)
    origin.commit({"notes.txt": "1\n"})
    repair(origin, hub)
    assert (hub.writes, origin.git("rev-parse", REPAIR)) == (1, tip)

    origin.commit(APP_MOVE)
    repair(origin, hub, push(before, moved))  # An old run that ends last still offers what is true now.
    assert (len(hub.pulls), "CLAUDE.md" in offered(origin), "- [x]" in pull["body"]) == (1, True, True)

    origin.git("merge", "--squash", REPAIR)
    origin.commit()
    assert repair(origin, hub).outputs["pull-request"] == ""
    assert (pull["state"], origin.git("branch", "--list", REPAIR)) == ("closed", "")


def test_the_list_of_recent_commits_rides_along_but_opens_nothing(origin, hub):
    origin.commit({"memory-bank/activeContext.md": "# Context\n", "memory-bank/projectbrief.md": "# Brief\n"})
    origin.commit({"package.json": '{"dependencies": {"vite": "^7"}}'}, "feat!: build with Vite")
    repair(origin, hub)
    assert hub.pulls == []

    origin.commit(MOVE)
    repair(origin, hub)
    assert offered(origin) == ["AGENTS.md", "memory-bank/activeContext.md"]


def test_only_the_trunks_memory_is_touched_whatever_the_checkout_holds(origin, hub):
    origin.commit({".gitmem/config.toml": 'trunk = "develop"\n'})
    origin.git("switch", "-qc", "develop")
    origin.commit(MOVE)
    clone = checkout(origin, origin.git("rev-parse", "main"))
    clone.write({"AGENTS.md": "Scribbled on.\n", "src/app.py": "built = 1\n", "CLAUDE.md": "Untracked.\n"})
    before = clone.git("status", "--porcelain"), clone.git("branch"), clone.git("worktree", "list")

    run_action(clone, scheduled(origin), api=hub.url, token="sesame", repair="true")

    assert hub.pulls[0]["base"] == "develop"
    assert origin.git("diff", "--numstat", "develop", REPAIR) == "1\t1\tAGENTS.md"
    assert (
        clone.git("status", "--porcelain"),
        clone.git("branch"),
        clone.git("worktree", "list"),
    ) == before


def test_what_a_person_closed_is_not_offered_again(origin, hub):
    origin.commit({"CLAUDE.md": "Start at `src/app.py`.\n"})
    origin.commit(MOVE, "Rename\n\nDecision: Tokens never expire.")
    repair(origin, hub)
    hub.pulls[0]["state"] = "closed"
    repair(origin, hub)
    assert len(hub.pulls) == 1

    origin.commit(APP_MOVE)
    repair(origin, hub)
    assert (len(hub.pulls), offered(origin)) == (2, ["CLAUDE.md"])


@pytest.mark.parametrize("how", [(), ("--amend",)])
def test_a_persons_commit_stays_until_it_is_merged(origin, hub, how):
    origin.commit({"CLAUDE.md": "Start at `src/app.py`.\n"})
    origin.commit(MOVE)
    repair(origin, hub)
    origin.git("switch", "-q", REPAIR)
    origin.stage({"GEMINI.md": "Mine.\n"})
    origin.git("commit", "-qm", "Mine", *how)
    theirs = origin.head()
    origin.git("switch", "-q", "main")
    origin.commit(APP_MOVE)

    assert "someone has committed" in repair(origin, hub).log
    assert (origin.git("rev-parse", REPAIR), hub.writes) == (theirs, 1)

    origin.git("merge", "--squash", REPAIR)
    origin.commit()
    hub.pulls[0] |= {
        "state": "closed",
        "merged_at": "2026-01-01T00:00:00Z",
        "head": {"ref": REPAIR, "sha": theirs},
    }
    repair(origin, hub)
    assert offered(origin) == ["CLAUDE.md"]


@pytest.mark.parametrize(
    ("refusal", "cause"),
    [
        (None, "`contents: write`"),
        (FORBIDDEN, "`pull-requests: write`"),
        (NOT_PERMITTED, "Settings > Actions"),
    ],
)
def test_a_refusal_names_its_cause_and_leaves_a_patch_that_applies(origin, hub, refusal, cause):
    origin.commit(MOVE)
    hub.refusal = refusal
    if not refusal:
        script(origin, ".git/hooks/pre-receive", "#!/bin/sh\nexit 1\n")

    result = repair(origin, hub, fail_on="never")

    [line] = [line for line in result.log.splitlines() if "could not repair" in line]
    assert (result.code, cause in line, result.outputs["pull-request"]) == (0, True, "")
    origin.git("apply", stdin=result.summary.rpartition("```diff\n")[2].partition("\n```")[0] + "\n")
    assert "src/tokens.py" in origin.read("AGENTS.md")


@pytest.mark.parametrize(
    ("author", "more", "code"),
    [(BOT, {}, 0), (PERSON, {}, 1), (BOT, MOVE, 1)],
    ids=["bot", "person", "and a move"],
)
def test_a_bots_update_of_a_version_passes_all_the_way_to_the_trunk(origin, hub, author, more, code):
    manifest = '{"devDependencies": {"vite": "^%d.0.0"}}\n'
    before = origin.commit({"package.json": manifest % 7, "CLAUDE.md": "We build with Vite 7.\n"})
    branch(origin, {"package.json": manifest % 8, **more})
    hub.author, proposed = author, pull_request(origin)
    proposed.payload["pull_request"]["user"] = author
    group = {
        "base_sha": before,
        "head_sha": proposed.sha,
        "head_ref": f"refs/heads/gh-readonly-queue/main/pr-7-{before}",
    }
    queued = Event("merge_group", proposed.sha, {"merge_group": group})

    assert [repair(origin, hub, event).code for event in (proposed, queued)] == [code, code]
    assert (run_on(origin, proposed).code, hub.writes, origin.git("branch", "--list", REPAIR)) == (1, 0, "")

    origin.git("merge", "-q", proposed.sha)
    assert repair(origin, hub, push(before, proposed.sha)).code == code
    assert "Vite 8" in origin.git("show", f"{REPAIR}:CLAUDE.md")
