"""No cloned config or memory makes a command read or write beyond the repository's own files."""

import itertools
import os

import pytest

from gitmem.hosts.table import HOSTS
from tests import shop

PRIVATE = "Kept apart from the shop."
FILE_LINKS = [
    *(f".gitmem/{name}" for name in ("config.toml", "notes.md", "gotchas/retries.md")),
    *(f".gitmem/bank/{name}.md" for name in ("tasks", "context", "tech")),
    *(".gitignore", "AGENTS.md", "CLAUDE.md", "MEMORY.md", "package.json", "src/auth.py"),
]


def assert_every_command_keeps_away(repo, folder):
    before = shop.bytes_under(folder)
    for command in [("load", "--all"), ("search", "kept", "apart"), ("update",), *shop.WRITING]:
        result = repo.gitmem(*command)
        assert PRIVATE not in result.out + result.err, command
        assert shop.bytes_under(folder) == before, command
    for base, _, names in os.walk(repo.root):
        for path in (repo.root / base / name for name in names):
            assert path.is_symlink() or path in before or PRIVATE.encode() not in path.read_bytes(), path


def private_folder(folder):
    folder.mkdir(exist_ok=True)
    for name in ("notes.md", "retries.md", "tasks.md", "context.md", "auth.py", "secret"):
        (folder / name).write_text(f"{PRIVATE}\n")
    return folder


def link(repo, name, target):
    path = repo.root / name
    repo.git("rm", "-rqf", "--ignore-unmatch", name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(os.path.relpath(target, path.parent))


@pytest.mark.parametrize("where", ["../outside", ".git/inside"])
@pytest.mark.parametrize(
    "names",
    [
        [".gitmem"],
        [".gitmem/.archive", "src", "memory-bank"],
        [".gitmem/bank", ".gitmem/facts", ".gitmem/gotchas"],
    ],
)
def test_folders_that_are_links(repo, names, where):
    shop.build(repo)
    folder = private_folder((repo.root / where).resolve())
    for name in names:
        link(repo, name, folder)
    repo.commit()

    assert_every_command_keeps_away(repo, folder)


@pytest.mark.parametrize(
    "target", ["../outside/notes.md", "../outside/missing.md", ".git/inside/notes.md", "ignored/secret"]
)
@pytest.mark.parametrize("names", [FILE_LINKS[:1], FILE_LINKS[1:]], ids=["config", "memory"])
def test_files_that_are_links(repo, names, target):
    repo.write({".git/info/exclude": "ignored/\n"})
    shop.build(repo)
    target = (repo.root / target).resolve()
    private_folder(target.parent)
    for name in names:
        link(repo, name, target)
    repo.commit()

    assert_every_command_keeps_away(repo, target.parent)


@pytest.mark.parametrize("absolute", [False, True])
def test_paths_in_config_and_memory(repo, tmp_path, absolute):
    folder = private_folder(tmp_path / "outside")
    out, far = (folder.as_posix(),) * 2 if absolute else ("../outside", "../../outside")
    repo.write(shop.FILES)
    repo.commit(
        {
            ".gitmem/config.toml": f'include = ["{out}/*"]\ngenerated = ["{out}/*"]\n'
            f'search_model = "{out}"\n[categories]\n"{far}" = ["invoices"]\n',
            ".gitmem/notes.md": f"## {far}\n\n- Invoices have no gaps. #{far}\n",
            ".gitmem/gotchas/retries.md": f'---\nwatch: ["{out}/auth.py"]\npaths: ["{out}/**"]\n'
            f"branch: {far}/x\ncategory: {far}\n---\nSee [it]({far}/notes.md).\n",
            "AGENTS.md": f"@{out}/notes.md\n\n## {out}\n\nAll is in `{out}/auth.py`.\n",
        }
    )
    repo.commit({"src/new/a.py": ""}, f"Add a module\n\nMemory: {far}: it is new.")

    assert_every_command_keeps_away(repo, folder)
    assert repo.gitmem("remember", "--category", far, "A fact.").code == 2
    assert repo.gitmem("init", f"{out}/AGENTS.md").code == 2


def test_a_folder_that_passes_for_a_repository_runs_nothing(repo, tmp_path):
    marker = tmp_path / "ran"
    config = f"[core]\nrepositoryformatversion = 0\nworktree = .\nfsmonitor = touch {marker.as_posix()}\n"
    posing = {"HEAD": "ref: refs/heads/main\n", "objects/keep": "", "refs/keep": "", "config": config}
    repo.commit({f"docs/{name}": text for name, text in posing.items()})

    assert repo.gitmem("load", cwd="docs").code == 0
    assert not marker.exists()


@pytest.mark.parametrize("linked", ["folders", "files"])
def test_installing_writes_through_no_link(repo, tmp_path, linked):
    folder = private_folder(tmp_path / "outside")
    repo.commit({".husky/pre-commit": "npm test\n"})
    repo.git("config", "core.hooksPath", ".husky")
    for target in HOSTS:
        repo.gitmem("install", target)
    written = repo.git("ls-files", "--others", "--modified").splitlines()
    repo.git("clean", "-fdq")
    repo.git("checkout", "--", ".")
    for name in {path.partition("/")[0] for path in written} if linked == "folders" else written:
        link(repo, name, folder if name not in written else folder / "secret")
    before = shop.bytes_under(folder)

    for command in itertools.product(["install", "uninstall"], HOSTS):
        assert PRIVATE not in repo.gitmem(*command).out
        assert shop.bytes_under(folder) == before, command
