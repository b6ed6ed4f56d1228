"""Imports gitmem once, and forks for each command that a client sends."""

import gc
import importlib
import marshal
import os
import pkgutil
import posix
import socket
import socketserver
import sys
import tempfile
import traceback
from pathlib import Path
from unittest import mock

import gitmem
from gitmem.__main__ import main
from tests import shop
from tests.forking.client import conditions
from tests.scratch import ScratchRepo

_LIBRARIES = ("filelock", "git", "markdown_it", "pathspec", "unidiff", "wcmatch.fnmatch", "yaml")
_LEFT_OUT = ("__main__", "mcp_server")
_CONDITIONS, _PARENT = conditions(), os.getppid()


class Command(socketserver.StreamRequestHandler):
    def handle(self):
        _, streams, _, _ = socket.recv_fds(self.request, 1, 3)
        theirs, argv, folder, variables = marshal.loads(self.rfile.read())
        if theirs != _CONDITIONS:
            self.wfile.write(b"declined")
            return
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
            os.close(stream)
        # The server's own objects would remember whether its streams could seek.
        sys.stdin, sys.stdout, sys.stderr = (
            open(number, mode, encoding="utf-8", errors="surrogateescape", closefd=False)  # noqa: SIM115
            for number, mode in enumerate("rww")
        )
        os.chdir(folder)
        os.environb.clear()
        os.environb.update(variables)
        sys.argv = argv
        os._exit = self.end  # The commit's check leaves that way.
        self.end(_exit_code())

    def end(self, code):
        sys.stdout.flush()
        sys.stderr.flush()
        self.wfile.write(b"%d" % code)
        posix._exit(code)


class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    max_children = request_queue_size = 100

    def service_actions(self):
        super().service_actions()
        if os.getppid() != _PARENT:  # The tests were killed.
            sys.exit()


def _exit_code():
    try:
        main()
    except SystemExit as end:
        return end.code or 0
    except Exception:
        traceback.print_exc()
        return 1
    return 0


def _warm_up():
    """Runs some commands here, so that no fork compiles their patterns and queries again."""
    with tempfile.TemporaryDirectory() as home, mock.patch.dict(os.environ):
        for name in [name for name in os.environ if name.startswith("XDG_")]:
            del os.environ[name]
        os.environ.update(HOME=home, GIT_CONFIG_NOSYSTEM="1")
        Path(home, ".gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
        repo = ScratchRepo.init(Path(home, "shop"))
        shop.build(repo)
        repo.git("mv", "src/mail.py", "src/receipts.py")
        for command in (("review", "--staged"), ("load",), ("remind",)):
            repo.gitmem(*command)


if __name__ == "__main__":
    server = Server(sys.argv[1], Command)
    print("listening", flush=True)
    ours = [module.name for module in pkgutil.walk_packages(gitmem.__path__, "gitmem.")]
    for name in (*_LIBRARIES, *ours):
        if not name.endswith(_LEFT_OUT):
            importlib.import_module(name)
    _warm_up()
    sys.modules["gitmem.hosts.git.pushing"]._SECONDS = 60  # A busy machine must not change what a test sees.
    sys.path.remove(os.getcwd())
    gc.freeze()
    server.serve_forever()
