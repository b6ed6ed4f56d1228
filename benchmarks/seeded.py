"""Builds a seeded repository: python benchmarks/seeded.py usual|large FOLDER

Its memory has 20 stale claims, of every kind, broken at even steps through the whole of its history.
The branches `edit` and `rename` each hold one more commit, for a benchmark to stage.
"""

import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path
from random import Random

import seeded_memory as memory
from seeded_code import DEPENDENCIES, FILES_PER_FOLDER, SCRIPTS, Manifests, modules

SCALES = {"usual": 1, "large": 10}
FILES, COMMITS, INSTRUCTION_BYTES, ENTRIES = 5000, 2000, 30_000, 200
BREAKS = ("path", "symbol", "env", "value", "command", "path", "symbol", "dependency", "version", "path") * 2
_ROOT_BYTES, _NESTED_BYTES = 10_000, 5000
_START, _STEP_SECONDS = 1_600_000_000, 7200


class Project:
    """Writes its history as a stream for `git fast-import`."""

    def __init__(self, scale, stream):
        self.scale, self.stream, self.random, self.commits = scale, stream, Random(1), 0
        self.manifests = Manifests()
        self.modules = modules((FILES - ENTRIES) * scale, self.random)
        # Each line that is to be broken has a folder to itself, of which no other line speaks.
        reserved = (len(BREAKS) + 2) * FILES_PER_FOLDER
        *self.victims, self.renamed, self.moved = self.modules[:reserved:FILES_PER_FOLDER]
        self.described = self.modules[reserved:]
        self.busy = self.random.sample(self.modules, len(self.modules) // 10)

    def write(self):
        self.commit(self.first_files(), "Start the shop")
        total = COMMITS * self.scale
        breaks = {total * (2 * n + 1) // (2 * len(BREAKS)): n for n in range(len(BREAKS))}
        for number in range(1, total):
            files = self.edit(self.random.choice([1, 1, 2, 3, 3, 8]))
            if number in breaks:
                files |= self.broken(BREAKS[breaks[number]], self.victims[breaks[number]])
            if number % (COMMITS // ENTRIES) == 1:
                day = f"{datetime.fromtimestamp(self.now, UTC):%Y-%m-%d}"
                files.update([memory.entry(number // 10, day, self.described, self.random)])
            if number % 50 == 0:
                self.manifests.dependencies["react"] = f"^4.1.{number}"
                files |= self.manifests.files()
            self.commit(files, f"Tune the timeouts, step {number}")
        self.commit(self.edit(3), "Tune three more timeouts", "edit")
        self.commit(self.rename(), "Rename a function and a folder", "rename")

    @property
    def now(self):
        return _START + self.commits * _STEP_SECONDS

    def commit(self, files, message, branch="main"):
        """None deletes a file."""
        self.commits += 1
        parts = [f"commit refs/heads/{branch}\ncommitter Seed <seed@example.com> {self.now} +0000\n"]
        parts.append(f"data {len(message)}\n{message}\n" + "from refs/heads/main\n" * (branch != "main"))
        self.stream.write("".join(parts).encode())
        for path, text in files.items():
            record = f"D {path}\n" if text is None else f"M 644 inline {path}\ndata {len(text)}\n{text}\n"
            self.stream.write(record.encode("ascii"))

    def first_files(self):
        doomed = [*zip(BREAKS, self.victims, strict=True), ("symbol", self.renamed), ("folder", self.moved)]
        root = memory.root_file([memory.claim(*pair) for pair in doomed if pair[0] in memory.CLAIMS])
        files = {module.path: module.text() for module in self.modules} | self.manifests.files()
        files["AGENTS.md"] = memory.filled(root, _ROOT_BYTES, self.described, self.random)
        areas = {}
        for module in self.described:
            areas.setdefault(module.folder.rpartition("/")[0], []).append(module)
        for area in list(areas)[: (INSTRUCTION_BYTES * self.scale - _ROOT_BYTES) // _NESTED_BYTES]:
            files[f"{area}/AGENTS.md"] = memory.filled(f"# {area}\n", _NESTED_BYTES, areas[area], self.random)
        return files

    def edit(self, count):
        """An ordinary change. As in real projects, a tenth of the files get half of the edits."""
        edited = [self.random.choice(self.random.choice([self.busy, self.modules])) for _ in range(count)]
        for module in edited:
            for index in self.random.sample(range(len(module.functions)), 2):
                module.numbers[index] = self.random.randrange(10, 900)
                module.callees[index] = self.random.choice(module.functions)
        return {module.path: module.text() for module in edited}

    def broken(self, kind, module):
        """A change that makes one claim of this kind false."""
        manifests = self.manifests
        match kind:
            case "path":
                old, module.path = module.path, module.path.replace("_", "_base_")
                return {old: None, module.path: module.text()}
            case "symbol":
                return self.rename_function(module)
            case "env":
                module.variable = module.variable.replace("_URL", "_ORIGIN")
            case "value":
                module.value += 1
            case "command":
                manifests.scripts.remove(next(name for name in SCRIPTS if name in manifests.scripts))
            case "dependency":
                del manifests.dependencies[next(n for n in DEPENDENCIES if n in manifests.dependencies)]
            case "version" if manifests.node == 20:
                manifests.node = 22
            case "version":
                manifests.go = "1.24"
        return {module.path: module.text(), **manifests.files()}

    def rename_function(self, module):
        old = module.functions[0]
        new = module.functions[0] = f"{old}2"
        callers = [each for each in self.modules if old in each.callees]
        for caller in callers:
            caller.callees = [new if name == old else name for name in caller.callees]
        return {each.path: each.text() for each in (module, *callers)}

    def rename(self):
        files = self.rename_function(self.renamed)
        folder = self.moved.folder
        for module in (module for module in self.modules if module.folder == folder):
            files |= {module.path: None, module.path.replace(folder, f"{folder}_v2"): module.text()}
        return files


def build(size: str, root: Path) -> None:
    subprocess.run(["git", "init", "-q", "-b", "main", root], check=True)
    with subprocess.Popen(["git", "fast-import", "--quiet"], cwd=root, stdin=subprocess.PIPE) as importer:
        Project(SCALES[size], importer.stdin).write()
    if importer.returncode:
        sys.exit("git fast-import failed")
    # A clone's pack has the newest version of a file whole, and fast-import's has the oldest.
    subprocess.run(["git", "repack", "-adfq"], cwd=root, check=True)
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=root, check=True)


if __name__ == "__main__":
    if len(sys.argv) != 3 or sys.argv[1] not in SCALES:
        sys.exit(__doc__)
    build(sys.argv[1], Path(sys.argv[2]))
