"""The `gitmem` and `git mem` commands."""

import os
import sys


def main() -> None:
    args = sys.argv[1:]
    if "remind" in args and _is_silent_remind(args):
        return
    from gitmem.cli.main import run

    sys.exit(run(args))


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


if __name__ == "__main__":
    main()
