"""The versions and tools that images, Compose files, workflows and pre-commit hooks run."""

import re
from typing import Any

from gitmem.base.formats import flat, items, read_yaml, string, table
from gitmem.facts.ecosystems.declarations import Manifest
from gitmem.facts.ecosystems.naming import versioned_by

#: A matrix may name these with no `-version`.
_LANGUAGES = frozenset("python node go ruby php java rust dotnet elixir otp deno bun swift".split())


def read(manifest: Manifest, text: str) -> None:
    if manifest.name == ".pre-commit-config.yaml":
        for repo in items(read_yaml(text), "repos"):
            for hook in items(repo, "hooks"):
                manifest.declare("uses", string(hook, "id"), string(repo, "rev") or "any")
    elif manifest.name.endswith((".yml", ".yaml")):
        data = table(read_yaml(text))
        # GitHub has jobs under `jobs`, Compose has services at the top, and GitLab has jobs there.
        for job in [data, *data.values(), *table(data, "jobs").values()]:
            _job(manifest, table(job))
    elif "dockerfile" in manifest.name or manifest.name == "containerfile":
        variables = dict(re.findall(r"""(?m)^(?:ARG|ENV) +(\w+)[= ]["']?([^\s"'$]+)""", text))
        _inputs(manifest, variables)
        for image in re.findall(r"(?mi)(?:^FROM\s+(?:--\S+\s+)?|^COPY --from=(?=\S+:))(\S+)", text):
            _image(manifest, re.sub(r"\$\{?(\w+)\}?", lambda match: variables.get(match[1], ""), image))


def _job(manifest: Manifest, job: dict[str, Any]) -> None:
    matrix = table(job, "strategy", "matrix")
    for inputs in [matrix, *items(matrix, "include"), job.get("env"), job.get("variables")]:
        _inputs(manifest, table(inputs))
    services = table(job, "services").values() or items(job, "services")
    for holder in [job.get("image"), job.get("container"), *services]:
        _image(manifest, string(holder) or string(holder, "image") or string(holder, "name"))
    for step in items(job, "steps"):
        action, _, ref = string(step, "uses").partition("@")
        name = action.rpartition("/")[2]
        if name and not action.startswith("."):
            manifest.declare("uses", name, ref if re.fullmatch(r"v?[\d.]+", ref) else "any")
        if name == "rust-toolchain" and re.fullmatch(r"1\.[\d.]+", ref):
            manifest.declare("uses", "rust", ref)
        _inputs(manifest, table(step, "with"), re.sub(r"^setup-|^action-|-action$|-setup$", "", name))
        manifest.declare("uses", name, string(step, "with", "version"))


def _image(manifest: Manifest, image: str) -> None:
    image = re.sub(r"\$\{\w+:?-([^}]*)\}", r"\1", image)  # a variable's default
    name, _, tag = image.partition("@")[0].rpartition("/")[2].partition(":")
    manifest.declare("uses", name, tag.partition("-")[0])


def _inputs(manifest: Manifest, inputs: dict[str, Any], tool: str = "") -> None:
    for key, value in inputs.items():
        name = {"version": tool, "toolchain": "rust"}.get(
            key, key if key in _LANGUAGES else versioned_by(key)
        )
        for version in flat(value).split() if name and "${{" not in flat(value) else ():
            manifest.declare("uses", name, version)
