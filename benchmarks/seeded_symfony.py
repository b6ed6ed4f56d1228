"""Gives a copy of symfony/symfony memory to check: python benchmarks/seeded_symfony.py CLONE FOLDER

The copy has the shape of a seeded repository, with real code and history under it. The clone is only read.
"""

import re
import subprocess
import sys
from pathlib import Path
from random import Random

from seeded import BREAKS, ENTRIES, INSTRUCTION_BYTES
from seeded_code import NOUNS, VERBS
from seeded_memory import OTHER_LINES

_CLASS = re.compile(r"src/Symfony/Component/(?!.*(Tests|Resources)/).*\.php")
_METHOD = re.compile(r"public function ([a-z]+[A-Z]\w{8,})\(")


def build(clone: Path, root: Path) -> None:
    def git(*args):
        identity = ["-c", "user.name=Seed", "-c", "user.email=seed@example.com", "-c", "gc.auto=0"]
        return subprocess.check_output(["git", "-C", root, *identity, *args], encoding="utf-8")

    def commit(message):
        git("add", "-A")
        git("commit", "-qm", message)

    def code(path):
        return (root / path).read_text("latin-1")

    def said(path):
        method = _METHOD.search(code(path))
        claim = f"`{path}` holds `{Path(path).stem}`" + (
            f", so call `{method[1]}()` on it." if method else "."
        )
        other = random.choice(OTHER_LINES).format(noun=random.choice(NOUNS), verb=random.choice(VERBS))
        return f"- {claim}\n- {other}\n"

    subprocess.run(["git", "clone", "-q", "--shared", "--no-checkout", clone, root], check=True)
    # The last commit that edits PHP is the ordinary edit.
    last = git("rev-list", "-1", "--no-merges", "HEAD", "--", "*.php").strip()
    git("checkout", "-qB", "main", f"{last}^")
    random, edited = Random(1), git("diff-tree", "-r", "--name-only", "--no-commit-id", last).split()
    paths = [path for path in git("ls-files").splitlines() if _CLASS.fullmatch(path) and path not in edited]
    random.shuffle(paths)
    folder = next(path.rpartition("/")[0] for path in paths if path.count("/") == 5)
    paths = [path for path in paths if not path.startswith(f"{folder}/")]
    victims = [paths.pop() for _ in BREAKS]
    method = next(found[1] for path in paths if (found := _METHOD.search(code(path))))
    text = f"# Symfony\n\n- Start in `{folder}/`.\n- Call `{method}()` first.\n"
    text += "".join(f"- Read `{path}` before you change its callers.\n" for path in victims)
    paths = [path for path in paths if method not in code(path)]
    while len(text) < INSTRUCTION_BYTES:
        text += f"\n## {random.choice(NOUNS).title()}s\n\n" + "".join(said(paths.pop()) for _ in range(4))
    (root / "AGENTS.md").write_text(text)
    (root / ".gitmem/gotchas").mkdir(parents=True)
    for number in range(ENTRIES):
        entry = f"---\ncreated: 2025-01-01T{number // 60:02}:{number % 60:02}:00Z\n---\n{said(paths.pop())}"
        (root / f".gitmem/gotchas/2025-01-01-{number:04x}.md").write_text(entry)
    commit("Add memory")
    for path in victims:
        git("mv", path, path.replace(".php", "Base.php"))
        commit("Move a file")
    git("checkout", "-qb", "edit")
    git("checkout", last, "--", *edited)
    commit("Edit")
    git("checkout", "-qb", "rename", "main")
    for path in (root / name for name in git("grep", "-lw", method, "--", "*.php").splitlines()):
        path.write_bytes(path.read_bytes().replace(method.encode(), f"{method}Now".encode()))
    git("mv", folder, f"{folder}V2")
    commit("Rename a method and a folder")
    git("checkout", "-q", "main")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    build(Path(sys.argv[1]), Path(sys.argv[2]))
