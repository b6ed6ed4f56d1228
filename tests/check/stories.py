"""The steps that most stories about the check share."""

CODE = "def verify(token):\n    return token.signed and not token.expired\n"
LINE = "Tokens are checked in `src/auth.py`.\n"
PROJECT = {"src/auth.py": CODE, "src/app.py": "print('up')\n", "AGENTS.md": LINE}
MOVE = {"src/auth.py": None, "src/tokens.py": CODE}


def seen(findings):
    return [(found.level, found.kind, found.token) for found in findings]


def after_change(repo, memory, before, after):
    """The findings when `after` is staged on a commit of `before` and this AGENTS.md."""
    repo.commit({"AGENTS.md": memory + "\n", **before})
    repo.stage(after)
    return repo.check("--staged")


def stale_in_each(repo, texts, before, after):
    """The stale tokens of each text. Each is a rule file of its own, so one run serves a whole table."""
    files = {f".claude/rules/{index}.md": text for index, text in enumerate(texts)}
    repo.commit({**before, **{path: text + "\n" for path, text in files.items()}})
    repo.stage(after)
    stale = {text: [] for text in texts}
    for found in repo.check("--staged"):
        if found.level != "suspect":
            stale[files[found.file]].append(found.token)
    return stale


def missed(repo, texts, before, after):
    return [text for text, tokens in stale_in_each(repo, texts, before, after).items() if not tokens]


def blocked(repo, texts, before, after):
    return [text for text, tokens in stale_in_each(repo, texts, before, after).items() if tokens]


def edited(files, old, new):
    """Those of the files that have `old`, with `new` in its place."""
    return {path: text.replace(old, new) for path, text in files.items() if old in text}
