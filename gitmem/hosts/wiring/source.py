"""Where teammates and CI get gitmem from: an address, and a commit or tag."""

import json
import os
import re
from dataclasses import dataclass
from importlib import metadata
from urllib.parse import urlsplit

from gitmem.base.errors import GitmemError

_EXAMPLE = "as in `--from https://github.com/OWNER/gitmem@REF`"
_REF = re.compile(r"\w[\w./+-]*")
_SCP_STYLE = re.compile(r"(?P<user>[\w.-]+@)(?P<host>[\w.-]+):(?P<path>[^/].*)")


@dataclass(frozen=True)
class InstallSource:
    url: str  # with no credentials
    ref: str
    host: str = ""  # empty for a folder on this machine
    path: str = ""  # on that host, such as OWNER/gitmem


def find_source(given: str | None) -> InstallSource:
    """What `--from` says, or else what the installer recorded of this gitmem."""
    if given is not None:
        return _parsed(given.strip())
    try:
        record = json.loads(metadata.distribution("gitmem").read_text("direct_url.json") or "{}")
        source = _parsed(f"{record['url']}@{record['vcs_info']['commit_id']}")
        if source.host:
            return source
    except (metadata.PackageNotFoundError, GitmemError, LookupError, TypeError, ValueError):
        pass
    raise GitmemError(
        f"this gitmem was not installed from a git address that others can reach; give one, {_EXAMPLE}"
    )


def parse_address(url: str) -> tuple[str, str, str]:
    """The address without credentials, query or path; its host; and its path. Raises ValueError."""
    if scp := _SCP_STYLE.fullmatch(url):
        return f"{scp['user']}{scp['host']}:", scp["host"], scp["path"]
    if "://" not in url:
        return "", "", url
    parts = urlsplit(url.removeprefix("git+"))
    port = f":{parts.port}" if parts.port else ""
    # Over ssh, the user's name picks the service and is no secret. Over http it is often a token.
    user = f"{parts.username}@" if parts.scheme == "ssh" and parts.username else ""
    host = parts.hostname or ""
    return f"{parts.scheme}://{user}{f'[{host}]' if ':' in host else host}{port}", host, parts.path


def repository_name(path: str) -> str:
    return path.strip("/").removesuffix(".git")


def _parsed(given: str) -> InstallSource:
    # No message repeats what was given, since that may hold a password.
    try:
        start, host, rest = parse_address(given)
    except ValueError:
        raise GitmemError(f"--from holds no address that git could read; write it {_EXAMPLE}") from None
    path, _, ref = rest.rpartition("@")
    if not path or (host and "@" in path) or not _REF.fullmatch(ref) or not given.isprintable():
        raise GitmemError(f"--from needs an address, then @ and a commit or tag, {_EXAMPLE}")
    if start:
        return InstallSource(start + path, ref, host, repository_name(path))
    if os.path.isdir(path):
        return InstallSource(os.path.abspath(path), ref)
    if re.fullmatch(r"[\w-]+/[\w.-]+", path):  # As a workflow's `uses` spells it.
        return InstallSource(f"https://github.com/{path}", ref, "github.com", repository_name(path))
    raise GitmemError(f"--from names neither an address nor a folder; write it {_EXAMPLE}")
