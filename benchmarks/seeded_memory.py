"""The made-up memory of a seeded repository."""

from random import Random

from seeded_code import DEPENDENCIES, NOUNS, SCRIPTS, VERBS, Module

#: Lines that claim something of one module, by the kind of claim.
CLAIMS = {
    "path": "Every {noun} passes through `{path}`, so start reading there.",
    "folder": "The code for {noun}s lives in `{folder}/`, one file for each role.",
    "symbol": "Call `{function}()` before you write a {noun}: it takes the row lock.",
    "type": "`{type}` owns the connection, and one instance serves a whole request.",
    "env": "The {noun} endpoint comes from the environment variable `{variable}`.",
    "value": "`{setting}` is {value}, which is what the upstream service accepts.",
}
#: What else real memory holds: advice, history, and names that the repository never had.
OTHER_LINES = (
    "Keep each change small, and say in the commit why the {noun} has to {verb} first.",
    "A {noun} can arrive twice, so whatever has to {verb} it must be safe to repeat.",
    "Ask before you {verb} a {noun} in production: finance reads those numbers every morning.",
    "Prefer plain functions to classes, and return early when there is no {noun} to {verb}.",
    "Tests that {verb} a {noun} need a frozen clock, or they fail around midnight.",
    "The gateway answers `GET /api/{noun}s` from its cache for 30 seconds.",
    "The build writes `dist/{noun}.js`, and the CDN serves it with `Cache-Control` set.",
    "We removed `legacy/{noun}_{verb}.py` last spring, when the queue replaced it.",
    "In the browser, wrap a slow {noun} request in `AbortController` and pass `--verbose` to see it.",
)
STACK = """## Stack

- Node 20 runs the web app.
- Go 1.22 builds the internal services.
- Python 3.12 with `fastapi` and `sqlalchemy` serves the API.
{dependencies}

## Commands

```sh
make test
make release
{scripts}
```
"""


def claim(kind: str, module: Module) -> str:
    return CLAIMS[kind].format(**vars(module), folder=module.folder, function=module.functions[0])


def line(modules: list[Module], random: Random) -> str:
    """Every other line makes a claim."""
    if random.random() < 0.5:
        return claim(random.choice(list(CLAIMS)), random.choice(modules))
    return random.choice(OTHER_LINES).format(noun=random.choice(NOUNS), verb=random.choice(VERBS))


def root_file(lines: list[str]) -> str:
    stack = STACK.format(
        dependencies="\n".join(f"- The web app uses the `{name}` package." for name in DEPENDENCIES),
        scripts="\n".join(f"npm run {name}" for name in SCRIPTS),
    )
    return f"# Shop\n\n{stack}\n## Where things are\n\n" + "".join(f"- {text}\n" for text in lines)


def filled(start: str, size: int, modules: list[Module], random: Random) -> str:
    """`start`, and sections after it up to `size` characters."""
    text = start
    while len(text) < size:
        title = f"{random.choice(['Gotchas', 'Conventions', 'Architecture'])}: {random.choice(NOUNS)}s"
        text += f"\n## {title}\n\n" + "".join(f"- {line(modules, random)}\n" for _ in range(6))
    return text


def entry(number: int, day: str, modules: list[Module], random: Random) -> tuple[str, str]:
    """Its path and its text. One in four is kept for a folder."""
    module = random.choice(modules)
    paths = f'paths: ["{module.folder}/**"]\n' if number % 4 == 0 else ""
    text = f"{claim(random.choice(list(CLAIMS)), module)} {line(modules, random)}"
    category = random.choice(["gotchas", "decisions", "conventions"])
    name = f".gitmem/{category}/{day}-{module.noun}-{number:04x}.md"
    return name, f"---\ncreated: {day}T09:{number % 60:02}:00Z\n{paths}---\n{text}\n"
