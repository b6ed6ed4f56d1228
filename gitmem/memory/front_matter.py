"""Writes front matter, and reads it as people and other tools really write it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from gitmem.base.patterns import lazy

_ENTRY_KEYS = ("created", "paths", "watch", "branch", "always")
#: A block that has one of these keys was meant as front matter, even if it does not parse.
KNOWN_KEYS = frozenset({*_ENTRY_KEYS, "name", "description", "globs", "alwaysapply", "applyto"})
#: The commas between globs, and not those inside `{a,b}`.
LIST_COMMA = r",(?![^{]*\})"
_NULLS = ("null", "Null", "NULL", "~")
_BLOCK_LIMIT = 64 * 1024
_DEPTH_LIMIT = 20
_KEY = lazy(r"([A-Za-z_][\w.-]*)[ \t]*:(?:[ \t]+(.*))?$")

_GLOB_KEYS = ("paths", "globs", "applyto")
#: YAML would take `{src,lib}` for a mapping, and `!docs/**` for a tag, and complain of neither.
_UNQUOTED_GLOB = lazy(rf"(?i)(?:(?:{'|'.join(_GLOB_KEYS)})[ \t]*:[ \t]+\[?|\s*- +)(?:\{{[^:]*$|![^\s!]+\s*$)")


class BrokenFrontMatterError(ValueError):
    def __init__(self, cause: str, line: int) -> None:
        super().__init__(cause)
        self.line = line


def read_front_matter(lines: Sequence[str]) -> tuple[dict[str, Any], range]:
    """The mapping and the indexes of its lines. A file that merely opens with a rule has none."""
    nothing: tuple[dict[str, Any], range] = ({}, range(0))
    start = _opening_rule(lines)
    if start is None:
        return nothing
    end = next((index for index in range(start + 1, len(lines)) if lines[index].rstrip() == "---"), None)
    block = lines[start + 1 : end]
    if end == start + 1 == 1:
        return {}, range(2)
    first = _KEY.match(next((line for line in block if line.strip() and not line.startswith("#")), ""))
    if first is None:
        return nothing
    keys = [first] if end is None else [match for line in block if (match := _KEY.match(line))]
    meant = any(match[1].lower() in KNOWN_KEYS for match in keys)
    # Under a title, a rule with a blank line after it is only a rule.
    if any(line.strip() for line in lines[:start]) and not (meant and block[0].strip()):
        return nothing
    try:
        if end is None:
            raise BrokenFrontMatterError("it has no closing `---`; add one", start + 1)
        return _mapping(block, start + 2), range(start, end + 1)
    except BrokenFrontMatterError:
        if meant:
            raise
        return nothing


def front_matter_lines(meta: Mapping[str, Any]) -> list[str]:
    """The YAML between the two rules. Each text is quoted, so that every loader reads it back as that text."""
    from datetime import datetime

    from frontmatter.default_handlers import YAMLHandler
    from yaml import SafeDumper

    class Dumper(SafeDumper):
        pass

    tag = "tag:yaml.org,2002:"
    Dumper.add_representer(
        str, lambda to, text: to.represent_scalar(f"{tag}str", text, None if text in meta else '"')
    )
    Dumper.add_representer(list, lambda to, items: to.represent_sequence(f"{tag}seq", items, flow_style=True))
    Dumper.add_representer(
        datetime, lambda to, time: to.represent_scalar(f"{tag}timestamp", f"{time:%Y-%m-%dT%H:%M:%SZ}")
    )
    return YAMLHandler().export(dict(meta), Dumper=Dumper, sort_keys=False, width=_BLOCK_LIMIT).split("\n")


def _opening_rule(lines: Sequence[str]) -> int | None:
    """Blank lines and one title may stand above it."""
    titled = False
    for index, line in enumerate(lines):
        if line.rstrip() == "---":
            return index
        if line.startswith("# ") and not titled:
            titled = True
        elif line.strip():
            break
    return None


def _mapping(block: Sequence[str], first_line: int) -> dict[str, Any]:
    import yaml

    if sum(map(len, block)) + len(block) > _BLOCK_LIMIT:
        raise BrokenFrontMatterError("it is over 64 KB; move the text below it", first_line)
    block = [_quoted(line) if _UNQUOTED_GLOB.match(line) else line for line in block]
    try:
        loaded = _load("\n".join(block), first_line)
    except yaml.YAMLError:
        try:
            loaded = _load("\n".join(map(_quoted, _unwrapped(block))), first_line)
        except yaml.YAMLError as error:
            mark = getattr(error, "problem_mark", None)
            line = first_line + (min(mark.line, len(block) - 1) if mark else 0)
            cause = getattr(error, "problem", None) or "it is not YAML"
            raise BrokenFrontMatterError(f"{cause}; fix line {line}", line) from None
    if not isinstance(loaded, dict):
        raise BrokenFrontMatterError("it is not a list of `key: value` lines; fix it", first_line)
    seen = set()
    for number, text in enumerate(block, first_line):
        key = match[1].lower() if (match := _KEY.match(text)) else ""
        if key in seen and key in _ENTRY_KEYS:
            raise BrokenFrontMatterError(f"`{key}` is given twice; keep one", number)
        seen.add(key)
    return {str(key).lower(): "" if value in _NULLS else value for key, value in loaded.items()}


def _unwrapped(block: Sequence[str]) -> list[str]:
    """A value that runs on over several lines, on its first. Blanks keep the line numbers."""
    lines, open_at = list(block), None
    for index, line in enumerate(block):
        if match := _KEY.match(line):
            plain = (match[2] or "").strip()[:1] not in ("", *"|>[{\"'")
            open_at = index if plain and match[1].lower() not in _ENTRY_KEYS else None
        elif open_at is not None and line.strip():
            lines[open_at], lines[index] = f"{lines[open_at]} {line.strip()}", ""
    return lines


def _load(text: str, first_line: int) -> Any:
    import yaml
    from frontmatter.default_handlers import YAMLHandler

    # With the base loader every scalar stays a string, so the id 0123456 is no number.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    anchors, depth = set(), 0
    for event in yaml.parse(text, Loader=loader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > _DEPTH_LIMIT:
            raise BrokenFrontMatterError("it is nested too deeply; flatten it", first_line)
        if not isinstance(event, yaml.AliasEvent):
            anchors.add(getattr(event, "anchor", None))
        elif event.anchor in anchors:
            raise BrokenFrontMatterError("YAML aliases are not allowed; write the value out", first_line)
    return YAMLHandler().load(text, Loader=loader)


def _quoted(line: str) -> str:
    """Fixes what people write and YAML refuses: `globs: *.ts`, `description: Use when: x`, tabs."""
    import json

    line = re.sub(r"^\t+", lambda tabs: "  " * len(tabs[0]), line).translate(str.maketrans("“”", '""'))
    if item := re.match(r"(\s*- +)([*@!].*|\{[^:]*|\[[^\]]*\]+\S.*)$", line):
        return item[1] + json.dumps(item[2].strip())
    match = _KEY.match(line)
    value = (match[2] or "").strip() if match else ""
    if not match or value in ("", "|", ">", "|-", ">-", "|+", ">+"):
        return line
    if match[1].lower() in (*_GLOB_KEYS, "watch") and value[0] in "[{\"'":
        globs = _globs(value)
        return line if globs is None else f"{match[1]}: {json.dumps(globs, ensure_ascii=False)}"
    if re.fullmatch(r"\"[^\"]*\"|'[^']*'", value) or (value[0] == "[" and "]" not in value):
        return line
    return f"{match[1]}: {json.dumps(value, ensure_ascii=False)}"


def _globs(value: str) -> list[str] | None:
    """The globs in a value that opens as a YAML list, mapping or string does. None if it is meant as one."""
    if (
        re.search(r":\s", value)
        or value.count("[") != value.count("]")
        or value.count("{") != value.count("}")
    ):
        return None
    # `[id]/page.tsx` and `[id]/[slug]` open with a folder's name.
    if value[0] == "[" and not re.match(r"(?:\[[^\[\],]*\]|\[\[[^\[\],]*\]\])[^\s\]]", value):
        listed = re.fullmatch(r"\[(.*)\](?:\s+#.*)?", value)
        if not listed:
            return None
        value = listed[1]
    return [item.strip(" \"'") for item in re.split(LIST_COMMA, value)]
