"""The one place where errors become exit codes. It needs no click, so that the fast path can share it."""

import io
import os
import sys
from collections.abc import Callable

from gitmem.base.errors import GitmemError
from gitmem.base.printable import printable, runner_safe


def notice(text: str) -> None:
    print(runner_safe(f"gitmem: {printable(text)}"), file=sys.stderr)


def exit_code(job: Callable[[], int]) -> int:
    """The job's own, or 2 after one line that gives the cause."""
    _set_up_streams()
    try:
        return _flushed(job)
    except BrokenPipeError:
        pass  # The reader has all that it wants, as after `| head`.
    except KeyboardInterrupt:
        print(file=sys.stderr)
        return 130
    except GitmemError as error:
        notice(str(error).replace("\n", "\\n"))  # A name in it may hold a line break.
    except OSError as error:
        notice(f"{error.filename or 'a file'}: {error.strerror or error}; fix that and retry")
    except MemoryError:
        notice("there was not enough memory; free some, or exclude the largest memory files, and retry")
    except Exception as error:
        if os.environ.get("GITMEM_DEBUG"):
            raise
        notice(f"internal error: {error!r}; please report it, with the output of GITMEM_DEBUG=1")
    return 2


def _set_up_streams() -> None:
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # The caller closed it.
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Windows would lengthen each line end, and `load` keeps to a budget in bytes.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def _flushed(job: Callable[[], int]) -> int:
    try:
        return job()
    finally:
        try:
            sys.stdout.flush()
        except OSError as error:
            # Python would try again on its way out, and print the failure as a traceback.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise OSError(error.errno, error.strerror, "standard output") from None
