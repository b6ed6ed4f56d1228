"""The `gitmem` and `git mem` commands."""

import os
import sys


def main() -> None:
    if sys.getfilesystemencoding() != "utf-8" and "utf8" not in sys._xoptions:
        # Git's paths are read as UTF-8, so under another locale Python would name other files.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    args = sys.argv[1:]
    if args == ["--plugin-protocol"]:  # How plugin/run.sh tells this gitmem from others of the name.
        return print("gitmem plugin 1")
    if "remind" in args and _is_silent_remind(args):
        return None
    if len(args) > 2 and args[0] == "hook" and args[1] != "git" and _is_silent_hook(args):
        return None
    import gc

    # Imports and listings make many objects and little garbage, and none needs collecting at the exit.
    gc.set_threshold(100_000)
    if args[:1] in (["check"], ["load"]) or args[:2] == ["hook", "git"]:
        from gitmem.cli import fast_path

        if (code := fast_path.run(args)) is not None:
            os._exit(
                code
            )  # Its output is flushed, and taking the interpreter apart would add a tenth to its time.
    from gitmem.cli.main import run

    code = run(args)
    gc.freeze()
    sys.exit(code)


def _is_silent_remind(args: list[str]) -> bool:
    """`remind` runs on every prompt, so its silence comes before click loads. Any doubt goes to click."""
    from gitmem.recall.quiet import nothing_changed
    from gitmem.recall.sessions import Session

    folder, session, named = os.curdir, None, False
    words = iter(args)
    for word in words:
        if word == "remind" and not named:
            named = True
        elif word.startswith("--session="):
            session = word.partition("=")[2]
        elif word == "--session" and (value := next(words, None)):
            session = value
        elif word == "-C" and not named and (value := next(words, None)):
            folder = os.path.join(folder, value)
        else:
            return False
    try:
        return named and os.path.isdir(folder) and nothing_changed(folder, Session.find(folder, session))
    except OSError:  # The current folder is gone.
        return False


def _is_silent_hook(args: list[str]) -> bool:
    """An agent's hooks run on every prompt and tool call, and mostly have nothing to say."""
    import io

    from gitmem.hosts.agents.payload import moment_of
    from gitmem.hosts.agents.quick import is_silent

    if not moment_of(args[2]) or sys.stdin is None or sys.stdin.isatty():
        return False
    data = sys.stdin.buffer.read()
    sys.stdin = io.TextIOWrapper(io.BytesIO(data), "utf-8")
    return is_silent(args[2], data)


if __name__ == "__main__":
    main()
