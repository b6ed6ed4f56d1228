"""What an agent is told at each moment of its session, whichever agent it is."""

import shlex
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from gitmem.base.errors import GitmemError, OutsideError
from gitmem.hosts.agents import quick, stop_review
from gitmem.hosts.agents.dialects import Dialect
from gitmem.hosts.agents.payload import PROJECT, Payload, clone_of
from gitmem.hosts.agents.quick import COMPACTED, HANDED, HELD, NUDGE
from gitmem.memory import disk
from gitmem.memory.banks import find_bank
from gitmem.memory.untrusted import CLOSE, OPEN, one_line
from gitmem.memory.workspace import Workspace
from gitmem.recall.host_files import HostFiles
from gitmem.recall.load.items import LoadRequest, size
from gitmem.recall.load.loading import load, mark_given
from gitmem.recall.remind import neighbours, place
from gitmem.recall.remind.reminding import remind
from gitmem.recall.sessions import Session
from gitmem.recall.tasks import Workflow, read_tasks
from gitmem.recall.touched import drop_sieve, news_of
from gitmem.recall.verdicts import verdicts
from gitmem.recall.workflows import clear_match, marked_text, name_terms
from gitmem.text.terms import letters

# These state facts: a host may take text that is worded as an order for an injection.
_KEEPING = (
    "If this work turned up a gotcha, a decision with its reason or a command that later sessions need, "
    "`{}` keeps it."
)
LARGE_REPLY = f"The last reply was a large one. {_KEEPING}"
NEARLY_FULL = f"The context is nearly full, and compaction drops details. {_KEEPING}"
LASTING_RULE = "This prompt states a rule that may outlast the session. If it should, `{}` keeps it."
QUEUED = "Queued with gitmem for the end of this work:"
#: Marks of what is in the agent's context now. A start or a compaction clears them.
_IN_CONTEXT = "context"
_LEAST_ROOM = 600


def answer(workspace: Workspace, dialect: Dialect, payload: Payload, moment: str, route: str) -> str:
    """The text for the model, or none. `route` tells one config's hook from another's for the same event."""
    session = payload.session()
    with ExitStack() as stack:
        # Tools run side by side, and two configs may fire at once. Read-only state has nothing to guard.
        with suppress(GitmemError):
            session.keep(PROJECT, payload.project)
            stack.enter_context(disk.locked(Path(session.folder, ".lock")))
        return _Answer(workspace, dialect, payload, session).to(moment, route)


