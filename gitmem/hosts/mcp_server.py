"""Memory as MCP tools. Each opens the workspace anew, since the server outlives many commits."""

import os
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal

from mcp import MCPError
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import INVALID_PARAMS, ToolAnnotations
from pydantic import Field

import gitmem
from gitmem.api import Memory, searching
from gitmem.base.errors import GitmemError
from gitmem.base.printable import printable
from gitmem.memory.config import Notify
from gitmem.memory.files import StoreName
from gitmem.memory.untrusted import Quote, delimited
from gitmem.memory.workspace import Workspace
from gitmem.recall.sessions import Session
from gitmem.repo.stamps import worktree_of
from gitmem.upkeep.dream.dreaming import dream
from gitmem.upkeep.init.starting import init
from gitmem.upkeep.notes.sorting import notes
from gitmem.upkeep.update.updating import update

INSTRUCTIONS = (
    "This project's memory, kept in git. Call `load` at the start of a task unless gitmem's notes are already "
    "in context, and `remember` when a gotcha, a decision or a command is worth keeping."
)
_REVIEW_BYTES = 40_000
#: Clients cut a long result, so all of memory is read so many lines at a time.
_LINES_AT_A_TIME = 30
READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)
ADDS = ToolAnnotations(
    read_only_hint=False, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)
CHANGES = ToolAnnotations(read_only_hint=False, destructive_hint=True, open_world_hint=False)

EntryId = Annotated[str, Field(description="An entry's id, or any unambiguous part of it.")]
SessionId = Annotated[
    str,
    Field(
        description="The `--session` that gitmem's notes gave, else your shell's $GITMEM_SESSION, "
        "$CLAUDE_CODE_SESSION_ID or $CODEX_SESSION_ID."
    ),
]
Store = Annotated[
    StoreName, Field(description="team is committed, local stays in this clone, global is the user's own.")
]


class _Server(MCPServer):
    async def call_tool(self, name: str, arguments: dict[str, Any], *args: Any, **kwargs: Any) -> Any:
        """Unknown arguments are dropped, since clients add their own. A slip is not: `local` would be shared."""
        tools = {tool.name: tool for tool in await self.list_tools()}
        if name not in tools:  # The specification makes this an error of the protocol, not of a tool.
            raise MCPError(INVALID_PARAMS, f"Unknown tool: {name}")
        known = list(tools[name].input_schema["properties"])
        for word in (word for word in arguments if word not in known):
            meant = "store" if word in ("local", "global", "global_") else word
            if near := get_close_matches(meant, known, n=1, cutoff=0.8):
                raise ToolError(f"{name} has no argument {word!r}, so nothing was done; use `{near[0]}`")
        return await super().call_tool(name, arguments, *args, **kwargs)


def server(session: str | None) -> MCPServer:
    # Cursor may start a server in the home folder, and names the project in this variable.
    project = os.environ.get("WORKSPACE_FOLDER_PATHS", "")
    if os.path.isdir(project) and (not worktree_of(os.getcwd()) or Path.cwd() == Path.home()):
        os.chdir(project)
    tools = _Tools(session)
    served = _Server("gitmem", instructions=INSTRUCTIONS, version=version("gitmem"), log_level="WARNING")
    # `remember` removes the entry that it `replaces`.
    listed = (
        (READS, "load search check review"),
        (ADDS, "verify pin"),
        (CHANGES, "remember forget unpin upkeep"),
    )
    for hints, names in listed:
        for function in (getattr(tools, name) for name in names.split()):
            description = " ".join(function.__doc__.split())
            served.add_tool(function, description=description, annotations=hints, structured_output=False)
    return served


def _with_notices(job: Callable[[Notify], str]) -> str:
    """The result, then the notices that the command line prints to stderr."""
    notices: list[str] = []
    try:
        text = job(notices.append)
    except (GitmemError, OSError) as error:
        raise ToolError(printable(str(error))) from None
    except Exception as error:  # The server would give no cause.
        raise ToolError(printable(f"internal error: {error!r}; please report it")) from error
    return printable("\n".join([text, *(f"Notice: {notice}" for notice in notices)]))


def _ask(job: Callable[[Memory], str], session: str | None = None) -> str:
    """For the jobs that the API offers."""
    return _with_notices(lambda notify: job(gitmem.open(Path.cwd(), session=session, notify=notify)))


def _answer(job: Callable[[Workspace], str]) -> str:
    return _with_notices(lambda notify: job(Workspace(Path.cwd(), notify)))


