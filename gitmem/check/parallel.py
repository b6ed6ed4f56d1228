"""Spreads a long job over the machine's cores.

A process pool would leave its workers waiting for ever if a host killed the hook. These end by themselves.
"""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Any, BinaryIO, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MOST_WORKERS = 8


def spread(job: Callable[[T], R], items: Sequence[T]) -> list[R]:
    """The job's result for each item. It may run in another process, so it must neither write nor run git."""
    # What the first item makes it import and compile, the workers inherit.
    return [*map(job, items[:1]), *_shared_out(job, items[1:])]


def _shared_out(job: Callable[[T], R], items: Sequence[T]) -> list[R]:
    count = min(_cores(), len(items), _MOST_WORKERS)
    if count < 2:
        return list(map(job, items))
    results: list[Any] = [None] * len(items)
    with ExitStack() as stack:
        pipes = [None, *(_fork(job, items[first::count], stack) for first in range(1, count))]
        for first, pipe in enumerate(pipes):
            # What a worker failed to do is done here, where its error can be reported.
            results[first::count] = (pipe and _answer(pipe)) or map(job, items[first::count])
    return results


def _cores() -> int:
    # A fork is safe only on Linux, and only with one thread. CI, which seldom keeps a cache, runs there.
    if sys.platform == "linux" and threading.active_count() == 1:
        return len(os.sched_getaffinity(0))
    return 1


def _fork(job: Callable[[T], R], share: Sequence[T], stack: ExitStack) -> BinaryIO | None:
    """Starts a worker, which ends with the stack at the latest. None if the system allows no more."""
    if sys.platform == "win32":
        return None
    read_end, write_end = os.pipe()
    pipe = stack.enter_context(open(read_end, "rb"))  # noqa: SIM115
    with open(write_end, "wb") as out:
        try:
            worker = os.fork()
        except OSError:
            return None
        if not worker:
            try:
                pipe.close()
                pickle.dump(list(map(job, share)), out)
                out.flush()
            finally:
                os._exit(0)
    stack.callback(_end, worker)
    return pipe


def _answer(pipe: BinaryIO) -> Any:
    try:
        return pickle.load(pipe)
    except (EOFError, pickle.UnpicklingError):
        return None


def _end(worker: int) -> None:
    if sys.platform == "win32":
        return
    with suppress(ChildProcessError):  # A caller that ignores SIGCHLD has none to wait for.
        if not os.waitpid(worker, os.WNOHANG)[0]:
            os.kill(worker, signal.SIGKILL)
            os.waitpid(worker, 0)