class _Answer:
    def __init__(self, workspace: Workspace, dialect: Dialect, payload: Payload, session: Session) -> None:
        self.workspace, self.dialect, self.payload, self.session = workspace, dialect, payload, session
        self.parts: list[str] = []
        self.began = time.time_ns()

    def to(self, moment: str, route: str) -> str:
        if moment != "stop":
            stop_review.note_baseline(
                self.workspace, self.session, afresh=moment == "start" and self._is_arrival()
            )
        if moment == "start":
            if self._is_new_start(route):
                self._start()
            return self._text()
        if moment == "sub-agent":
            if moment in self.dialect.speaks and self._is_new_start(route, "sub-agents"):
                self._start_sub_agent()
            return self._text()
        self._note_size(moment)
        speaks = moment in self.dialect.speaks
        if moment == "stop":
            self._stop()
        elif speaks:
            self._catch_up()
        if moment == "prompt":
            self._prompt()
        elif moment == "tool" and speaks:
            self._tool()
        if speaks or not self._text():
            return self._text()
        self.parts.insert(0, self.session.read(HELD) or "")
        self.session.keep(HELD, self._text())
        return ""

    def _text(self) -> str:
        text = "\n\n".join(filter(None, self.parts))
        if QUEUED in text:  # The queue is gone once it is taken, so none of it may be cut.
            return text
        return text.encode("utf-8", "backslashreplace")[: self.dialect.limit].decode("utf-8", "ignore")

    def _room(self) -> int:
        limit = min(self.workspace.config.load_budget, self.dialect.limit)
        return max(limit - sum(size(part) + 1 for part in self.parts if part), min(limit, _LEAST_ROOM))

    def _is_new_start(self, route: str, group: str = "starts") -> bool:
        """Where two configs both fire, the second start of one is the second start of the other."""
        if not self.payload.session_id:
            return True
        number = 0
        while not self.session.first_time(f"{route} {number}", group):
            number += 1
        return self.session.first_time(str(number), group)

    def _is_arrival(self) -> bool:
        """Whether others may have worked here since this session last did. After a compaction, none has."""
        source = self.payload.text("source")
        return source == "resume" or (not self.payload.session_id and source != "compact")

    def _start(self) -> None:
        workspace, session = self.workspace, self.session
        session.clear(_IN_CONTEXT)
        drop_sieve(session)
        self._take(COMPACTED)
        # `load` says where the session is and what memory holds, so only the rest is news.
        moves = () if session.first_time("started") else (place.folder, place.head)
        news = remind(
            workspace, session, parts=(*moves, place.operation, place.upstream, neighbours.neighbours)
        )
        self.parts.append("\n".join(news))
        if self.payload.session_id and not self.dialect.exports_session:
            name = shlex.quote(one_line(self.payload.session_id))
            self.parts.append(
                f"`gitmem pin`, `pins`, `unpin`, `queue` and `load`, and their MCP tools, take `--session {name}` here."
            )
        loaded = load(workspace, session, self._request(workspace))
        self.parts.insert(0, loaded.text)
        mark_given(session, loaded, afresh=True)
        self._tasks()

    def _start_sub_agent(self) -> None:
        """It gets memory and the main session's pins, and uses up nothing that the main session waits for."""
        loaded = load(self.workspace, self.payload.main_session(), self._request(self.workspace))
        self.parts.append(loaded.text if loaded.items or loaded.active else "")
        if self.payload.text("agent_id"):  # Without an id, its later hooks look like the main session's.
            mark_given(self.session, loaded, afresh=True)
            self._tasks()

    def _request(self, workspace: Workspace, paths: Sequence[str] = ()) -> LoadRequest:
        """For the memory that the agent neither reads by itself nor has turned off."""
        request = LoadRequest(paths, budget=self._room(), unasked=True)
        if not workspace.in_repo:
            return request
        project, opened = self.payload.project, paths if self.payload.opens_a_file else ()
        # It has read the same files in another worktree of this clone, and none in another clone.
        is_bare = self.payload.text("agent_type") in self.dialect.bare_sub_agents or clone_of(
            project
        ) != clone_of(str(workspace.folder))
        try:
            start = workspace.relative(project)
        except OutsideError:
            start, opened = "", ()
        files = HostFiles(self.dialect.reader, workspace, start)
        return request._replace(
            host_files={} if is_bare else files.read(opened), turned_off=files.turned_off()
        )

    def _note_size(self, moment: str) -> None:
        large = self.workspace.config.large_reply_tokens
        full = moment == "compacting" or self.payload.context_share >= quick.NEARLY_FULL
        if full and self.session.first_time("full", _IN_CONTEXT, unsure=False):
            self.session.keep(NUDGE, self._offer(NEARLY_FULL))
        elif large and self.payload.reply_tokens >= large:
            self.session.keep(NUDGE, self._offer(LARGE_REPLY))
        if moment == "compacting":
            self.session.keep(COMPACTED, "yes")

    def _offer(self, text: str) -> str:
        return self.dialect.remember and text.format(self.dialect.remember)

    def _catch_up(self) -> None:
        self.parts += [self._take(HELD), self._take(NUDGE)]
        if self.session.read(COMPACTED):
            self._start()

    def _take(self, record: str) -> str:
        text = self.session.read(record)
        return text if text and self.session.keep(record, "") else ""

    def _prompt(self) -> None:
        self.parts.append("\n".join(remind(self.workspace, self.session)))
        tasks, prompt = self._tasks(), self.payload.prompt
        # Some hosts pass the stop hook's text through the prompt hook.
        if any(ours in prompt for ours in (QUEUED, stop_review.OPENING, stop_review.QUESTION)):
            return
        self._take(HANDED)
        # Two configs may both fire. Only a digest of the prompt names the mark.
        if self.payload.states_a_rule and self.session.first_time(prompt, _IN_CONTEXT):
            self.parts.append(self._offer(LASTING_RULE))
        task = clear_match(tasks, prompt)
        if task and self.session.first_time(task.text, _IN_CONTEXT):
            self.parts.append(self._shown(task))

    def _tasks(self) -> list[Workflow]:
        workspace = self.workspace
        tasks = read_tasks(workspace) if workspace.in_repo else []
        file = workspace.repo.root / find_bank(workspace).path("tasks") if workspace.in_repo else ""
        names = [(sorted(map(letters, stems)), needed) for stems, needed in map(name_terms, tasks)]
        quick.keep_digest(self.session, workspace.config.large_reply_tokens, str(file), names)
        return tasks

    def _shown(self, task: Workflow) -> str:
        opening = (
            f"A documented task matches this request, at {one_line(task.file, 300)}:{task.lines.start + 1}"
        )
        steps = marked_text(self.workspace, task, verdicts(self.workspace))
        whole = f"{opening}:\n{OPEN}\n{steps}\n{CLOSE}"
        return whole if size(whole) <= self._room() else f"{opening}."

    def _tool(self) -> None:
        for folder, named in self.payload.paths_by_folder().items():
            workspace, paths = self.workspace, []
            if folder != self.payload.folder:
                workspace = Workspace(Path(folder), workspace.notify)
            for path in named if workspace.in_repo else ():
                with suppress(OutsideError):  # It is outside the repository.
                    paths.append(workspace.relative(path))
            if paths and self._room() > min(_LEAST_ROOM, workspace.config.load_budget - 1):
                request = self._request(workspace, paths)
                self.parts.append(
                    news_of(workspace, self.session, request, group=_IN_CONTEXT, since=self.began)
                )

    def _stop(self) -> None:
        # The turn that a hand-over started gets no other, or an agent that queues again would never end.
        continuing = self.payload.fields.get("stop_hook_active", self.session.read(HANDED))
        if continuing or self.payload.is_paused or self.payload.text("status") in ("aborted", "error"):
            return
        # What a person queues in their own terminal has no agent's id, so it lands in the default session.
        sessions = (self.session, Session.of_worktree(self.payload.folder))
        waiting = sum(size(prompt) + 2 for session in sessions for prompt in session.queued())
        room = self.dialect.limit - waiting - 100
        review = stop_review.text_for_stop(self.workspace, self.session, room, self.dialect.remember)
        if prompts := [prompt for session in sessions for prompt in session.take_queue()]:
            self.parts += [QUEUED, *dict.fromkeys(prompts)]
        self.parts.append(review)
        if prompts or review:
            self.session.keep(HANDED, "yes")
