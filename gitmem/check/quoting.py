"""The one gate between the repository's code and whatever gitmem prints or writes.

No value of an env or credentials file passes, nor one whose key says that it is secret. What a file that git
does not track says is marked, so that shared reports leave it out and no fix writes it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from gitmem.base.patterns import lazy
from gitmem.check.findings import Finding
from gitmem.facts.files import GRAMMARS, ending
from gitmem.memory.secrets import secret_in
from gitmem.memory.untrusted import secret_line_numbers
from gitmem.repo.snapshots import Snapshot, WorkTree

WITHHELD = "[withheld]"
#: A word of a file's name that says what it holds, as in `.env.production` and `settings.local.json`.
_CREDENTIALS_NAME = lazy(
    r"(?:^|[._-])(?:env(?:rc|s)?|vars|tfvars|local|secrets?|credentials?|creds|passwords?|tokens?|vault|kubeconfig"
    r"|netrc|npmrc|pypirc|pgpass|htpasswd|id_(?:rsa|dsa|ecdsa|ed25519))(?:$|[._-])|\.(?:pem|key|p8)$"
)
_CREDENTIALS_FOLDER = lazy(r"(?:^|/)\.?(?:secrets?|credentials|envs?|env\.d|aws|ssh|kube)/")
_CREDENTIALS_CONTENT = lazy(r'(?m)^kind: *"?Secret\b|"type": *"service_account"')
#: A template is there to be published.
_TEMPLATE = lazy(r"[._-](?:example|sample|template|dist)(?:$|\.)")
_SOURCE_OR_PROSE = frozenset({*GRAMMARS, "md", "mdx", "mdc", "rst", "html", "css", "vue", "svelte", "dart"})

_MAY_BE_SECRET = lazy(r"(?i)pass|pw|secret|token|key|cred|auth|bearer|dsn|salt|pepper")
_SECRET_WORD = lazy(
    r"\w*(?:passw(?:or)?ds?|passphrase|secrets?|token|apikeys?)|(?!by|com|sur|over)\w*pass|pwd?|credentials?|creds"
    r"|authorization|masterauth|bearer|dsn|salt|pepper"
)
#: `TOKEN_TTL` and `password_file` say something about a secret, and are none.
_ABOUT_A_SECRET = frozenset(
    "age budget count days dir enabled endpoint expiration expiry field file header hours kind length len lifetime"
    " limit minutes ms name path policy prefix required rounds seconds size timeout ttl type url usage".split()
)
#: `MAX_TOKENS` and `KNOWN_KEYS` are no secrets, and `API_KEYS` are.
_GRANTING = frozenset("api auth access bearer secret private signing encryption admin service deploy".split())
_ORDINARY_KEYS = frozenset(
    "cache primary foreign sort partition query map lookup group object row hot".split()
)
#: What follows a key that is given a literal in code: `= "x"`, `(…) or "x"`, `, "x"`, `: 1234`.
_GIVEN_IN_CODE = lazy(
    r"""["'\])]*\s*(?:(?:[:=]|\|\||\?\?|or\b).*?(?:["'`]|[(\[{\\]\s*$)"""
    r"""|[:=,(]\s*["'`\d]|(?<= )(?:"[^"]+"|'[^']+')\s*$|[:=]\s*$|,\s*(?:default|value)\w*\s*[:=])"""
)
#: What may stand between a declared name and its `=`: `string` in Go, `[]` in C, `{ get; set; }` in C#.
_DECLARED_AS = lazy(r"(?:\[\w*\]|\s+[\w.*\[\]]+|\s*\{[\w\s;]*\})(?=\s*=[^=>])")
#: What a password follows where only its place says so.
_BEFORE_A_PASSWORD = lazy(
    r"(?i:identified (?:with \w+ )?by)(?= +['\"])|(?<!\S)(?:-u|--user)[ =]?['\"]?[A-Za-z$][^\s:]*(?=:\S)"
    r"|\b(?:mysql|mariadb|mongo|sshpass|login)\w* (?:.{0,200}? )?-p|\bredis-cli (?:.{0,200}? )?-a"
    r"|[Aa]uth(?=(?: ?= ?)?\([^()]*, *['\"])|[?&](?:key|sig|signature)(?==)"
)
_GIVEN_IN_TEXT = lazy(r"""["'`*\]]*\s*(?:[:=>]|[,(]\s*["']|is\s+["'`]|(?:value|default)\s*=|\{)""")
_LITERAL = lazy(r"""(["'`])(.+?)\1|\b(\d+)\b""")


