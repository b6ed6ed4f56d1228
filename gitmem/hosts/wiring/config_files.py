"""One more entry in another tool's config, which may be YAML, JSON or TOML."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from gitmem.base.formats import at, read_jsonc
from gitmem.hosts.wiring import jsonc, yaml_text
from gitmem.hosts.wiring.jsonc import Keys


def loads(name: str, text: str) -> dict[str, Any]:
    """`name` gives the format. Raises ValueError."""
    read = _toml_loads if name.endswith(".toml") else read_jsonc if _is_json(name) else yaml_text.loads
    settings = read(text) if text.strip() else None
    if settings is not None and not isinstance(settings, dict):
        raise ValueError("it holds no table of settings")
    return settings or {}


def with_entry(
    name: str, text: str, keys: Sequence[str], key: str | None, entry: Any, remark: str = ""
) -> str:
    """`text` with the entry in the table at `keys`, or with no `key` at the end of the list there."""
    settings = loads(name, text)
    keys, outer_key = list(keys), key
    table = _toml_table(text, keys, key, entry, remark) if name.endswith(".toml") else ""
    wrapped = entry
    while keys and not (isinstance(above := at(settings, keys[:-1]), dict) and keys[-1] in above):
        wrapped = [wrapped] if outer_key is None else {outer_key: wrapped}
        outer_key = keys.pop()
    wanted = _with(settings, keys, outer_key, wrapped)
    if table:
        new = text + table
        if not _reads_as(name, new, wanted):  # No header may add to an inline table or list.
            new = _edited_toml(text, keys, outer_key, wrapped, remark)
    elif _is_json(name):
        new = jsonc.appended(text if text.strip() else "{}\n", keys, outer_key, wrapped)
    else:
        new = yaml_text.appended(text, keys, outer_key, wrapped, remark)
    if not _reads_as(name, new, wanted):
        raise ValueError("its layout, such as a YAML alias, would make the new entry change other settings")
    return new


def without_entry(name: str, text: str, keys: Keys, remark: str = "") -> str:
    """`text` without the entry at `keys`, and without the tables that held nothing else."""
    if name.endswith(".toml"):
        return _without_toml(text, keys, remark)
    editor = jsonc if _is_json(name) else yaml_text
    text = jsonc.removed(text, keys) if editor is jsonc else yaml_text.removed(text, keys, remark)
    while isinstance(keys[-1], str) and (keys := keys[:-1]):
        if at(loads(name, text), keys) or editor.has_comment(text, keys):
            break
        text = editor.removed(text, keys)
    return text


def _is_json(name: str) -> bool:
    return name.endswith((".json", ".jsonc"))


def _with(holder: Any, keys: Sequence[str], key: str | None, value: object, name: str = "") -> Any:
    """The settings as they should become. It copies what it changes, since a YAML alias may share it."""
    if keys:
        return {**holder, keys[0]: _with(holder[keys[0]], keys[1:], key, value, keys[0])}
    if type(holder) not in (type(None), list if key is None else dict):
        raise ValueError(f"`{name}` is not a {'list' if key is None else 'table'}")
    return [*(holder or ()), value] if key is None else {**(holder or {}), key: value}


def _reads_as(name: str, text: str, wanted: object) -> bool:
    with suppress(ValueError):
        return loads(name, text) == wanted
    return False


def _toml_loads(text: str) -> Any:
    import tomlkit  # prek's configs use TOML 1.1, which tomllib refuses.

    return tomlkit.parse(text).unwrap()


def _toml_table(text: str, keys: Keys, key: str | None, entry: Mapping[str, object], remark: str) -> str:
    header = ".".join(map(str, keys))
    lines = [(f"[[{header}]]" if key is None else f"[{header}.{key}]") + (f"  # {remark}" if remark else "")]
    lines += [f"{name} = {_inline(value).as_string()}" for name, value in entry.items()]
    return ("\r\n" if "\r\n" in text else "\n").join([*[""] * bool(text), *lines, ""])


def _inline(value: object) -> Any:
    import tomlkit

    holder = tomlkit.array()
    holder.append(value)
    return holder.item(0)


def _edited_toml(text: str, keys: Sequence[str], key: str | None, value: object, remark: str) -> str:
    import tomlkit

    document = tomlkit.parse(text)
    holder = at(document, keys)
    if key is None:
        holder.add_line(_inline(value), comment=remark or None)
        holder.add_line(indent="")
    else:
        holder[key] = _inline(value)
    return tomlkit.dumps(document)


def _without_toml(text: str, keys: Keys, remark: str) -> str:
    import tomlkit

    # tomlkit counts the comments above the next table as this one's, so they would go with it.
    key = keys[-1] if isinstance(keys[-1], str) else None
    table = _toml_table(text, keys[:-1], key, at(_toml_loads(text), keys), remark)
    for written in (table, table.lstrip()):
        if written in text:
            return text.replace(written, "", 1)
    document = tomlkit.parse(text)
    del at(document, keys[:-1])[keys[-1]]
    return tomlkit.dumps(document)