class _Tools:
    def __init__(self, session: str | None) -> None:
        self._session = session

    def _find(self, session: str) -> Session:
        return Session.find(Path.cwd(), session or self._session)

    def load(
        self,
        paths: Annotated[Sequence[str], Field(description="Files or folders; gives only their notes.")] = (),
        task: Annotated[str, Field(description="The task at hand; what bears on it comes first.")] = "",
        session: SessionId = "",
    ) -> str:
        """What to know about this project now, within a budget. Lines that are false today are marked STALE."""
        return _ask(lambda memory: memory.load(paths, task=task).text, session or self._session)

    def search(self, query: str, limit: Annotated[int, Field(ge=1)] = searching.LIMIT) -> str:
        """Find passages in all of memory, best first, each with its file and line."""

        def job(memory: Memory) -> str:
            passages = [result.for_agent() for result in memory.search(query, limit=limit)]
            return "\n\n".join(passages) or "Nothing matches; try other words."

        return _ask(job)

    def check(
        self, staged: Annotated[bool, Field(description="Judge only what the staged change breaks.")] = False
    ) -> str:
        """Find lines of memory that the code has made false. Run it after renaming or removing things."""
        return _ask(lambda memory: memory.check(staged=staged).render() or "Nothing is stale.")

    def review(
        self,
        staged: Annotated[bool, Field(description="Review only the staged change.")] = False,
        base: Annotated[str, Field(description="A branch or commit; review the commits since it.")] = "",
        all: Annotated[
            bool,
            Field(description="Every line not yet verified. Verify or correct those given, and call again."),
        ] = False,
        files: Annotated[Sequence[str], Field(description="Only these memory files.")] = (),
        format: Annotated[Literal["text", "prompt"], Field(description="prompt is a work order.")] = "text",
        limit: Annotated[int | None, Field(ge=0)] = None,
    ) -> str:
        """The lines of memory that a change may have made false, each with the diff that concerns it. By
        default: uncommitted changes first, then the lines whose code has changed the most. Correct those that
        are false, and call `verify` with FILE:LINE for those that are still true."""

        def job(memory: Memory) -> str:
            most = _LINES_AT_A_TIME if all and limit is None else limit
            found = memory.review(files, staged=staged, base=base or None, limit=most, all=all)
            if format == "prompt":  # It delimits what it quotes.
                return found.render(format)
            return delimited([Quote("memory and the diff", found.render(), _REVIEW_BYTES)])

        return _ask(job)

    def remember(
        self,
        text: Annotated[
            str, Field(description="A short title, then two or three sentences. Code in backticks.")
        ],
        category: Annotated[str, Field(description="Such as gotchas, decisions or conventions.")] = "",
        paths: Annotated[Sequence[str], Field(description="Globs; it loads when these are touched.")] = (),
        watch: Annotated[
            Sequence[str], Field(description="PATH or PATH#SYMBOL; it turns suspect when that changes.")
        ] = (),
        replaces: Annotated[str, Field(description="The id of an entry that this supersedes.")] = "",
        store: Store = "team",
    ) -> str:
        """Keep a gotcha, a decision with its reason, or a command for later sessions. Returns the entry's id."""

        def job(memory: Memory) -> str:
            return memory.remember(
                text,
                category=category or None,
                paths=paths,
                watch=watch,
                replaces=replaces or None,
                local=store == "local",
                global_=store == "global",
            ).id

        return _ask(job)

    def verify(
        self,
        id: Annotated[
            str, Field(description="An entry's id, FILE:LINE, or a memory file for all its lines.")
        ] = "",
        ids: Annotated[Sequence[str], Field(description="Several of those, in one record.")] = (),
    ) -> str:
        """Clear an entry's SUSPECT mark, or take lines out of review. Call it only after reading the code and
        finding the text true."""
        return _ask(lambda memory: str(memory.verify(list(filter(None, [id, *ids])))))

    def forget(self, id: EntryId) -> str:
        """Remove an entry that is wrong or no longer needed. Git or the archive keeps its text."""
        return _ask(lambda memory: f"Forgot {memory.forget(id).id}.")

    def pin(self, text: str, session: SessionId = "") -> str:
        """Keep an instruction for this session alone. It is given again after compaction, and by `load`."""
        return _answer(lambda _: f"Pinned as {self._find(session).pin(text)}.")

    def unpin(self, number: int, session: SessionId = "") -> str:
        """Remove the pin that `load` lists under this number."""
        return _answer(lambda _: f"Unpinned: {self._find(session).unpin(number)}")

    def upkeep(
        self,
        job: Annotated[
            Literal["init", "update", "notes", "dream"],
            Field(
                description="init starts a memory bank and never overwrites; update catches memory up with recent "
                "commits and fixes renamed names; notes files the inbox as entries; dream consolidates."
            ),
        ],
        apply: Annotated[
            bool, Field(description="Write the changes. Otherwise they are only shown.")
        ] = False,
        store: Store = "team",
    ) -> str:
        """Maintain memory. Returns the changes, and a work order for what needs your judgement."""

        def run(workspace: Workspace) -> str:
            if job in ("notes", "dream"):
                step = notes if job == "notes" else dream
                return step(workspace, store, apply=apply).as_text()
            if store != "team":
                raise GitmemError(f"{job} works on the team's store here; leave out `store`")
            if job == "update":
                return update(workspace, apply=apply).as_text()
            if not apply:
                raise GitmemError("init has no preview, as it only adds files; call it with `apply`")
            return init(workspace, bank=True).as_text(diffs=False)

        return _answer(run)
