import os
import sys

import pytest

from gitmem.check import extraction, parallel
from tests.check.stories import CODE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.setattr(parallel, "_cores", lambda: 3)


def test_results_keep_their_order_and_come_from_several_processes():
    results = parallel.spread(lambda item: (item * 2, os.getpid()), range(10))

    assert [doubled for doubled, _ in results] == list(range(0, 20, 2))
    assert len({process for _, process in results}) == 3


def test_the_share_of_a_worker_that_dies_is_still_done():
    parent = os.getpid()

    assert parallel.spread(lambda item: item if os.getpid() == parent else os._exit(1), range(5)) == [
        *range(5)
    ]


def test_an_error_in_a_worker_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        parallel.spread(lambda item: 1 / item, [3, 2, 0, 1])


def test_a_large_memory_gives_each_finding_once(repo, monkeypatch):
    monkeypatch.setattr(extraction, "_WORTH_SPREADING", 1000)
    line = "- Step {} checks tokens in `src/auth.py`.\n"
    small = {f".claude/rules/{number}.md": line.format(number) for number in range(7)}
    repo.commit({"src/auth.py": CODE, "AGENTS.md": "".join(map(line.format, range(40))), **small})
    repo.stage({"src/auth.py": None})

    found = [(each.file, each.line) for each in repo.check("--staged")]

    assert found == [*((path, 1) for path in small), *(("AGENTS.md", number) for number in range(1, 41))]
