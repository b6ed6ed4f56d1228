"""The steps that most stories about the check share."""

from gitmem.check.rules import RULES, rule

#: The other rules speak only of a change in hand, as the manual says.
AUDITED = {name for name in RULES if rule(name).in_audit}
CODE = "def verify(token):\n    return token.signed and not token.expired\n"
LINE = "Tokens are checked in `src/auth.py`.\n"
PROJECT = {"src/auth.py": CODE, "src/app.py": "print('up')\n", "AGENTS.md": LINE}
MOVE = {"src/auth.py": None, "src/tokens.py": CODE}


def seen(findings):
    return [(found.level, found.kind, found.token) for found in findings]


def after_change(repo, memory, before, after):
    """The findings when `after` is staged on a commit of `before` and this AGENTS.md."""
    repo.commit({"AGENTS.md": memory + "\n", **before})
    return staged_in_every_mode(repo, after)


def staged_in_every_mode(repo, after):
    """Stages the change and returns its findings, once `--base` and the audit have agreed with them."""
    base = repo.head()
    repo.stage(after)
    staged = repo.check("--staged")
    repo.git("commit", "-q", "--allow-empty", "--no-verify", "-m", "The change")
    culprit = repo.head()
    in_range, audited = repo.check("--base", base), repo.check()
    repo.git("reset", "-q", "--soft", base)

    assert verdicts(in_range) == verdicts(staged), "--base disagrees"
    assert verdicts(found for found in audited if found.commit == culprit) == verdicts(
        found for found in staged if found.rule in AUDITED
    ), "the audit disagrees"
    return staged


def verdicts(findings):
    return [(f.file, f.line, f.token, f.rule, f.level, f.replacement) for f in findings]


def stale_in_each(repo, texts, before, after, levels=("stale", "error")):
    """The stale tokens of each text. Each is a rule file of its own, so one run serves a whole table."""
    files = {f".claude/rules/{index}.md": text for index, text in enumerate(texts)}
    repo.commit({**before, **{path: text + "\n" for path, text in files.items()}})
    stale = {text: [] for text in texts}
    for found in staged_in_every_mode(repo, after):
        if found.level in levels:
            stale[files[found.file]].append(found.token)
    return stale


def noticed(repo, texts, before, after):
    """The texts that get a finding at any level."""
    found = stale_in_each(repo, texts, before, after, ("stale", "suspect"))
    return [text for text, tokens in found.items() if tokens]


def missed(repo, texts, before, after):
    return [text for text, tokens in stale_in_each(repo, texts, before, after).items() if not tokens]


def blocked(repo, texts, before, after):
    return [text for text, tokens in stale_in_each(repo, texts, before, after).items() if tokens]


def edited(files, old, new):
    """Those of the files that have `old`, with `new` in its place."""
    return {path: text.replace(old, new) for path, text in files.items() if old in text}
