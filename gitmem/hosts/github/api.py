"""As much of GitHub's REST API as the Action needs."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from email.message import Message
from http.client import HTTPException
from itertools import count
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import Request, urlopen

from gitmem.base.errors import GitmemError

_TRIES, _TIMEOUT, _LONGEST_WAIT = 3, 30, 60
_HEADERS = {
    "Accept": "application/vnd.github+json",
    "Content-Type": "application/json",
    "User-Agent": "gitmem",
    "X-GitHub-Api-Version": "2022-11-28",
}


class RefusedError(GitmemError):
    """The token may not do that."""


@dataclass(frozen=True)
class Api:
    url: str
    token: str = field(repr=False)

    def call(self, method: str, path: str, body: object = None) -> Any:
        return self._send(method, path, body)[0]

    def pages(self, path: str, **query: str) -> Iterator[Any]:
        # By number, not by the address in the Link header, so that the token goes nowhere else.
        for page in count(1):
            items, headers = self._send(
                "GET", f"{path}?{urlencode({**query, 'per_page': 100, 'page': page})}", None
            )
            yield from items
            if 'rel="next"' not in headers.get("Link", ""):
                return

    def _send(self, method: str, path: str, body: object, tries: int = _TRIES) -> tuple[Any, Message]:
        data = None if body is None else json.dumps(body).encode()
        request = Request(self.url + path, data, _HEADERS, method=method)
        request.add_unredirected_header("Authorization", f"Bearer {self.token}")
        try:
            with urlopen(request, timeout=_TIMEOUT) as response:
                return json.load(response), response.headers
        except HTTPError as error:
            with error:
                status, said = error.code, error.read()
                wait = _wait(error, said)
        except (OSError, HTTPException, ValueError) as error:
            raise GitmemError(f"GitHub gave no usable answer ({error}); run the job again") from None
        if wait is None and b"Actions is not permitted to create" in said:
            raise RefusedError(
                "this repository does not let Actions open pull requests; under Settings > Actions > General, "
                'turn on "Allow GitHub Actions to create and approve pull requests"'
            )
        if wait is None and status in (401, 403, 404):
            raise RefusedError(
                f"GitHub refused the token ({status}); give the job `pull-requests: write`, "
                "which a pull request from a fork never gets"
            )
        if wait is None:
            raise GitmemError(f"GitHub answered {status}; run the job again")
        if tries == 1 or wait > _LONGEST_WAIT:
            raise GitmemError("GitHub's rate limit is used up; run the job again later")
        time.sleep(wait)
        return self._send(method, path, body, tries - 1)


def _wait(error: HTTPError, said: bytes) -> float | None:
    """The seconds that GitHub asks us to wait, or None if this is no rate limit."""
    if error.code not in (403, 429):
        return None
    after, reset = error.headers.get("Retry-After", ""), error.headers.get("X-RateLimit-Reset", "")
    if after.isdigit():
        return int(after)
    if error.headers.get("X-RateLimit-Remaining") == "0" and reset.isdigit():
        return max(0, int(reset) - time.time())
    return _LONGEST_WAIT if error.code == 429 or b"rate limit" in said else None
