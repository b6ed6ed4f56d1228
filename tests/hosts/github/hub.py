"""As much of GitHub's API as the Action uses, after its documentation."""

import json
import re
import time
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlsplit

BOT, PERSON = {"login": "github-actions[bot]", "type": "Bot"}, {"login": "someone", "type": "User"}
FORBIDDEN = (403, {"message": "Resource not accessible by integration"}, {"X-RateLimit-Remaining": "900"})


class Hub:
    """Pull request 7 is the one being checked. `setbacks` are answers to give before the real ones."""

    def __init__(self, origin):
        self.origin, self.user, self.author, self.refusal = origin, BOT, PERSON, None
        self.comments, self.pulls, self.setbacks, self.times, self.writes = [], [], [], [], 0

    def answer(self, method, path, query, body):
        if self.setbacks:
            return self.setbacks.pop(0)
        path = path.removeprefix("/repos/team/project")
        if method == "GET":
            return self._read(path, query)
        if self.refusal:
            return self.refusal
        if len(body["body"]) > 65_536:
            return 422, {"message": "Validation Failed"}, {}
        self.writes += 1
        if (method, path) == ("POST", "/issues/7/comments"):
            self.comments.append({"id": len(self.comments), "user": self.user, **body})
            return 201, self.comments[-1], {}
        if (method, path) == ("POST", "/pulls"):
            assert all(pull["state"] == "closed" for pull in self.pulls)
            head = {"ref": body["head"], "sha": self._tip(body["head"])}
            self.pulls.append({**body, "number": 100 + len(self.pulls), "state": "open", "head": head})
            return 201, self.pulls[-1], {}
        folder, _, number = path.rpartition("/")
        item = self.pulls[int(number) - 100] if folder == "/pulls" else self.comments[int(number)]
        item.update(body)
        return 200, item, {}

    def _read(self, path, query):
        if path == "/user":
            return FORBIDDEN if self.user is BOT else (200, self.user, {})
        if path == "/pulls/7":
            return 200, {"user": self.author, "head": {"sha": self._tip("topic")}}, {}
        if re.fullmatch(r"/commits/\w+/pulls", path):
            return 200, [{"user": self.author, "merged_at": "2026-01-01T00:00:00Z"}], {}
        items = {"/issues/7/comments": self.comments, "/pulls": self.pulls[::-1]}[path]
        size, page = min(int(query.get("per_page", 30)), 100), int(query.get("page", 1))
        more = {"Link": f'<{path}?page={page + 1}>; rel="next"'} if len(items) > page * size else {}
        return 200, items[(page - 1) * size : page * size], more

    def _tip(self, branch):
        # Not `rev-parse`: the Action may be running in this process, with GIT_DIR set to its checkout.
        return self.origin.git("ls-remote", str(self.origin.root), f"refs/heads/{branch}").split()[0]

    def handler(hub):
        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                assert self.headers["Authorization"] == "Bearer sesame"
                hub.times.append(time.monotonic())
                url, data = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
                query = dict(parse_qsl(url.query))
                status, body, headers = hub.answer(self.command, url.path, query, data and json.loads(data))
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.write(json.dumps(body).encode())

            do_POST = do_PATCH = do_GET

        return Handler