def is_untracked(snapshot: Snapshot, path: str) -> bool:
    """Whether the file is on this disk alone. Git-ignored files count."""
    if not isinstance(snapshot, WorkTree):
        return False
    ignored = (each == path or (each[-1] == "/" and path.startswith(each)) for each in snapshot.ignored)
    return snapshot.uncommitted.get(path) == "??" or any(ignored)


def holds_credentials(path: str, text: str = "") -> bool:
    """Whether every value in the file may be a secret."""
    name = path.rpartition("/")[2].lower()
    if _TEMPLATE.search(name) or ending(path) in _SOURCE_OR_PROSE:
        return False
    return bool(
        _CREDENTIALS_NAME.search(name)
        or _CREDENTIALS_FOLDER.search(path)
        or _CREDENTIALS_CONTENT.search(text)
    )


def quotable(path: str, lines: Sequence[str]) -> list[str]:
    """The file's lines as they may be shown: each is cut where a secret may start."""
    starts = dict(_secret_starts(path, lines))
    return [line[: starts[at]] + WITHHELD if at in starts else line for at, line in enumerate(lines)]


def gated(found: Finding, now: Snapshot) -> Finding:
    """The finding without any secret that it took from its evidence, and marked if that is untracked."""
    files = [place.file for place in found.evidence]
    said = f"{found.message} {found.replacement or ''}"
    if secret_in(said) or any(_gives_away(found, said, path, now) for path in dict.fromkeys(files)):
        found = replace(found, message=f"{found.token} changed to what may be a secret", replacement=None)
    from_untracked = any(is_untracked(now, path) for path in files if path != found.file)
    return replace(
        found,
        text="" if secret_in(found.text) else found.text,
        replacement=None if from_untracked and not found.personal else found.replacement,
        quotes_untracked=from_untracked or is_untracked(now, found.file),
    )


def _gives_away(found: Finding, said: str, path: str, now: Snapshot) -> bool:
    """Whether `said` has a secret value of the file, which the line of memory does not have itself."""
    if not (values := now.derive(_secret_values, path)):
        return False
    # A plain setting may equal a secret one, as two numbers do.
    shown = dict(enumerate(now.derive(_quotable_lines, path), 1))
    plain = " ".join(shown.get(place.line or 0, "") for place in found.evidence if place.file == path)
    own, new = f"{found.text} {path} {plain}", found.replacement
    return any(
        (_has(said, value) and not _has(own, value)) or (new and _has(value, new) and not _has(plain, new))
        for value in values
    )


def _quotable_lines(snapshot: Snapshot, path: str) -> list[str]:
    return quotable(path, snapshot.text(path).split("\n"))


def _secret_values(snapshot: Snapshot, path: str) -> set[str]:
    lines, values = snapshot.text(path).splitlines(), set()
    for index, start in _secret_starts(path, lines):
        rest = lines[index][start:]
        values |= {match[2] or match[3] for match in _LITERAL.finditer(rest)}
        if ending(path) not in GRAMMARS:
            values.add(rest.partition(" #")[0].strip(" \t:=\"',"))
    return values - {""}


def _has(text: str, part: str) -> bool:
    return part.lower() in text.lower() and bool(re.search(rf"(?i)(?<!\w){re.escape(part)}(?!\w)", text))


