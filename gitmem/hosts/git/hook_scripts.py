"""Puts gitmem's lines into a git hook's file beside what is there, and takes them out again."""

import os
import re
import shlex
from contextlib import suppress
from pathlib import Path

from gitmem.base.errors import GitmemError
from gitmem.memory import disk

_BEGIN, _END = "# >>> gitmem: `gitmem uninstall git` removes these lines", "# <<< gitmem"
_BLOCK = re.compile(rb"(?ms)^# >>> gitmem\b.*?^# <<< gitmem\r?\n")
_HEADER = b"#!/bin/sh\n# Made by `gitmem install git`.\n"
#: With the line by which Husky 8 starts the script anew, since what stands above that runs twice.
_SHELL_LINE = re.compile(
    rb"#![^\n]*[/ ](?:ba|da|k|z)?sh(?:[ \t][^\n]*)?\r?\n(?:\s*\. [^\n]*/_/husky\.sh\"?\r?\n)?"
)
#: One script may serve several hooks, and tell them apart by the name that it was called by.
_READS_ITS_NAME = re.compile(rb"basename|\$\{0#|argv\[[01]\]|\$PROGRAM_NAME|__file__\)\.(?:name|stem)")
_CHAINED = "chained"
_SCRIPT_LIMIT = 1024 * 1024

# No block may stop a teammate who has no gitmem. Each leaves stdin for the rest of the hook.
_BLOCKING = """\
case ",${{SKIP:-}}," in *,gitmem-check,*) ;; *)
  ({path}command -v gitmem >/dev/null || exit 0; gitmem hook git {event} </dev/null) || exit 1
esac"""
_ADVISORY = '({path}command -v gitmem >/dev/null && gitmem hook git {event} "$@" </dev/null) || true'
_PUSH = """\
gitmem_refs=$(cat)
if [ -n "$gitmem_refs" ]; then
  ({path}command -v gitmem >/dev/null && printf '%s\\n' "$gitmem_refs" | gitmem hook git pre-push) || true{lfs}
  exec <<GITMEM
$gitmem_refs
GITMEM
fi"""
# Git LFS installs no hook where a script stands, and a push would then upload none of its files.
_LFS = """
  if command -v git-lfs >/dev/null && [ -d "$(git rev-parse --git-common-dir)/lfs/objects" ]; then
    printf '%s\\n' "$gitmem_refs" | git lfs pre-push "$@" || exit 1
  fi"""


def read(script: Path) -> bytes:
    try:
        return disk.read(script, _SCRIPT_LIMIT) or b""
    except PermissionError:
        return b""


def is_executable(script: Path) -> bool:
    return script.is_file() and os.access(script, os.X_OK)


def has_block(script: Path) -> bool:
    return not script.is_symlink() and bool(_BLOCK.search(read(script)))


def is_only_ours(script: Path) -> bool:
    return _with_lf(_without_block(script)) in (b"", _HEADER)


def keeps_lfs_out(script: Path) -> bool:
    """Whether we made the script, or will, and nothing else in it may call Git LFS."""
    rest = _with_lf(_without_block(script))
    return not rest or (rest.startswith(_HEADER) and not re.search(rb"lfs|chained", rest))


def names_folder(text: bytes, fallback: Path) -> bool:
    return os.fsencode(shlex.quote(_posix(fallback))) in text


def block(event: str, fallback: Path | None = None, *, runs_lfs: bool = False) -> bytes:
    """`fallback` is a folder to look in after PATH, which is often bare in an editor or a git client."""
    path = f'PATH="$PATH":{shlex.quote(_posix(fallback))}; ' if fallback else ""
    template = _PUSH if event == "pre-push" else _BLOCKING if event.startswith("pre-") else _ADVISORY
    lines = template.format(path=path, event=event, lfs=_LFS if runs_lfs else "")
    return os.fsencode(f"{_BEGIN}\n{lines}\n{_END}\n")


def add(script: Path, lines: bytes, *, run_by_shell: bool = False) -> bool:
    """Whether it changed anything. Husky's files are `run_by_shell`, with no need of a #! or a mode."""
    old = read(script)
    editable = not script.is_symlink() and len(old) <= _SCRIPT_LIMIT
    shebang = _SHELL_LINE.match(old)
    if editable and _BLOCK.search(old):
        new = _BLOCK.sub(lambda _: lines, old)
        if _with_lf(new) == _with_lf(old) and (run_by_shell or is_executable(script)):
            return False
    elif not os.path.lexists(script):
        new = _HEADER + lines
    elif editable and (run_by_shell or (shebang and is_executable(script))):
        # Ours go first, since the script may end in `exit` or `exec`.
        start = shebang.end() if shebang else 0
        new = old[:start] + lines + old[start:]
    else:
        _chain(script, lines, run_by_shell)
        return True
    existed = script.exists()
    disk.write(script, new)
    if not (existed and run_by_shell) and not is_executable(script):
        script.chmod(0o755)
    return True


