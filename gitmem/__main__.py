"""The `gitmem` and `git mem` commands."""

import sys


def main() -> None:
    from gitmem.cli.main import run

    sys.exit(run(sys.argv[1:]))


if __name__ == "__main__":
    main()