def _secret_starts(path: str, lines: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The index of each line that may hold a secret, with the column from which it does."""
    all_of_it, is_source = holds_credentials(path, "\n".join(lines)), ending(path) in GRAMMARS
    known_shapes = secret_line_numbers(lines)
    #: A value that goes on below its key ends at a line with this indent or less, or else with this text.
    ends_at: int | str | None = None
    for index, line in enumerate(lines):
        text = line.lstrip()
        indent = len(line) - len(text)
        if not text:
            continue
        if isinstance(ends_at, str) or (ends_at is not None and indent > ends_at):
            ends_at = None if isinstance(ends_at, str) and ends_at in text else ends_at
            yield index, indent
            continue
        start, ends_at = _value_start(line, is_source=is_source), None
        if start is not None:
            ends_at = _value_end(line[start:], indent, is_source=is_source)
        elif not is_source and _names_a_secret_below(text):
            ends_at = "[" if text[0] == "[" else indent - (text[0] != "-")
        if index + 1 in known_shapes:
            yield index, indent
        elif all_of_it:
            key = re.match(r"""\s*(?:export |- )?["']?[\w.-]+["']?(?=\s*(?:=(?!=|$)|: |:$))""", line)
            yield index, key.end() if key else indent
        elif starts := [*filter(None, [start]), *(each.end() for each in _BEFORE_A_PASSWORD.finditer(line))]:
            yield index, min(starts)


def _value_start(line: str, *, is_source: bool) -> int | None:
    """Where the first key that says it is secret ends, if the line gives it a value."""
    for key in re.finditer(r"-{0,2}[^\W\d][\w.-]*", line) if _MAY_BE_SECRET.search(line) else ():
        if not _says_secret(key[0]):
            continue
        before, rest = line[: key.start()], line[key.end() :]
        in_code = is_source and not re.search(
            r"#|//|^\s*\*|^[^\"'`]*(?:([\"'`]).*?\1[^\"'`]*)*[\"'`][^\"'`]*$", before
        )
        takes_next_word = key[0].startswith("--") or key[0].isupper() or key[0] == "Bearer"
        if is_source and rest.count(")") > rest.count("("):  # A parameter: the block that opens is no value.
            rest = re.sub(r"[{(]\s*$", "", rest)
        if is_source and (declared := _DECLARED_AS.match(rest)):
            rest = rest[declared.end() :]
        if _GIVEN_IN_CODE.match(rest) if is_source else _GIVEN_IN_TEXT.match(rest):
            return key.end()
        if not in_code and (_GIVEN_IN_TEXT.match(rest) or (takes_next_word and re.match(r"\s+[^\s-]", rest))):
            return key.end()
    return None


def _value_end(rest: str, indent: int, *, is_source: bool) -> int | str | None:
    """How a value that goes on in the next lines ends. None if it does not go on."""
    for quote in ('"""', "'''", "`"):
        if rest.count(quote) % 2 and (is_source or quote != "`"):
            return quote
    if is_source:
        return indent if re.search(r"[=(\[{\\+]\s*$", rest) else None
    return indent


def _names_a_secret_below(text: str) -> bool:
    """For a table such as `[credentials]`, and for `name: DB_PASSWORD` above its `value:`."""
    named = re.fullmatch(r"""\[+([\w.-]+)\]+\s*|(?:- )?"?(?:name|key)"?: *["']?([\w.-]+)["']?,?\s*""", text)
    return bool(named and _says_secret(named[1] or named[2]))


def _says_secret(key: str) -> bool:
    words = [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+", key)]
    if not words or words[-1] in _ABOUT_A_SECRET:
        return False
    is_a_key = "key" in words[1:] and words[words.index("key", 1) - 1] not in _ORDINARY_KEYS
    are_many = any(one in _GRANTING and other in ("keys", "tokens") for one, other in pairwise(words))
    return is_a_key or are_many or any(map(_SECRET_WORD.fullmatch, words))
