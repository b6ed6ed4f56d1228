import asyncio
import os
import re
import sys

import pytest
from mcp import Client, MCPError, StdioServerParameters

from tests.review import stories


def drive(repo, story, started_in=None):
    async def connected():
        server = StdioServerParameters(
            command="gitmem",
            args=["mcp"],
            cwd=started_in or repo.root,
            env={**os.environ, "WORKSPACE_FOLDER_PATHS": str(repo.root)},
        )
        async with Client(server, read_timeout_seconds=120) as client:

            async def call(name, fails=False, **arguments):
                result = await client.call_tool(name, arguments)
                assert result.is_error == fails, result
                return result.content[0].text

            await story(client, call)

    asyncio.run(connected())


def test_a_client_keeps_finds_checks_and_tends_memory(repo):
    repo.commit({"src/auth.py": "def verify(): ...\n"})

    async def story(client, call):
        tools = (await client.list_tools()).tools
        assert {tool.name for tool in tools if tool.annotations.read_only_hint} >= {
            "load",
            "search",
            "check",
            "review",
        }
        assert all(tool.description for tool in tools)

        entry = await call(
            "remember", text="Tokens are checked in `src/auth.py`.", watch=["src/auth.py#verify"]
        )
        assert entry in await call("load")
        assert "Tokens are checked" in await call("search", query="token")
        repo.commit()
        repo.commit({"src/auth.py": "def verify(): return 1\n"})
        assert "suspect" in await call("check")
        assert "src/auth.py#verify" in await call("verify", id=entry)

        repo.commit()
        repo.git("mv", "src/auth.py", "src/tokens.py")
        assert "moved to src/tokens.py" in await call("check", staged=True)
        repo.commit()
        assert "preview" in await call("upkeep", job="update")
        await call("upkeep", job="update", apply=True)
        assert "`src/tokens.py`" in repo.read(f".gitmem/{entry}.md")

        repo.write({".gitmem/notes.md": "- The staging database resets on Mondays.\n"})
        await call("upkeep", job="notes", apply=True)
        assert "Mondays" in repo.gitmem("memories").out
        assert await call("upkeep", job="dream")
        assert "brief.md" in await call("upkeep", job="init", apply=True)

        assert await call("pin", text="Add no dependencies.", session="one") == "Pinned as 1."
        assert repo.gitmem("pins", "--session", "one").out == "1. Add no dependencies.\n"
        assert "Add no dependencies." in await call("unpin", number=1, session="one")

        assert await call("forget", id=entry) == f"Forgot {entry}."
        assert "gitmem memories" in await call("forget", fails=True, id=entry)
        assert "outside the repository" in await call("load", fails=True, paths=["../other"])

    drive(repo, story)


def test_a_client_reviews_its_change_and_verifies_a_line(repo):
    repo.commit(stories.FILES)
    repo.write({"src/parser.py": stories.PARALLEL})
    place = f"AGENTS.md:{stories.PARSED}"

    async def story(client, call):
        assert f"{place}: review:" in await call("review")
        assert f"{place}: review:" not in await call("review", staged=True)
        assert f"Verified {place}" in await call("verify", id=place)
        assert f"{place}: review:" not in await call("review")
        order = await call("review", all=True, format="prompt", files=["AGENTS.md"])
        places = [f"AGENTS.md:{number}" for number in re.findall(r"(?m)^(\d+): ", order)]
        assert order.startswith("# ") and len(places) > 1 and place not in places
        await call("verify", ids=places)
        assert "AGENTS.md:" not in await call("review", all=True)
        assert "no commit is named" in await call("review", fails=True, base="nowhere")

    drive(repo, story)


def test_without_the_extra_it_says_how_to_get_it_and_is_not_registered(repo, monkeypatch):
    monkeypatch.setitem(sys.modules, "mcp", None)

    refused = repo.gitmem("mcp")
    installed = repo.gitmem("install", "claude", "codex")

    assert repo.gitmem("mcp", "--help").code == 0
    assert (refused.code, "gitmem[mcp] @ git+URL" in refused.err) == (2, True)
    assert "lacks the extra" in installed.out
    assert not (repo.root / ".mcp.json").exists()
    assert not (repo.root / ".codex/config.toml").exists()


def test_a_slip_in_an_arguments_name_is_refused_and_every_failure_has_a_cause(repo, home):
    repo.commit({"AGENTS.md": "Be brief.\n"})

    async def story(client, call):
        assert "use `store`" in await call("remember", fails=True, text="Mine alone.", local=True)
        assert "use `paths`" in await call("remember", fails=True, text="For one file.", path="a.py")
        assert repo.git("status", "--porcelain") == ""
        assert "Be brief." in await call("load", added_by_the_client=True)
        assert "null" in await call("review", fails=True, base="a\0")
        with pytest.raises(MCPError, match="Unknown tool") as refusal:
            await call("recall")
        assert refusal.value.code == -32602

    drive(repo, story, started_in=home)