def remove(script: Path, event: str, *, restore: bool = True) -> bool:
    """Whether there was anything of ours. Without `restore`, a hook that we kept stays under that name."""
    if not has_block(script):
        return False
    rest = _with_lf(_without_block(script))
    # Another tool may have renamed our script since, or renamed it back.
    kept = [script.with_name(f"{name}.{_CHAINED}") for name in (event, f"{event}.legacy")]
    chained = next((path for path in kept if rest in _wrappers(path, event) and os.path.lexists(path)), None)
    if chained and restore:
        os.replace(chained, script)
        _remove_alias(script)
    elif rest == _HEADER:
        script.unlink()
    else:
        disk.write(script, _without_block(script))
    return True


def kept_as(script: Path) -> Path:
    """The name of the user's own hook, once a script of ours calls it."""
    return script.with_name(f"{script.name}.{_CHAINED}")


def finish_interrupted(script: Path) -> None:
    """Undoes what an install that was killed left behind, so that the user's hook is as it was."""
    kept, ours = kept_as(script), _unfinished(script)
    if not os.path.lexists(ours):
        return
    if os.path.lexists(script) and not has_block(script):
        kept.unlink(missing_ok=True)
    _remove_alias(script)
    ours.unlink()


def _without_block(script: Path) -> bytes:
    return _BLOCK.sub(b"", read(script))


def _with_lf(text: bytes) -> bytes:
    """Git may convert the line ends of a committed script on checkout."""
    return text.replace(b"\r\n", b"\n")


def _unfinished(script: Path) -> Path:
    return script.with_name(f".{script.name}.gitmem")


def _remove_alias(script: Path) -> None:
    with suppress(OSError):
        (script.parent / _CHAINED / script.stem).unlink(missing_ok=True)
        (script.parent / _CHAINED).rmdir()


def _chain(script: Path, lines: bytes, run_by_shell: bool) -> None:
    """What cannot take shell lines is kept under another name, and called by a script of ours."""
    kept = kept_as(script)
    if os.path.lexists(kept):
        # The project's set-up script may have put the same hook back, over ours.
        if not (kept.exists() and kept.is_symlink() == script.is_symlink() and read(kept) == read(script)):
            raise GitmemError(
                f"{kept} holds an earlier hook, which no longer runs; move or delete it, and retry"
            )
        kept.unlink()
    event, ours = script.name.removesuffix(".legacy"), _unfinished(script)
    disk.write(ours, b"")  # While it exists, `finish_interrupted` knows that the rest is left over.
    plain, by_name, by_shell = _wrappers(kept, event)
    wrapper = by_shell if run_by_shell else plain
    if not run_by_shell and _READS_ITS_NAME.search(read(script)):
        alias = script.parent / _CHAINED / event
        with suppress(OSError):  # Windows may not allow links.
            disk.inside(script.parent, alias.parent).mkdir(exist_ok=True)
            alias.unlink(missing_ok=True)
            alias.symlink_to(Path("..", kept.name))
            wrapper = by_name
    # Theirs is copied, and then replaced in one step, so it runs whenever this is killed or the disk fills.
    disk.write(ours, _HEADER + lines + wrapper.removeprefix(_HEADER))
    ours.chmod(0o755)
    import shutil

    shutil.copy2(script, kept, follow_symlinks=False)
    os.replace(ours, script)


def _wrappers(kept: Path, event: str) -> tuple[bytes, bytes, bytes]:
    """Our script without its block, for each way to call the hook that it replaced."""

    def calling(name: str, test: str = "-x", shell: str = "") -> bytes:
        call = f'hook="$(dirname "$0")/{name}"\n[ ! {test} "$hook" ] || exec {shell}"$hook" "$@"\n'
        return _HEADER + call.encode()

    return calling(kept.name), calling(f"{_CHAINED}/{event}"), calling(kept.name, "-f", "sh -e ")


def _posix(folder: Path) -> str:
    # In the shell of Git for Windows, the colon of C: would split PATH.
    return re.sub(r"^([A-Za-z]):", r"/\1", folder.as_posix())
