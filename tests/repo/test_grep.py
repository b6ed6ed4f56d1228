import pytest

from gitmem.repo.repository import Repo
from gitmem.repo.snapshots import Index

FILES = {
    "a.py": "load_all(loads, reload)\n",
    "b.py": b"caf\xe9 = load('--dry-run', 'a.b')\n",
    "c.py": "größe = dry_run(axb, valid?)\n",
    "d.py": "use('shop-web-api')\n",
}
FOUND = {
    "load_all": ["a.py"],
    "loads": ["a.py"],
    "load": ["b.py"],
    "loa": [],
    "oads": [],
    "größe": ["c.py"],
    "--dry-run": ["b.py"],
    "dry-run": ["b.py"],
    "dry": ["b.py"],
    "a.b": ["b.py"],
    "valid?": ["c.py"],
    "shop-web": ["d.py"],
    "web-api": ["d.py"],
}


# The last is too much for PCRE, so it goes the way of a git that has none.
@pytest.mark.parametrize(("others", "length"), [(0, 0), (2500, 5), (300, 300)])
def test_each_name_is_found_as_a_whole_word_among_any_number_of_others(repo, others, length):
    repo.stage(FILES)
    absent = {f"k{number}{'x' * length}": [] for number in range(others)}

    assert Index(Repo.open(repo.root)).grep([*FOUND, *absent]) == FOUND | absent
