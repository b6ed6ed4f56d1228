from tests.check.stories import stale_in_each

MARK = "<!-- gitmem:ignore -->"
#: Each text, with the names in it that are still checked.
TEXTS = {
    f"See `a.py`. {MARK}\nSee `b.py`.": ["b.py"],
    f"{MARK} See `a.py`.": [],
    "See `a.py`. <!--GITMEM:IGNORE it lives upstream-->": [],
    f"{MARK}\nSee `a.py`,\nand `b.py`.\n\nSee `c.py`.": ["c.py"],
    f"{MARK}\n\n\nSee `a.py`.\n\nSee `b.py`.": ["b.py"],
    f"See `a.py`.\n{MARK}\nSee `b.py`.": ["a.py"],
    f"{MARK}\n- `a.py`\n  - `b.py`\n\nSee `c.py`.": ["c.py"],
    f"- `a.py`\n{MARK}\n- `b.py`\n- `c.py`": ["a.py", "c.py"],
    f"{MARK}\n```sh\npython a.py\n\npython b.py\n```\nSee `c.py`.": ["c.py"],
    f"{MARK}\n| File |\n|---|\n| `a.py` |\n| `b.py` |\n\nSee `c.py`.": ["c.py"],
    f"| File |\n|---|\n| `a.py` {MARK} |\n| `b.py` |": ["b.py"],
    f"> {MARK}\n> See `a.py`.\n\nSee `b.py`.": ["b.py"],
    f"See `a.py`.\n\n{MARK}": ["a.py"],
    f"`{MARK}` would silence `a.py`.": ["a.py"],
    "<!-- See `a.py`. --> See `b.py`.": ["b.py"],
    "<!--\nSee `a.py`.\n\nSee `b.py`.\n-->\nSee `c.py`.": ["c.py"],
    "Comments open with `<!--`. See `a.py`. They close with `-->`.": ["a.py"],
}


def test_markers_and_comments_silence_just_their_part(repo):
    files = {name: f"# {name}\n" for name in ("a.py", "b.py", "c.py")}

    assert stale_in_each(repo, TEXTS, files, dict.fromkeys(files)) == TEXTS
