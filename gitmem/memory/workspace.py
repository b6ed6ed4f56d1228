"""All the memory within reach of one folder."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from gitmem.base import places
from gitmem.base.errors import GitmemError, OutsideError
from gitmem.memory import disk
from gitmem.memory.auto_memory import auto_memory
from gitmem.memory.config import Config, Notify
from gitmem.memory.discovery import TEAM_CONFIG, discover
from gitmem.memory.document import FILE_LIMIT, UnreadableError
from gitmem.memory.files import MemoryFile, StoreName
from gitmem.memory.memo import Memo
from gitmem.memory.names import CANDIDATE_ENDINGS
from gitmem.memory.stores import Store
from gitmem.repo.letter_case import as_git_spells
from gitmem.repo.repository import NotARepositoryError, Repo
from gitmem.repo.snapshots import WorkTree

KODA_GLOBAL = "kodacode/KODACODE.md"


class Workspace:
    """What the CLI, the hooks and the MCP server hand to every function.

    It keeps what it has read, so open one for each request, and call `refresh` after a write.
    """

    def __init__(
        self, folder: Path, notify: Notify, *, online: bool = False, auto_memory: bool = False
    ) -> None:
        self.folder = folder
        #: Whether `files` has Claude Code's notes from the home folder. They are for their owner, not for agents.
        self.auto_memory = auto_memory
        self._notify = notify
        self._said: dict[str, None] = {}
        self._repo: Repo | NotARepositoryError
        try:
            self._repo = Repo.open(folder, online=online)
        except NotARepositoryError as error:
            self._repo = error

    def notify(self, notice: str) -> None:
        if notice not in self._said:
            self._said[notice] = None
            self._notify(notice)

    @property
    def notices(self) -> list[str]:
        """Those given so far."""
        return list(self._said)

    @property
    def in_repo(self) -> bool:
        return isinstance(self._repo, Repo)

    @property
    def repo(self) -> Repo:
        if isinstance(self._repo, NotARepositoryError):
            raise self._repo
        return self._repo

    def require_repo(self) -> Repo:
        """For work that means nothing outside a repository, even where it runs no git."""
        return self.repo

    def require_known_format(self) -> Config:
        """Reading the config refuses a newer format, which must happen before anything is written."""
        return self.config

    def branch(self) -> str | None:
        """None when HEAD is detached, and outside a repository."""
        return self.repo.branch() if self.in_repo else None

    @cached_property
    def work_tree(self) -> WorkTree:
        return WorkTree(self.repo)

    def store(self, name: StoreName) -> Store:
        if name == "global":
            return Store.of_user()
        return Store.team(self.repo) if name == "team" else Store.local(self.repo)

    @cached_property
    def config(self) -> Config:
        config = Config()
        names: tuple[StoreName, ...] = ("global", "team", "local") if self.in_repo else ("global",)
        for store in map(self.store, names):
            try:
                path = store.locate(store.config_file.name)
            except OutsideError:
                self.notify(f"{TEAM_CONFIG} leads outside the repository, so it is neither read nor written")
                continue
            name = TEAM_CONFIG if store.name == "team" else str(store.config_file)
            data = self.work_tree.read(name) if self.why_absent(name) else disk.read(path, FILE_LIMIT)
            config = config.overlaid(data, name, self.notify, team=store.name == "team")
        return config

    @cached_property
    def files(self) -> list[MemoryFile]:
        """Every memory file as it is on disk now: global, then the work tree's, then the local store's."""
        config = self.config
        files = self.store("global").files_on_disk()
        koda = Path(places.config_home(), KODA_GLOBAL)
        if koda.is_file():
            files.append(MemoryFile(koda.as_posix(), "instructions", koda, store="global", personal=True))
        if self.in_repo:
            files += discover(self.work_tree, config, self.notify) + self.store("local").files_on_disk()
            files += auto_memory(self.work_tree) if self.auto_memory else []
        return files

    def readable(self, files: Iterable[MemoryFile]) -> Iterator[MemoryFile]:
        """Those whose `document` can be had. Each of the others gets a notice with the cause."""
        for file in files:
            try:
                file.parse(self._front_matter)
            except UnreadableError as error:
                self.notify(str(error))
            else:
                yield file
        self._front_matter.save()

    @property
    def home(self) -> Path:
        """The folder that caches are kept for: the worktree, or outside one the global store."""
        return self.repo.root if self.in_repo else self.store("global").root

    @property
    def clone(self) -> Path:
        """As `home`, but one folder for all the worktrees of a repository."""
        return self.repo.common_dir if self.in_repo else self.home

    @cached_property
    def _front_matter(self) -> Memo:
        return Memo("front-matter", self.home, spare=5000)

    def locate(self, path: str) -> Path:
        """The real place on disk of a memory file's `path`, or of a new file in the work tree."""
        if Path(path).is_absolute():
            return Path(path).resolve()
        if reason := self.why_absent(path):
            raise GitmemError(f"{path} was left alone: {reason}")
        real = disk.in_work_tree(self.repo, self.repo.root / path)
        name = self.repo.relative(real)
        # As in discovery, a link may not turn an ignored file of another sort, such as .env, into memory.
        # A link to a folder above it changes no file's sort.
        linked = real.name != Path(path).name and not name.endswith(CANDIDATE_ENDINGS) and not real.is_dir()
        if linked and name not in self.work_tree.files:
            raise GitmemError(f"{path} is a link to {name}, which is not memory; make it a plain file")
        return real

    def why_absent(self, path: str) -> str | None:
        """For a file that git holds and the disk does not: it can be read, but not written."""
        if self.in_repo and path in self.work_tree.absent:
            folder = path.rpartition("/")[0] or path
            return f"it is outside this sparse checkout; `git sparse-checkout add {folder}` brings it in"
        return None

    def relative(self, typed: str) -> str:
        """A path as the user typed it, from the repository's root."""
        return as_git_spells(self.work_tree, self.repo.relative(self.folder / typed))

    def refresh(self) -> None:
        for kept in ("work_tree", "config", "files"):
            self.__dict__.pop(kept, None)
