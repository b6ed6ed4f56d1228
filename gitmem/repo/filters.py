"""Files that git converts on their way in, as it turns an LFS file into a pointer."""

from collections.abc import Sequence

from gitmem.base.decoding import path_bytes, path_text
from gitmem.repo.repository import Repo

_CONVERTING = ("filter", "ident", "working-tree-encoding")


def filtered(repo: Repo, paths: Sequence[str]) -> set[str]:
    """Those of the paths whose attributes ask for a conversion, other than of line endings."""
    if not paths:
        return set()
    names = path_bytes("".join(f"{path}\0" for path in paths))
    fields = path_text(repo.git.run("check-attr", "-z", "--stdin", *_CONVERTING, stdin=names)).split("\0")
    values = zip(fields[::3], fields[2::3], strict=False)
    return {path for path, value in values if value not in ("unspecified", "unset")}


def cleaned(repo: Repo, path: str, limit: int) -> bytes:
    """What `git add` would store for the file, cut one byte past `limit`."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="gitmem-") as objects:  # The repository may be read-only.
        elsewhere = {"GIT_OBJECT_DIRECTORY": objects}
        blob = path_text(repo.git.run("hash-object", "-w", "--", path, env=elsewhere)).strip()
        return repo.git.run("cat-file", "blob", blob, env=elsewhere)[: limit + 1]
