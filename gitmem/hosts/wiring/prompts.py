"""The skills and slash commands that the package ships, as files for one agent."""

import json
from pathlib import Path

from gitmem.hosts.wiring.pieces import STAMP, WholeFile

SKILLS = Path(__file__).parent.parent / "skills"
_SESSION = "If gitmem's notes gave a `--session`, add it."
#: Each command's description and prompt. `{words}` is what the user typed after it.
COMMANDS = {
    "init": (
        "Start this project's memory",
        "Run `gitmem init`, or `gitmem init --bank` if a memory bank is asked for. Carry out the work order "
        "that it prints, and write down only what the code does not show. Asked for: {words}",
    ),
    "remember": (
        "Keep a fact in this project's memory",
        "Keep the following with `gitmem remember`, in the user's words, and give its id. If it is empty, keep "
        "what this conversation just settled, as a short title and two or three sentences.\n\n{words}",
    ),
    "memories": ("List what is remembered", "Run `gitmem memories`, and show its output."),
    "forget": (
        "Remove an entry from memory",
        "Run `gitmem forget` with the id of this entry. If it is described, find the id with "
        "`gitmem memories`, and ask when several fit.\n\n{words}",
    ),
    "pin": (
        "Keep an instruction for this session, through compaction",
        f"Pin the following with `gitmem pin`, word for word, and follow it from now on. {_SESSION}\n\n{{words}}",
    ),
    "pins": ("List this session's pins", f"Run `gitmem pins`, and show its output. {_SESSION}"),
    "unpin": (
        "Remove a pin by its number",
        f"Run `gitmem unpin` with this number, and stop following that pin. {_SESSION}\n\n{{words}}",
    ),
}


def skills(folder: str = ".agents/skills") -> list[WholeFile]:
    return [
        WholeFile(
            "skills",
            f"{folder}/{file.parent.name}/SKILL.md",
            f"{file.read_text('utf-8')}\n<!-- {STAMP} -->\n",
        )
        for file in sorted(SKILLS.glob("*/SKILL.md"))
    ]


def commands(
    path: str, words: str, *, init: str = "init-memory", front_matter: bool = True
) -> list[WholeFile]:
    """`path` has `{}` for the name. `words` is the agent's own placeholder. Most have an /init already."""
    files = []
    for name, (description, template) in COMMANDS.items():
        prompt = template.format(words=words)
        if path.endswith(".toml"):
            text = f"# {STAMP}\ndescription = {json.dumps(description)}\nprompt = {json.dumps(prompt)}\n"
        elif front_matter:
            text = f"---\n# {STAMP}\ndescription: {description}\n---\n{prompt}\n"
        else:
            text = f"{description}. {prompt}\n\n<!-- {STAMP} -->\n"
        files.append(WholeFile("commands", path.format(init if name == "init" else name), text))
    return files
