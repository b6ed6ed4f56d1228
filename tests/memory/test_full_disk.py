"""Writers on a disk that really fills: a small tmpfs, in a mount namespace of its own."""

import json
import shutil
import sys

import pytest

from tests import shop
from tests.scratch import ScratchRepo

#: Runs a command with ever more room, from none until it is enough, and copies out what each run left.
FILLING = """
import contextlib, io, itertools, json, os, shutil, sys
from gitmem.cli.main import run

source, disk, results, *command = sys.argv[1:]
for pages in itertools.count():
    shutil.copytree(source, f"{disk}/repo")
    room = os.statvfs(disk)
    with open(f"{disk}/filler", "wb") as filler:
        filler.write(bytes((room.f_bavail - pages) * room.f_bsize))
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()) as err:
        with contextlib.chdir(f"{disk}/repo"):
            code = run(command)
    print(json.dumps([code, err.getvalue()]))
    shutil.move(f"{disk}/repo", f"{results}/{pages}")
    os.unlink(f"{disk}/filler")
    if code != 2:
        break
"""
FACTS = ("The gateway retries each call.", "Invoices are numbered", "Deployed the queue", "Receipts are sent")
_MOUNTED = ("unshare", "-rm", "sh", "-c", 'mount -t tmpfs -o size=2m none "$0" && exec "$@"')


def memory(repo):
    """Each file's text, without what differs from run to run."""
    files = shop.bytes_under(repo.root)
    kept = (data for path, data in files.items() if path.suffix == ".md" and path.name != "notes.md")
    return sorted(data.decode().rpartition("---\n")[2] for data in kept)


@pytest.mark.parametrize(
    "command",
    [
        ("remember", "--replaces", "retries", "The gateway retries twice."),
        ("forget", "retries"),
        ("check", "--fix", "--fail-on=never"),
        ("init", "--bank"),
        ("notes", "--apply"),
        ("dream", "--apply"),
    ],
    ids=lambda command: command[0],
)
def test_a_full_disk_loses_nothing_and_a_second_run_finishes(repo, tmp_path, command):
    disk = tmp_path / "disk"
    disk.mkdir()
    if not shutil.which("unshare") or repo.spawn(*_MOUNTED, disk, "true").code:
        pytest.skip("this user cannot mount a tmpfs in a namespace")
    shop.build(repo)
    repo.git("mv", "src/mail.py", "src/receipts.py")
    repo.write({".gitmem/gotchas/retries.md": f"{FACTS[0]}\n"})

    result = repo.spawn(*_MOUNTED, disk, sys.executable, "-c", FILLING, repo.root, disk, tmp_path, *command)

    assert result.code == 0, result.err
    *failures, _ = map(json.loads, result.out.splitlines())
    finished = memory(ScratchRepo(tmp_path / str(len(failures))))
    assert failures
    for pages, (_, err) in enumerate(failures):
        left = ScratchRepo(tmp_path / str(pages))
        assert "No space left on device" in err and err.count("\n") == 1
        texts = b"".join(shop.bytes_under(left.root).values()).decode("utf-8", "replace")
        assert all(fact in texts for fact in FACTS)
        assert left.gitmem(*command).code in (0, 1)
        assert memory(left) == finished
