"""The trunk: the branch that others are merged into. Only local refs are asked."""

from collections.abc import Sequence
from dataclasses import dataclass

from gitmem.repo.repository import Repo

_USUAL_NAMES = ("main", "master", "trunk")
_LOCAL, _REMOTE = "refs/heads/", "refs/remotes/"
_FORMAT = "--format=%(refname) %(objectname) %(committerdate:unix) %(symref) %(upstream)"


@dataclass(frozen=True)
class Trunk:
    branch: str  # such as main
    name: str  # the newer of its refs, such as origin/main
    tip: str
    tips: tuple[str, ...]  # of all its refs, the local one first


@dataclass(frozen=True)
class _Ref:
    name: str
    tip: str
    time: str
    points_to: str
    upstream: str


def find_trunk(repo: Repo, configured: str) -> Trunk | None:
    """The branch of the `trunk` setting, else the remote's default one, one with a usual name, or the only one."""
    refs = _refs(repo)
    for branch, names in _candidates(repo, refs, configured):
        if found := [refs[name] for name in names if name in refs]:
            newest = _newest(repo, found)
            name = newest.name.removeprefix(_LOCAL).removeprefix(_REMOTE)
            return Trunk(branch, name, newest.tip, tuple(dict.fromkeys(ref.tip for ref in found)))
    return None


def trunk_branch(repo: Repo, configured: str, default: str = "") -> str:
    """The trunk's name, even where this clone has no ref for it. `default` is the remote's own word."""
    found = find_trunk(repo, configured or default)
    return found.branch if found else configured.removeprefix("origin/") or default or repo.branch() or "main"


def push_base(repo: Repo, configured: str, ref: str, old: str, tip: str) -> str:
    """The commit after which a push's own work starts. The push moves the remote's `ref` from `old` to `tip`."""
    trunk = find_trunk(repo, configured)
    is_trunk = trunk is not None and ref == f"{_LOCAL}{trunk.branch}"
    fork, kept = trunk and repo.merge_base(trunk.tips[-1], tip), repo.merge_base(old, tip)
    # After a rebase or a merge of the trunk, the old tip would make the trunk's commits this branch's own.
    if kept and (is_trunk or not fork or repo.contains(kept, fork)):
        return kept
    if fork and not (is_trunk and fork == tip):
        return fork
    return repo.git.text("rev-list", "--first-parent", "--max-parents=0", tip, "--")


def trunk_refs(repo: Repo, configured: str) -> list[str]:
    """Every ref that could move the trunk or make another branch the trunk, whether it exists or not."""
    return [
        f"{_REMOTE}origin/HEAD",
        *(name for _, names in _candidates(repo, _refs(repo), configured) for name in names),
    ]


def _refs(repo: Repo) -> dict[str, _Ref]:
    rows = repo.git.text("for-each-ref", _FORMAT, _LOCAL, _REMOTE)
    return {ref.name: ref for ref in (_Ref(*row.split(" ")) for row in rows.split("\n") if row)}


def _candidates(repo: Repo, refs: dict[str, _Ref], configured: str) -> list[tuple[str, list[str]]]:
    """Each branch that may be the trunk, with its local ref and then its remote one."""
    defaults = sorted(
        (ref.points_to for ref in refs.values() if ref.name.startswith(_REMOTE) and ref.points_to),
        key=lambda name: not name.startswith(f"{_REMOTE}origin/"),
    )
    if f"{_REMOTE}{configured}" in refs and f"{_LOCAL}{configured}" not in refs:
        remotes = [f"{_REMOTE}{configured}"]
    else:
        usual = [configured] if configured else _usual_names(repo, refs)
        remotes = [*([] if configured else defaults[:1]), *(f"{_REMOTE}origin/{name}" for name in usual)]
    found = []
    for remote in dict.fromkeys(remotes):
        branch = remote.split("/", 3)[-1]
        local = refs.get(f"{_LOCAL}{branch}")
        tracked = [local.upstream] if local and local.upstream.endswith(f"/{branch}") else []
        found.append((branch, list(dict.fromkeys([f"{_LOCAL}{branch}", *tracked, remote]))))
    return found


def _usual_names(repo: Repo, refs: dict[str, _Ref]) -> list[str]:
    local = [name.removeprefix(_LOCAL) for name in refs if name.startswith(_LOCAL)]
    if any(name in _USUAL_NAMES for name in local):
        return [*_USUAL_NAMES]
    others = [repo.git.maybe("config", "init.defaultBranch"), *(local if len(local) == 1 else ())]
    return [*_USUAL_NAMES, *filter(None, others)]


def _newest(repo: Repo, refs: Sequence[_Ref]) -> _Ref:
    """The one that holds the others. Where they have parted, the latest that is not HEAD itself."""
    tips = list(dict.fromkeys(ref.tip for ref in refs))
    if len(tips) > 1:
        tips = repo.git.text("merge-base", "--independent", *tips).split()
    return max(
        (ref for ref in refs if ref.tip in tips), key=lambda ref: (ref.tip != repo.head, int(ref.time or 0))
    )
