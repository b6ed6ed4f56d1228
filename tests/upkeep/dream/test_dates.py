from tests.upkeep.stories import commit_on, upkeep, work_order

EVENTS = {
    "Deployed yesterday": "Deployed on 2024-03-05",
    "We rotated the keys today, after the audit.": "We rotated the keys on 2024-03-06, after the audit.",
    "Yesterday we moved the queue.": "On 2024-03-05 we moved the queue.",
    "Yesterday: fixed the importer": "2024-03-05: fixed the importer",
    "The index was rebuilt 3 days ago.": "The index was rebuilt on 2024-03-03.",
    "The migration failed last night.": "The migration failed on 2024-03-05.",
    "Switched to `pnpm` last week.": "Switched to `pnpm` in the week of 2024-02-26.",
    "Released 2.0 last Friday.": "Released 2.0 on 2024-03-01.",
    "Deployed the workers yesterday.": "Deployed the workers on 2024-03-05.",
}
NO_EVENTS = [
    "The Today tab lists yesterday's orders",
    "The report lists orders created yesterday.",
    "Orders shipped yesterday appear in the digest.",
    "Renamed the tab to Today",
    "Changed the default from today to yesterday.",
    "Added a `yesterday` filter.",
    'The badge says "deployed yesterday".',
    "If it failed yesterday, retry.",
    "The user signed up this morning.",
    "Today the parser is recursive.",
    "Removed the yesterday column.",
    "Fixed `today()` and today.py",
    "2023-01-09: deployed yesterday",
]


def bullets(lines):
    return "".join(f"- {line}\n" for line in lines)


def test_only_words_that_date_an_event_become_dates(repo):
    commit_on(repo, "2024-03-06", {"MEMORY.md": bullets([*EVENTS, *NO_EVENTS])})
    repo.commit({"MEMORY.md": repo.read("MEMORY.md") + "- A later line.\n"})

    upkeep(repo, "dream", "--apply")

    assert repo.read("MEMORY.md") == bullets([*EVENTS.values(), *NO_EVENTS, "A later line."])


def test_the_day_is_the_authors_own(repo):
    commit_on(repo, "2024-03-06T23:30:00-08:00", {"MEMORY.md": "\ufeff# Log\r\n\r\nDeployed yesterday.\r\n"})

    upkeep(repo, "dream", "--apply")

    assert repo.read("MEMORY.md") == "\ufeff# Log\r\n\r\nDeployed on 2024-03-05.\r\n"


def test_a_shallow_clone_does_not_guess(repo, tmp_path):
    commit_on(repo, "2024-03-06", {"MEMORY.md": "Deployed yesterday.\n"})
    repo.commit({"a.txt": "a"})

    outcome = upkeep(repo.clone(tmp_path / "shallow", "--depth=1"), "dream")

    assert outcome["changes"] == [] and "MEMORY.md:1" in work_order(outcome)
