"""Puts a verdict into words. No logic may read them."""

from gitmem.check.claims import Verdict

_BY_CAUSE = {
    "gone": "{source} no longer defines {name}",
    "renamed": "{name} was renamed to {now} in {source}",
    "moved": "{source} no longer defines {name}; {now} does",
    "changed": "{name} is now {now} in {source}, not {token}",
    "missing": "{source} does not define `{name}`",
}
_BY_RULE = {
    ("path", "gone"): "{name} is gone",
    ("path", "moved"): "{name} moved to {now}",
    ("path", "changed"): "this file moved, so {token} leads nowhere",
    ("path", "missing"): "{name} is not in the repository",
    ("symbol", "missing"): "{name} is nowhere in the code",
    ("anchor", "gone"): "{source} no longer has the heading #{name}",
    ("skill", "gone"): "{source}, which defined {name}, is gone",
    ("command", "gone"): "{source} no longer defines `{name}`",
    ("service", "gone"): "{source} no longer defines the service `{name}`",
    ("package-manager", "gone"): "`{token}` needs {source}, which is gone",
    ("package-manager", "changed"): "{source} is gone: the project uses {now}, not {name}",
    ("env", "gone"): "nothing reads or sets {name} any more; {source} did",
    ("dependency", "gone"): "{source} no longer declares {name}",
    ("parameter", "gone"): "{name}() in {source} no longer takes {token}",
    ("call", "changed"): "{name}() in {source} now takes ({now})",
    ("subcommand", "gone"): "{source} no longer defines the subcommand {name}",
    ("route", "gone"): "{source} no longer serves {name}",
    ("literal", "gone"): "the code no longer has {name}; {source} did",
    ("literal", "renamed"): "{name} became {now} in {source}",
    ("list", "changed"): "this list had members of {name}, which {now}",
    ("count", "changed"): "{token} fitted {name}, which {now}",
    ("citation", "gone"): "{source} no longer has a line {name}",
    ("citation", "changed"): "{name} is no longer at {token}",
    ("citation", "moved"): "{name} is no longer at {token}; it is at line {now}",
    ("snippet", "gone"): "this snippet was copied from {source}, which no longer has this line",
    ("product", "gone"): "the code no longer mentions {name}; {source} did",
    ("task-body", "changed"): "{token} in {source} lost `{name}`, which this line mentions",
    ("signature", "changed"): "{token} in {source} lost `{name}`, which this line mentions",
    ("twin", "changed"): "this file was a copy of {source}, which was edited here; make the same edit",
    ("watch", "moved"): "{token} moved to {now}; `--fix` makes the entry watch it there",
    ("watch", "gone"): "{now}; fix the entry's `watch`, or forget the entry",
    (
        "watch",
        "changed",
    ): "{token} changed since this entry was verified; if it is still true, run `gitmem verify {name}`",
    (
        "watch",
        "unverified",
    ): "{token} has no fingerprint that this gitmem knows; if the entry is true, run `gitmem verify {name}`",
}
#: The reasons that a reader needs to know. `{}` is what the excuse found.
_REASONS = {
    "manifest-partly-read": ", but {}",
    "packages-partly-read": ", but {}",
    "services-unreadable": ", as far as its services can be read",
    "in-other-compose-file": ", but {} has one of that name",
    "still-configured": ", but {} still sets it up",
    "lingers-as-string": "; it lingers as a string in {}",
    "code-still-names-it": ", but {} still names it",
    "only-in-template": "; only {} still has it",
    "partial-clone": ", as far as this partial clone shows",
    "shallow-history": "; history is shallow, so no witness is in reach",
    "new-submodule": ", unless the submodule {} has it",
    "written-with-loss": ", in the change that wrote this line",
    "written-after-loss": ", before git first had this line",
}


def message(rule: str, token: str, verdict: Verdict) -> str:
    name, now = verdict.name, verdict.now
    if rule in ("list", "count"):
        name = name if name.endswith("/") else f"{name or 'a list'} in {verdict.source}"
        members = now.split("\n")
        signed = {"gained": "+", "lost": "-"}
        by_verb = {verb: [each[1:] for each in members if each[0] == sign] for verb, sign in signed.items()}
        now = " and ".join(f"{verb} {', '.join(items)}" for verb, items in by_verb.items() if items)
    form = _BY_RULE.get((rule, verdict.cause)) or _BY_CAUSE[verdict.cause]
    text = form.format(token=token, name=name, source=verdict.source, now=now)
    if verdict.cause == "missing" and now:
        text += f"; the nearest is {now}"
    return text + "".join(_REASONS.get(reason, "").format(detail) for reason, detail in verdict.reasons)


def generated_note(source: str | None, *, is_fixed_there: bool) -> str:
    if is_fixed_there:
        return f"; this file is generated from {source}, so generate it again once that is fixed"
    return f"; this file is generated, so fix {source or 'its source'} and generate it again"
