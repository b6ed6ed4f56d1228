"""A short table of what secrets look like. Best effort: it knows shapes, not entropy."""

import re
from collections.abc import Iterator, Sequence

#: What parts a key's lines in a file, a string literal, a quote, a comment or a diff.
_KEY_GAP = r"""(?:\\{1,2}[nr]|<br ?/?>|//|[\s"'`,+>#*\\-]){0,80}+"""
_KEY_LABELS = rf"(?:(?:Proc-Type|DEK-Info|Version|Comment|Charset): [^\n\\]{{0,200}}+{_KEY_GAP}){{0,5}}"
_KEY_BODIES = (
    r"[A-Za-z0-9+/]{60}",
    r"(?:(?:MII|b3Bl)[A-Za-z0-9+/]{4,}+|[A-Za-z0-9+/]{32,}+)(?!\.\.\.|…)",  # An ellipsis marks an illustration.
    r"(?=[A-Za-z+/]{0,31}\d)[A-Za-z0-9+/=]{12,32}+(?![^\r\n])",
)
_KEY_BODY = f"(?![xX]{{6}})(?:{'|'.join(_KEY_BODIES)})"
PRIVATE_KEY = "a private key"
SHAPES = {
    # The header alone is no secret: prose names it to say which format a key must have.
    PRIVATE_KEY: rf"-----BEGIN [A-Z0-9 ]{{0,30}}PRIVATE KEY(?: BLOCK)?-----(?={_KEY_GAP}{_KEY_LABELS}{_KEY_BODY})",
    "an AWS access key": r"\b(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    "an AWS secret key": r"(?i:aws_?secret_?(?:access_?)?key)\W{0,4}[:=]\W{0,4}[A-Za-z0-9/+]{40}",
    "a Google API key": r"\bAIza[\w-]{35}",
    "a Google OAuth secret": r"\bGOCSPX-[\w-]{28}",
    "an Azure storage key": r"AccountKey=[A-Za-z0-9/+]{80,90}==",
    "a GitHub token": r"\b(?:gh[pousr]_[A-Za-z0-9]{36,255}|github_pat_\w{40,255})",
    "a GitLab token": r"\bglpat-[\w-]{20,255}",
    "a Slack token": r"\bxox[abeprs]-\d[A-Za-z0-9-]{16,255}",
    "a Slack webhook": r"hooks\.slack\.com/services/T\w{6,20}/B\w{6,20}/\w{20,40}",
    "a Stripe key": r"\b[rs]k_live_[A-Za-z0-9]{20,255}",
    "a model provider's key": r"(?<![\w-])sk-(?:(?:ant|proj|svcacct|or)-[\w-]{30,255}|[A-Za-z0-9]{32,255})",
    "a Hugging Face token": r"\bhf_[A-Za-z0-9]{30,255}",
    "an npm token": r"\bnpm_[A-Za-z0-9]{36}\b",
    "a PyPI token": r"\bpypi-AgE[\w-]{50,255}",
    "a SendGrid key": r"\bSG\.[\w-]{22}\.[\w-]{43}",
}
#: The most lines that stand between a key's header and its body.
_KEY_LEAD = 20
_URL_PASSWORD = r"://([^\s:/@]{0,100}):(?!\d+[?#])([^\s/@]{3,200})@(\[[\w:]{1,50}\]|[\w.-]{1,200})"
_STAND_IN = r"(?i)x{6}|\*{3}|\.{3}|…|your[_-]|placeholder|redacted|changeme|EXAMPLE(KEY)?$"
_STAND_IN_PASSWORD = (
    r"(?i)([$<{\[]|%(?![0-9a-f]{2})).*|x+"
    r"|(my|db|your)?[_-]?(pass(word|wd)?|pwd?|secret|token|key)|(?-i:[A-Z_]+)"
)
_LOOPBACK = r"(?i)localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\]"
_SHORT_WORD = r"[A-Za-z][a-z]{2,9}|[A-Z]{3,10}"
#: For each shape in turn, texts of which every match has one. To look for them is far quicker than the pattern.
_HINTS = (
    "PRIVATE|AKIA ASIA|aws AWS Aws|AIza|GOCSPX|AccountKey|ghp_ gho_ ghu_ ghs_ ghr_ _pat_|glpat|xox|slack|k_live|sk-"
    "|hf_|npm_|pypi-|SG."
)
_SHAPE_BY_HINT = {
    hint: what for what, hints in zip(SHAPES, _HINTS.split("|"), strict=True) for hint in hints.split()
}


def secret_in(text: str) -> str | None:
    """What kind of secret the text holds, if any. Never the secret itself."""
    for what in dict.fromkeys(map(_SHAPE_BY_HINT.__getitem__, filter(text.__contains__, _SHAPE_BY_HINT))):
        if any(not re.search(_STAND_IN, match[0]) for match in re.finditer(SHAPES[what], text)):
            return what
    for match in re.finditer(_URL_PASSWORD, text) if "://" in text and "@" in text else ():
        user, password, host = match.groups()
        stand_in = re.search(_STAND_IN, password) or re.fullmatch(_STAND_IN_PASSWORD, password)
        # Development set-ups have postgres:postgres@db, or a short word on this machine's own address.
        is_loopback = bool(re.fullmatch(_LOOPBACK, host))
        is_throwaway = (password == user and (is_loopback or "." not in host)) or (
            is_loopback and re.fullmatch(_SHORT_WORD, password)
        )
        if not stand_in and not is_throwaway:
            return "a URL with a password"
    return None


def is_key_body(line: str) -> bool:
    """A diff may show a private key's body without the header that gives it away, so its shape must do."""
    return bool(re.fullmatch(r"\W{0,40}[A-Za-z0-9+/]{60,76}={0,2}(\\n)?\W{0,10}", line))


def fit_for_diff(line: str) -> str:
    return f"{line[:1]}(a line with a secret)" if is_key_body(line) or secret_in(line) else line


def secret_lines(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """The number of each line that holds a secret, with its kind."""
    if secret_in("\n".join(lines)):
        for number, line in enumerate(lines, 1):
            # A key's header is known for one by the lines after it.
            if "PRIVATE KEY" in line and _opens_key(line, lines[number : number + _KEY_LEAD]):
                yield number, PRIVATE_KEY
            elif what := secret_in(line):
                yield number, what


def _opens_key(line: str, following: Sequence[str]) -> bool:
    key = re.search(SHAPES[PRIVATE_KEY], "\n".join([line, *following]))
    return key is not None and key.start() < len(line)


def key_end(lines: Sequence[str], number: int, reach: int) -> int | None:
    """The number of the line that closes the private key which line `number` opens, if it is within reach."""
    last = min(number + reach, len(lines))
    return next((at for at in range(number, last + 1) if "-----END" in lines[at - 1]), None)
