"""Make. What only make can work out, such as `$(shell …)`, becomes the wildcard `%`."""

import re

from gitmem.base.patterns import lazy
from gitmem.facts.ecosystems.declarations import Include, Manifest

#: The targets, what they need, and the recipe. A colon inside `$(…)` ends nothing, and `:=` makes no rule.
_RULE = lazy(
    r"^ *((?:[^#:=\n\t$]|(?<=\S)\t|\$\((?:[^()\n]|\((?:[^()\n]|\([^()\n]*+\))*+\))*+\)|\$\{[^}\n]*+\}|\$)++)"
    r"&?::?(?![:=])([^\n]*)((?:\n\t[^\n]*)*)",
    re.MULTILINE,
)
_VARIABLE = lazy(r"^ *(?:export |override )?([\w.-]+)[ \t]*(:{0,3}|[?+!])=([^#\n]*)", re.MULTILINE)
#: `lint: X = 1` sets a variable for a target, and does not define it.
_SETS_VARIABLE = lazy(r"\s*(?:(?:export|override|private)\s+)*[\w.-]+\s*[:?+!]*=")
_DIRECTIVE = lazy(r"(?:ifn?eq|ifn?def|else|export|vpath|[-s]?include)[\s(]")
_DEFINE = lazy(r"(?ms)^ *(?:export )?define[ \t]+(\S+).*?^ *endef")
_REFERENCE = lazy(r"\$+(?:\(([^$()]*)\)|\{([^${}]*)\}|(\w))")
#: The usual way to let a target take arguments: a rule for everything, which does nothing.
_NO_OP = lazy(r"[\s;@]*(:|true)?\s*")
_DEPTH_LIMIT, _LENGTH_LIMIT = 12, 5000


def read(manifest: Manifest, text: str) -> None:
    manifest.fragment = manifest.name not in ("makefile", "gnumakefile")
    text = text.replace("\\\n", " ")
    # A `define` holds rules only if something evaluates it. Most hold help text or shell code.
    evaluated = " ".join(re.findall(r"(?m)^[^\t#].*?\beval\s.*", text))
    text = _DEFINE.sub(lambda block: block[0] if block[1] in evaluated or manifest.fragment else "", text)
    if re.search(r"\beval\s[^=\n]*:(?![:=])", evaluated):
        manifest.unread = "it computes a task's name"
    variables = {"CURDIR": ".", "PWD": "."}
    for name, how, value in _VARIABLE.findall(text):
        earlier = variables.get(name, "") if how == "+" else ""
        variables[name] = "%" if how == "!" else f"{earlier} {value}".strip()[:_LENGTH_LIMIT]
    for optional, names in re.findall(r"(?m)^ *([-s]?)include[ \t]+([^#\n]*[^#\s])", text):
        _include(manifest, _expanded(names, variables), optional=bool(optional) or "wildcard" in names)
    for targets, needs, recipe in _RULE.findall(text.replace("\\:", "\0")):
        if _SETS_VARIABLE.match(needs) or _DIRECTIVE.match(targets):
            continue
        body = needs.partition("#")[0] + recipe
        for target in _expanded(targets, variables).replace("\0", ":").split():
            if "$" in targets and not target.startswith("."):
                manifest.computed_task("make", target, body)
            elif not target.startswith(".") and not (target == "%" and _NO_OP.fullmatch(body[:100])):
                manifest.task("make", target, body)


def _include(manifest: Manifest, names: str, *, optional: bool) -> None:
    for name in names.split():
        if re.search(r"(^|/)\.env|\.(d|env)$", name):  # variables, and what the compiler writes
            continue
        if not name.rpartition("/")[2].strip("%"):
            manifest.unread = manifest.unread or ("" if optional else "it computes an included file's name")
            continue
        # An unknown start is most often the makefile's own folder, or the repository's root.
        root = "../" * manifest.path.count("/")
        starts = ("", root) if name.startswith("%") else ("",)
        paths = tuple(start + re.sub(r"^%/?", "", name).replace("%", "*") for start in starts)
        manifest.to_include.append(Include(paths, read, optional, from_top=True))


def _expanded(text: str, variables: dict[str, str]) -> str:
    """Works out references from the innermost on."""
    for _ in range(_DEPTH_LIMIT):
        if "$" not in text or len(text) > _LENGTH_LIMIT:
            break
        text = _REFERENCE.sub(lambda match: _value(match[1] or match[2] or match[3] or "", variables), text)
    return "%" if "$" in text else re.sub(r"%+", "%", text)


def _value(reference: str, variables: dict[str, str]) -> str:
    function, _, rest = reference.partition(" ")
    first, *others = rest.split(",")
    words = others[-1].split() if others else []
    if match := re.fullmatch(r"([\w.-]+):([^=]*)=(.*)", reference):
        old, new = (side if "%" in match[2] else f"%{side}" for side in match.group(2, 3))
        return f"$(patsubst {old},{new},$({match[1]}))"
    if function == "patsubst" and len(others) == 2:
        start, _, end = first.partition("%")
        fits = (word for word in words if word == "%" or (word.startswith(start) and word.endswith(end)))
        changed = {word: others[0].replace("%", word.removeprefix(start).removesuffix(end)) for word in fits}
        return " ".join(changed.get(word, word) for word in words)
    if function in ("addprefix", "addsuffix"):
        return " ".join(first + word if function == "addprefix" else word + first for word in words)
    if function == "foreach" and len(others) == 2:  # Its variable is unknown here, so it is already `%`.
        return others[1]
    if function in ("wildcard", "sort", "strip", "abspath", "realpath"):
        return rest.replace("*", "%")
    if function in ("filter", "filter-out"):
        return " ".join(words)
    return variables.get(reference, "%")
