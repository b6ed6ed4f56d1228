"""Prints the README's picture: a real commit, stopped by the real hook, as SVG."""

import os
import subprocess
import tempfile
from html import escape
from pathlib import Path

MEMORY = """\
# Shop

- Tokens are checked in `src/auth.py`, never in handlers.
- Money is in cents: round with `to_cents()`.
"""
SET_UP = "git init -q && git add . && git commit -qm Start && gitmem install git"
SHOWN = ("git mv src/auth.py src/tokens.py", "git commit -am 'Tidy names'")
COLOURS = {"$": "#7ee787", "AGENTS.md:": "#ff7b72", "      │": "#ff7b72"}
LINE, COLUMN, MARGIN = 21, 8.45, 18


def transcript(folder: Path) -> list[str]:
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("GIT", "XDG_"))}
    environment |= {"HOME": str(folder), "GIT_CONFIG_NOSYSTEM": "1"}
    (folder / ".gitconfig").write_text("[user]\nname = Demo\nemail = demo@example.com\n")
    shop = folder / "shop"
    (shop / "src").mkdir(parents=True)

    def run(command: str) -> list[str]:
        done = subprocess.run(f"({command}) 2>&1", shell=True, cwd=shop, env=environment, capture_output=True)
        return done.stdout.decode().splitlines()

    money = "def {}(amount):\n    return round(amount * 100)\n"
    (shop / "AGENTS.md").write_text(MEMORY)
    (shop / "src/auth.py").write_text("def verify(token):\n    return bool(token)\n")
    (shop / "src/money.py").write_text(money.format("to_cents"))
    run(SET_UP)
    (shop / "src/money.py").write_text(money.format("as_cents"))
    return [line for command in SHOWN for line in (f"$ {command}", *run(command))]


def svg(lines: list[str]) -> str:
    width, height = round(max(map(len, lines)) * COLUMN) + 2 * MARGIN, len(lines) * LINE + 2 * MARGIN
    rows = []
    for index, line in enumerate(lines):
        colour = next((colour for start, colour in COLOURS.items() if line.startswith(start)), "#e6edf3")
        text = escape(line, quote=False).replace(" ", "\u00a0")
        rows.append(f'<text x="{MARGIN}" y="{MARGIN + 15 + index * LINE}" fill="{colour}">{text}</text>')
    font = 'font-family="Menlo, Consolas, DejaVu Sans Mono, monospace" font-size="14"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" {font}>',
            f'<rect width="{width}" height="{height}" rx="8" fill="#0d1117"/>',
            *rows,
            "</svg>",
        ]
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print(svg(transcript(Path(scratch))))
