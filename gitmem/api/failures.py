"""The API raises one error, whatever went wrong outside it."""

from collections.abc import Iterator
from contextlib import contextmanager

from gitmem.base.errors import GitmemError


@contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"{error.filename or 'a file'}: {error.strerror or error}"
        raise GitmemError(f"{cause}; fix that and retry") from error
