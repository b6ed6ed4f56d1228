"""What libraries make of a name: a flag, a variable of the environment, a route. A row for each way."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gitmem.facts.code.outline import literal_value
from gitmem.facts.fact import Fact, Sort
from gitmem.facts.files import ending, is_config

_STRINGS = (Sort.STRING, Sort.MENTION)
_WHOLE = (Sort.STRING,)
_NAMES = (Sort.USE, Sort.MEMBER, Sort.LOCAL, Sort.OPTION)
_ANY = (*_STRINGS, *_NAMES, Sort.KEY)
_CAPITALS = r"[A-Z][A-Z0-9_]+"
_SETS_VARIABLES = ("env", "dockerfile", "yml", "yaml", "sh", "toml", "jsonc", "json", "service", "envrc")
_DECLARES_FLAG = r"""(?i)flag|option|argument|\barg\(|\blong\b|\bcase\b|==|signature|["']-\w["'],\s*["']$"""


class Convention(NamedTuple):
    """It applies where every field that is given fits."""

    sort: Sort
    written_as: tuple[Sort, ...]
    name: str = r".*"  # a pattern for the whole name
    before: str = ""  # a pattern that is found in the text before it
    after: str = ""  # a pattern for the start of the text after it
    file_has: bytes = b""
    endings: tuple[str, ...] = ()  # of the file; code of any language if empty
    in_config: bool = False  # config files too

    def fits_file(self, path: str) -> bool:
        return (not self.endings or ending(path) in self.endings) and (self.in_config or not is_config(path))

    def fits_line(self, name: str, before: str, after: str) -> bool:
        return bool(
            re.fullmatch(self.name, name) and re.search(self.before, before) and re.match(self.after, after)
        )


CONVENTIONS = (
    Convention(Sort.FLAG, _STRINGS, r"--.*", _DECLARES_FLAG),
    Convention(
        Sort.FLAG, _WHOLE, before=r"(?i)(flag|option|argument|\barg\b).{0,60}\([^()]*$|\blong\b|flag\b"
    ),
    # A shell script's `case`.
    Convention(Sort.FLAG, _NAMES, r"--.*", after=r"[)|]|=\*\)", endings=("sh", "bash", "zsh")),
    Convention(Sort.FLAG, (Sort.MEMBER,), file_has=b"(long", endings=("rs",)),  # clap
    Convention(Sort.FLAG, (Sort.OPTION,), after=r".*typer\.Option"),
    Convention(Sort.FLAG, (Sort.MEMBER,), before=r"@(Option|Flag)\b", endings=("swift",)),
    Convention(Sort.FLAG, _WHOLE, before=r"option :$", endings=("rb",)),  # Thor
    Convention(
        Sort.SUBCOMMAND,
        _STRINGS,
        r"[^A-Z].*",  # A capital opens its help text.
        before=r"""(?i)(command|add_parser|\buse:|\bcase\b|\$signature|^\s*desc ).*["']$""",
        after="[\"' ]",
    ),
    # click and typer
    Convention(
        Sort.SUBCOMMAND, (Sort.DEFINITION,), before=r"@\w+\.command\(\)|@click\.(option|argument|pass_)"
    ),
    Convention(Sort.SUBCOMMAND, (Sort.MEMBER,), r"[A-Z][a-z]\w*", file_has=b"Subcommand", endings=("rs",)),
    Convention(
        Sort.ENV, _ANY, _CAPITALS, r"""(\$\{?|env\.|env:"?|\bexport |-e |secrets\.|vars\.)$""", in_config=True
    ),
    Convention(Sort.ENV, _ANY, _CAPITALS, after=r"""["']?\s*[:=]""", endings=_SETS_VARIABLES, in_config=True),
    Convention(Sort.ENV, (*_WHOLE, *_NAMES), _CAPITALS, r"(?i)env|alias|getproperty|config(uration)?[\[(.]"),
    # const { PORT } = process.env
    Convention(Sort.ENV, _NAMES, _CAPITALS, after=r"[^{}]*\}\s*=\s*[\w.]*\benv\b"),
    # Passed to a helper or kept in a constant. A string that is compared or returned is an error code.
    Convention(Sort.ENV, _WHOLE, r"[A-Z0-9]+_[A-Z0-9_]+", r"""([(\[,]\s*|[A-Za-z_]\s*:?= )["']$"""),
    Convention(Sort.SETTING, _WHOLE, before=r"""(?i)set_?default\(["']$"""),  # viper and config-rs
    Convention(Sort.SETTING, (Sort.MEMBER,), file_has=b"BaseSettings"),  # pydantic
    Convention(
        Sort.ROUTE,
        _STRINGS,
        before=r"""(?i)(\b(app|router|routes?|api|bp|mux|server|r|e|g|\w*(router|group))(\.|::)\w+\(|route\(|mapping\("""
        r"""|^\s*[@#\[]+(http)?(get|post|put|patch|delete)\(|\bpath\(|\bprefix="""
        r"""|(?-i:\.(GET|POST|PUT|PATCH|DELETE))\(|^\s*(get|post|put|patch|delete) )\s*["'`][^"'`]*$""",
    ),
    Convention(
        Sort.LABEL,
        _WHOLE,
        before=r"""(?i:\b(name|id|use|key)(["']|: \w+)?\s*[:=]|(tool|command|register|task|event|route)\w*\(|\bcase)"""
        r"""\s*["']$|\b[A-Z][A-Z_]+\b[^=(]*=\s*["']$""",
    ),
)
#: After the name of a variable or a flag: its default.
_DEFAULT = re.compile(
    r"""["']?(?:,(?:\s*"\w?",)?|[)\]]?\s*(?:\|\||\?\?|or\b)|:-)\s*(["']?[\w./:@+-]{1,80}["']?)\s*(?:[);,}]|$)"""
)


def by_convention(fact: Fact, before: str, after: str, data: bytes) -> Iterator[Fact]:
    """What else the fact is, given the text around its name."""
    found = set()
    for row in CONVENTIONS:
        if fact.sort not in row.written_as or row.sort in found:
            continue
        if row.fits_file(fact.path) and row.fits_line(fact.name, before, after) and row.file_has in data:
            found.add(row.sort)
            yield fact._replace(sort=row.sort, value=fact.value or _default(row.sort, after))


def _default(sort: Sort, after: str) -> str | None:
    if sort is Sort.FLAG and "default" in after:
        return literal_value(after)
    match = _DEFAULT.match(after) if sort in (Sort.ENV, Sort.FLAG, Sort.SETTING) else None
    if not match or match[1].strip("\"'").startswith("-"):
        return None
    return match[1] if after.startswith(":-") else literal_value(match[1])
