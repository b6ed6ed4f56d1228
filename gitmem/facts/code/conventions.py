"""What libraries make of a name: a flag, a variable of the environment, a route. A row for each way."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from gitmem.base.patterns import lazy
from gitmem.facts.code.outline import literal_value
from gitmem.facts.fact import Fact, FactKind
from gitmem.facts.files import ending, is_config

_STRINGS = (FactKind.STRING, FactKind.MENTION)
_WHOLE = (FactKind.STRING,)
_NAMES = (FactKind.USE, FactKind.MEMBER, FactKind.LOCAL, FactKind.OPTION)
_ANY = (*_STRINGS, *_NAMES, FactKind.KEY)
_CAPITALS = r"[A-Z][A-Z0-9_]+"
_SETS_VARIABLES = ("env", "dockerfile", "yml", "yaml", "sh", "toml", "jsonc", "json", "service", "envrc")
_DECLARES_FLAG = r"""(?i)flag|option|argument|\barg\(|\blong\b|\bcase\b|==|signature|["']-\w["'],\s*["']$"""


class Convention(NamedTuple):
    """It applies where every field that is given fits."""

    kind: FactKind
    written_as: tuple[FactKind, ...]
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
    Convention(FactKind.FLAG, _STRINGS, r"--.*", _DECLARES_FLAG),
    Convention(
        FactKind.FLAG, _WHOLE, before=r"(?i)(flag|option|argument|\barg\b).{0,60}\([^()]*$|\blong\b|flag\b"
    ),
    # A shell script's `case`.
    Convention(FactKind.FLAG, _NAMES, r"--.*", after=r"[)|]|=\*\)", endings=("sh", "bash", "zsh")),
    Convention(FactKind.FLAG, (FactKind.MEMBER,), file_has=b"(long", endings=("rs",)),  # clap
    Convention(FactKind.FLAG, (FactKind.OPTION,), after=r".*typer\.Option"),
    Convention(FactKind.FLAG, (FactKind.MEMBER,), before=r"@(Option|Flag)\b", endings=("swift",)),
    Convention(FactKind.FLAG, _WHOLE, before=r"option :$", endings=("rb",)),  # Thor
    Convention(
        FactKind.SUBCOMMAND,
        _STRINGS,
        r"[^A-Z].*",  # A capital opens its help text.
        before=r"""(?i)(command|add_parser|\buse:|\bcase\b|\$signature|^\s*desc ).*["']$""",
        after="[\"' ]",
    ),
    # click and typer
    Convention(
        FactKind.SUBCOMMAND,
        (FactKind.DEFINITION,),
        before=r"@\w+\.command\(\)|@click\.(option|argument|pass_)",
    ),
    Convention(
        FactKind.SUBCOMMAND, (FactKind.MEMBER,), r"[A-Z][a-z]\w*", file_has=b"Subcommand", endings=("rs",)
    ),
    Convention(
        FactKind.ENV,
        _ANY,
        _CAPITALS,
        r"""(\$\{?|env\.|env:"?|\bexport |-e |secrets\.|vars\.)$""",
        in_config=True,
    ),
    Convention(
        FactKind.ENV, _ANY, _CAPITALS, after=r"""["']?\s*[:=]""", endings=_SETS_VARIABLES, in_config=True
    ),
    Convention(
        FactKind.ENV, (*_WHOLE, *_NAMES), _CAPITALS, r"(?i)env|alias|getproperty|config(uration)?[\[(.]"
    ),
    # const { PORT } = process.env
    Convention(FactKind.ENV, _NAMES, _CAPITALS, after=r"[^{}]*\}\s*=\s*[\w.]*\benv\b"),
    # Passed to a helper or kept in a constant. A string that is compared or returned is an error code.
    Convention(FactKind.ENV, _WHOLE, r"[A-Z0-9]+_[A-Z0-9_]+", r"""([(\[,]\s*|[A-Za-z_]\s*:?= )["']$"""),
    Convention(FactKind.SETTING, _WHOLE, before=r"""(?i)set_?default\(["']$"""),  # viper and config-rs
    Convention(FactKind.SETTING, (FactKind.MEMBER,), file_has=b"BaseSettings"),  # pydantic
    Convention(
        FactKind.ROUTE,
        _STRINGS,
        before=r"""(?i)(\b(app|router|routes?|api|bp|mux|server|r|e|g|\w*(router|group))(\.|::)\w+\(|route\(|mapping\("""
        r"""|^\s*[@#\[]+(http)?(get|post|put|patch|delete)\(|\bpath\(|\bprefix="""
        r"""|(?-i:\.(GET|POST|PUT|PATCH|DELETE))\(|^\s*(get|post|put|patch|delete) )\s*["'`][^"'`]*$""",
    ),
    Convention(
        FactKind.LABEL,
        _WHOLE,
        before=r"""(?i:\b(name|id|use|key)(["']|: \w+)?\s*[:=]|(tool|command|register|task|event|route)\w*\(|\bcase)"""
        r"""\s*["']$|\b[A-Z][A-Z_]+\b[^=(]*=\s*["']$""",
    ),
)
#: After the name of a variable or a flag: its default.
_DEFAULT = lazy(
    r"""["']?(?:,(?:\s*"\w?",)?|[)\]]?\s*(?:\|\||\?\?|or\b)|:-)\s*(["']?[\w./:@+-]{1,80}["']?)\s*(?:[);,}]|$)"""
)


def by_convention(fact: Fact, before: str, after: str, data: bytes) -> Iterator[Fact]:
    """What else the fact is, given the text around its name."""
    found = set()
    for row in CONVENTIONS:
        if fact.kind not in row.written_as or row.kind in found:
            continue
        if row.fits_file(fact.path) and row.fits_line(fact.name, before, after) and row.file_has in data:
            found.add(row.kind)
            yield fact._replace(kind=row.kind, value=fact.value or _default(row.kind, after))


def _default(kind: FactKind, after: str) -> str | None:
    if kind is FactKind.FLAG and "default" in after:
        return literal_value(after)
    match = _DEFAULT.match(after) if kind in (FactKind.ENV, FactKind.FLAG, FactKind.SETTING) else None
    if not match or match[1].strip("\"'").startswith("-"):
        return None
    return match[1] if after.startswith(":-") else literal_value(match[1])
