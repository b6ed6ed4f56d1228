"""Every glob that is not a line of .gitignore: `*`, `**`, `?`, `[a-z]` and `{a,b}`, alike on every system.

No glob is an error: one that is too costly to match stands for its own spelling. wcmatch is slow to
import, so it loads only once a name has the glob's fixed text.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from gitmem.base.patterns import lazy

_ALTERNATIVES_LIMIT = 64
_GLOBSTAR_LIMIT = 5
_MAGIC = lazy(r"[*?\[{\\]")
#: From the first bracket or brace to the last, so that nothing optional is taken for fixed text.
_VARYING = lazy(r"(?s)[\[{].*[\]}]|\*+/?|[?\\/]")
_BRACKET = lazy(r"(?<!\\)[\[\]]")
#: A folder as web routers name it: `[id]`, `[user-id]`, `[[...slug]]`. `[0-9]` and `[a-z]` are no names.
_ROUTE_FOLDER = lazy(r"(?<![^/])\[(?!(?:\w-\w)+\]|[!^])\[?[^/\[\]]+\]\]?(?=/)")


def matching(glob: str, paths: Iterable[str], *, anywhere: bool = False) -> list[str]:
    """The paths that the glob spells: whole or, with `anywhere`, from any of their folders on.

    `*` stays inside a folder, and `**` crosses any number.
    """
    return _select(f"**/{glob}" if anywhere else glob, paths, slashes=True)


def matching_names(pattern: str, names: Iterable[str]) -> list[str]:
    """The same for tasks, packages and git's pathspecs, where `*` also stands for a slash."""
    return _select(pattern, names, slashes=False)


def covers(globs: Sequence[str], paths: Sequence[str]) -> bool:
    """Whether a rule with these globs is for any of the paths.

    A glob with no folder in it counts at every depth, a folder covers all that it holds, and `!` takes
    back what earlier globs gave.
    """
    covered: set[str] = set()
    for glob in globs:
        found: set[str] = set()
        for one in alternatives(glob.removeprefix("!").removeprefix("./")):
            name, anywhere = one.strip("/"), "/" not in one.rstrip("/")
            for whole in (f"{name}/**", name):
                found.update(matching(whole, paths, anywhere=anywhere))
        covered = covered - found if glob.startswith("!") else covered | found
    return bool(covered)


def fixed_start(glob: str) -> str:
    """The text with which every match starts."""
    return _MAGIC.split(glob, 1)[0]


def fixed_text(glob: str) -> str:
    """The longest text that every match has."""
    return max(_VARYING.split(glob), key=len)


def bracket_readings(glob: str) -> list[str]:
    """The glob with its brackets as sets of characters, as in `*.[ch]`, and as text, as in `[id].tsx`."""

    def as_text(text: str) -> str:
        return _BRACKET.sub(r"\\\g<0>", text)

    return list(dict.fromkeys([_ROUTE_FOLDER.sub(lambda folder: as_text(folder[0]), glob), as_text(glob)]))


def _select(glob: str, names: Iterable[str], *, slashes: bool) -> list[str]:
    if not _MAGIC.search(glob):
        return [name for name in names if name == glob]
    fixed = fixed_text(glob)
    candidates = [name for name in names if fixed in name]
    if not candidates:
        return []
    is_match = _compiled(glob, slashes)
    return [name for name in candidates if name == glob or is_match(name)]


@lru_cache(maxsize=1024)
def _compiled(glob: str, slashes: bool) -> Callable[[str], bool]:
    from wcmatch import fnmatch
    from wcmatch import glob as path_glob

    # People write `src/**.ts` for `src/**/*.ts`.
    spelled = re.sub(r"(?<![^/])\*\*(?=[^/*])", "**/*", glob) if slashes else glob
    affordable = (one for one in alternatives(spelled) if one.count("**") <= _GLOBSTAR_LIMIT)
    readings = [reading for one in affordable for reading in bracket_readings(one)]
    flags = fnmatch.DOTMATCH | fnmatch.FORCEUNIX | fnmatch.CASE
    if slashes:
        return path_glob.compile(readings, flags=flags | path_glob.GLOBSTAR).match
    return fnmatch.compile(readings, flags=flags).match


def alternatives(glob: str) -> list[str]:
    """The glob with each choice that its braces give."""
    if "{" not in glob:
        return [glob]
    import bracex

    try:
        return bracex.expand(re.sub(r", +", ",", glob), keep_escapes=True, limit=_ALTERNATIVES_LIMIT)
    except (bracex.ExpansionLimitException, RecursionError):
        return [glob]
