import threading
from http.server import ThreadingHTTPServer

import pytest

from tests.hosts.github.hub import Hub
from tests.hosts.github.stage import PROJECT


@pytest.fixture
def origin(repo):
    repo.commit({"README.md": "A project.\n"})
    repo.commit(PROJECT)
    return repo


@pytest.fixture
def hub(origin, serve):
    hub = Hub(origin)
    hub.url = serve(hub.handler())
    return hub


@pytest.fixture
def serve():
    """Starts a loopback server for a handler class, and gives its address."""
    servers = []

    def start(handler):
        handler.log_message = lambda *words: None  # It would land in the stderr of the Action under test.
        servers.append(server := ThreadingHTTPServer(("127.0.0.1", 0), handler))
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()
