from importlib.util import find_spec

import click

from gitmem.base.errors import GitmemError
from gitmem.cli.console import session_option


@click.command("mcp")
@session_option
def command(session: str | None) -> None:
    """Serve memory to an agent over MCP, on stdin and stdout. It needs the extra `mcp`."""
    if not find_spec("mcp"):
        raise GitmemError(
            "the MCP server needs the extra `mcp`; run `pip install 'gitmem[mcp] @ git+URL'` with the URL "
            "that gitmem came from, or `pip install '.[mcp]'` in its source folder"
        )
    from gitmem.hosts.mcp_server import server

    server(session).run()
