import re

import pytest


@pytest.mark.parametrize("command", ["", "load", "task add", "remember", "pin", "queue"])
def test_dash_h_asks_for_help_and_is_never_kept(repo, command):
    result = repo.gitmem(*command.split(), "-h")

    assert (result.code, result.out) == (0, repo.gitmem(*command.split(), "--help").out)
    assert repo.gitmem("memories").out == repo.gitmem("pins").out == ""


def test_a_list_item_with_an_h_in_it_is_text(repo):
    repo.remember("- the host restarts at night")

    assert "- the host restarts at night" in repo.gitmem("memories").out


def test_help_groups_every_command_by_job_with_the_everyday_ones_first(repo):
    listing = repo.gitmem("--help").out.partition("Keep memory true:")[2]

    names = re.findall(r"(?m)^  (\w+) ", listing)
    assert (names[:3], len(set(names))) == (["check", "review", "verify"], 25)


def test_a_mistyped_command_gets_the_nearest(repo):
    result = repo.gitmem("chekc")

    assert (result.code, "the nearest is 'check'" in result.err) == (2, True)


@pytest.mark.parametrize("command", ["", "task"])
def test_no_summary_is_cut_short(repo, command):
    listing = repo.gitmem(*command.split(), "--help").out.partition("Show this message and exit.")[2]

    assert listing
    assert "..." not in listing
