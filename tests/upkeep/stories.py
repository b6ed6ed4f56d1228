"""What the upkeep tests share."""


def commit_on(repo, day, files, message="Change"):
    """Authored on that day, and committed now, as after a rebase."""
    repo.stage(files)
    moment = day if "T" in day else f"{day}T12:00:00+00:00"
    repo.git("commit", "-q", "--allow-empty", "-m", message, "--date", moment)


def texts(folder):
    """Every file under a folder, git's own aside."""
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file())
    named = ((path.relative_to(folder).as_posix(), path) for path in paths)
    return {name: path.read_bytes().decode() for name, path in named if not name.startswith(".git/")}


def remembered(repo):
    return sorted(entry["text"] for entry in repo.gitmem("memories", "--format", "json").json["entries"])


def archived(repo):
    return "\n".join(texts(repo.root / ".gitmem/.archive").values())


def upkeep(repo, *args):
    result = repo.gitmem(*args, "--format", "json")
    assert result.code == 0, result.err
    return result.json


def work_order(outcome):
    chores = outcome["work_order"]
    return "\n".join(line for c in chores for line in (c["file"], c["ask"], *c["evidence"], *c["commands"]))
