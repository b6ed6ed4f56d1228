"""Kinds of line that look broken in real projects, and are not."""

import pytest

from tests.check.stories import after_change, blocked, noticed, seen

PARSER = 'parser.add_argument("--warmup")\n'
TREE = "```\nshop/\n├── docs/\n└── src/\n```"
SETTINGS = "const defaults = {\n  retryMinutes: 60,\n};\n"

STILL_TRUE = {
    "another program's flag": (
        "```sh\nhyperfine \\\n  --warmup 3 ./shop\n```",
        {"bench.py": PARSER},
        {"bench.py": ""},
    ),
    "a namespace": (
        "Actions extend `Panel\\Actions\\`.",
        {"app/Panel/Actions/A.php": ""},
        {"app/Panel/Actions/A.php": None},
    ),
    "a platform's method": (
        "Measure with `Runtime.textWidth(line)`.",
        {"src/text.ts": "export function textWidth(line) {}\n"},
        {"src/text.ts": None},
    ),
    "a word that starts a package's name": (
        "**Purpose**: Detect drift in the schema.",
        {"requirements.txt": "detect-secrets\nclick\n"},
        {"requirements.txt": "click\n"},
    ),
    "a language that outlives its package": (
        "It is written in TypeScript.",
        {"package.json": '{"devDependencies": {\n"typescript": "5"\n}}'},
        {"package.json": None, "deno.json": "{}"},
    ),
    "a package of the workspace": (
        "Buttons come from `@shop/ui`.",
        {
            "package.json": '{"dependencies": {\n"@shop/ui": "*"\n}}',
            "ui/package.json": '{"name": "@shop/ui"}',
        },
        {"package.json": "{}"},
    ),
    "a version that dates a feature": (
        "Since Python 3.11, tomllib is built in.",
        {".python-version": "3.11\n"},
        {".python-version": "3.13\n"},
    ),
    "a naming convention": (
        "Follow the naming convention (`job_001.txt`).",
        {"jobs/job_001.txt": ""},
        {"jobs/job_001.txt": None},
    ),
    "an error code": (
        "Handle `QUEUE_FULL`.",
        {"a.js": "fail({ code: 'QUEUE_FULL' });\n"},
        {"a.js": "fail();\n"},
    ),
    "a fallback that keeps the value": (
        "Retry after 60 minutes.",
        {"a.js": SETTINGS, "b.js": "wait(settings.retryMinutes || 60);\n"},
        {"a.js": SETTINGS.replace("60", "30")},
    ),
    "a variable that the framework binds": (
        "Set `MAIL_SENDER` in production.",
        {".env": "MAIL_SENDER=shop\n", "src/main/resources/application.yml": "mail:\n  sender: shop\n"},
        {".env": None},
    ),
    "output whose files became ignored": (
        "The bundle goes to `public/js/`.",
        {"public/js/app.js": ""},
        {"public/js/app.js": None, ".gitignore": "public/js/*.js\n"},
    ),
    "a phrase that spells a package": (
        "Log only long-running jobs.",
        {"requirements.txt": "longrunning\nclick\n"},
        {"requirements.txt": "click\n"},
    ),
    "a heading's capitals": (
        "## Write to Durable Storage First",
        {"requirements.txt": "storage\nclick\n"},
        {"requirements.txt": "click\n"},
    ),
    "an indirect module": (
        "Files go to Cloud Storage.",
        {"go.mod": "module shop\nrequire (\n\texample.com/storage v1.0.0 // indirect\n)\n"},
        {"go.mod": "module shop\n"},
    ),
    "a flag of a script that was ported": (
        "```sh\n./bench.nu --warmup 3\n```",
        {"bench.py": PARSER},
        {"bench.py": None, "bench.nu": "def main [\n  --warmup: int\n] {}\n"},
    ),
    "a slash command's argument": ("Type `/debug cli`.", {"a.py": 'run_command("cli")\n'}, {"a.py": ""}),
    "a technology whose library was swapped": (
        "It manages PTY sessions.",
        {"go.mod": "module shop\nrequire example.com/a/pty v1.0.0\n"},
        {"go.mod": "module shop\nrequire example.com/b/go-pty v1.0.0\n"},
    ),
    "what one version does": (
        "Skip `--`, as Node 20 drops the rest.",
        {".nvmrc": "20\n"},
        {".nvmrc": "22\n"},
    ),
    "a count that spells a package": (
        "The repository has three packages.",
        {"package.json": '{"dependencies": {\n"three": "1"\n}}'},
        {"package.json": "{}"},
    ),
    "a subcommand that spells a package": (
        "Run `quill` first.",
        {"requirements.txt": "quill\n", "cli.py": 'commands.add_parser("quill")\n'},
        {"requirements.txt": "\n"},
    ),
    "git's HEAD": ("Compare with `HEAD`.", {"a.sh": 'echo "$HEAD" "$BASE"\n'}, {"a.sh": ""}),
    "what a migration leaves": (
        "We migrate from `zod`.",
        {"requirements.txt": "zod\n"},
        {"requirements.txt": "\n"},
    ),
    "a field's tag": (
        "Set `skipIfDone`.",
        {
            "a.go": "package a\nfunc skipIfDone() {}\n",
            "b.go": 'package a\ntype J struct {\n\tS bool `json:"skipIfDone,omitempty"`\n}\n',
        },
        {"a.go": "package a\n"},
    ),
    "a product that shares a type's name": (
        "It runs on QuillBase.",
        {"a.py": "class QuillBase:\n    pass\n", "b.py": 'group = "quillbase"\n'},
        {"a.py": "class Provider:\n    pass\n"},
    ),
    "a placeholder in a branch's name": (
        "Name it `add/MODEL_NAME`.",
        {"a.sh": "echo $MODEL_NAME\n"},
        {"a.sh": ""},
    ),
    "a stray NUL byte": ("Fine.", {}, {"CLAUDE.md": "Lines end with a \0 in this format.\n"}),
}


@pytest.mark.parametrize("name", STILL_TRUE)
def test_it_does_not_block(repo, name):
    assert [
        found.message for found in after_change(repo, *STILL_TRUE[name]) if found.level != "suspect"
    ] == []


#: For each, the least that must differ for it to block: another line, or files to add before and after.
TWINS = {
    "another program's flag": "```sh\npython bench.py \\\n  --warmup 3\n```",
    "a namespace": "Actions are in `Panel/Actions/`.",
    "a platform's method": "Measure with `textWidth(line)`.",
    "a word that starts a package's name": "**Purpose**: `detect-secrets` finds leaks.",
    "a language that outlives its package": "It needs the `typescript` package.",
    "a package of the workspace": ({"ui/package.json": "{}"}, {}),
    "a version that dates a feature": "We run Python 3.11.",
    "a naming convention": "Start with `job_001.txt`.",
    "an error code": ({"a.js": "read(process.env.QUEUE_FULL);\n"}, {}),
    "a fallback that keeps the value": ({"b.js": "wait(settings.retryMinutes);\n"}, {}),
    "a variable that the framework binds": (
        {"a.java": 'class A { String s = getenv("MAIL_SENDER"); }'},
        {"a.java": None},
    ),
    "output whose files became ignored": ({}, {".gitignore": "*.log\n"}),
    "a phrase that spells a package": "Log with `longrunning`.",
    "a heading's capitals": "Files are kept with `storage`.",
    "an indirect module": ({"go.mod": "module shop\nrequire (\n\texample.com/storage v1.0.0\n)\n"}, {}),
    "a flag of a script that was ported": ({}, {"bench.nu": "def main [] {}\n"}),
    "a slash command's argument": "Type `./debug cli`.",
    "a technology whose library was swapped": "It uses the `pty` module.",
    "what one version does": "We run Node 20.",
    "a count that spells a package": "Scenes are drawn with `three`.",
    "a subcommand that spells a package": ({"cli.py": "\n"}, {}),
    "git's HEAD": "Compare with `BASE`.",
    "what a migration leaves": "We validate with `zod`.",
    "a field's tag": ({"b.go": "package a\n"}, {}),
    "a product that shares a type's name": "Subclass `QuillBase`.",
    "a placeholder in a branch's name": "Set `MODEL_NAME`.",
    "a stray NUL byte": ({}, {"CLAUDE.md": b"Caf\xe9\n"}),
}


@pytest.mark.parametrize("name", STILL_TRUE)
def test_its_twin_does(repo, name):
    line, before, after = STILL_TRUE[name]
    if isinstance(twin := TWINS[name], str):
        line = twin
    else:
        before, after = {**before, **twin[0]}, {**after, **twin[1]}

    assert {"stale", "error"} & {found.level for found in after_change(repo, line, before, after)}


def test_a_drawing_may_start_with_a_project_name_that_a_folder_shares(repo):
    repo.commit({"AGENTS.md": TREE, "docs/a.md": "", "docs/b.md": "", "src/a.py": ""})
    repo.commit({"docs/b.md": None})
    repo.commit({"plugins/shop/a.py": ""})
    assert repo.check() == []

    repo.commit({"docs/a.md": None})
    assert seen(repo.check()) == [("stale", "path", "docs/")]


def test_a_shared_skill_answers_only_for_full_paths(repo):
    skill = "Put helpers under `scripts/`. Ours start in `scripts/start.sh`.\n"
    repo.commit({".claude/skills/helpers/SKILL.md": skill, "scripts/start.sh": ""})
    repo.stage({"scripts/start.sh": None})

    assert seen(repo.check("--staged")) == [("stale", "path", "scripts/start.sh")]


def test_a_link_is_reported_once_by_its_target(repo):
    found = after_change(repo, "See [auth.py](src/auth.py).", {"src/auth.py": ""}, {"src/auth.py": None})

    assert seen(found) == [("stale", "path", "src/auth.py")]


def test_a_nested_file_may_mean_the_roots_file_of_that_name(repo):
    repo.commit(
        {
            "saas/AGENTS.md": "Run `bin/go`, then `bin/stop`.\n",
            "bin/go": "1\n",
            "saas/bin/go": "2\n",
            "saas/bin/stop": "3\n",
        }
    )
    repo.stage({"saas/bin/go": None, "saas/bin/stop": None})

    assert seen(repo.check("--staged")) == [("suspect", "path", "bin/go"), ("stale", "path", "bin/stop")]


def test_a_skill_names_another_only_where_it_says_so(repo):
    text = "Good names are like `ship-it`\n\nA fine name: `ship-it`\n\nThen use the `ship-it` skill.\n"
    repo.commit({".claude/skills/naming/SKILL.md": text, ".claude/skills/ship-it/SKILL.md": "Ship.\n"})
    repo.stage({".claude/skills/ship-it/SKILL.md": None})

    assert [found.line for found in repo.check("--staged")] == [5]


#: A line that stays true, its twin that does not, and the files before and after.
NAMESAKES = {
    "a library's type in a snippet": (
        "```swift\nlet line: BigUInt = 1\n```",
        "Counts are a `BigUInt`.",
        {"a.swift": "func f(n: BigUInt) {}\n"},
        {"a.swift": "\n"},
    ),
    "an ignored folder": (
        "Look in `trial-build` after a run.",
        "Look in `trial-cache` after a run.",
        {"a.sh": "rm trial-build trial-cache\n", ".gitignore": "trial-build/\n"},
        {"a.sh": "\n"},
    ),
    "a flag of a script among the tests": (
        "Pass `--no-slow` to the runner.",
        "Pass `--no-net` to the runner.",
        {
            "ci.json": '{"args": ["--no-slow", "--no-net"]}\n',
            "tests/run.sh": "case $1 in\n--no-slow) ;;\nesac\n",
        },
        {"ci.json": "{}\n"},
    ),
    "a bold label": (
        "- **Recording Modes**: hold or tap.",
        "We record through Modes, for now.",
        {"a.py": "import Modes\n\nModes.a()\nModes.b()\n"},
        {"a.py": "\n"},
    ),
    "an English word": (
        "Search works with glob patterns.",
        "Search works with `glob`.",
        {"package.json": '{"dependencies": {"glob": "9"}}', **{f"{name}.js": "glob();\n" for name in "abc"}},
        {"package.json": "{}"},
    ),
    "history in bold": (
        "The `src/wrap.js` is **gone**.",
        "The `src/wrap.js` is **small**.",
        {"src/wrap.js": "wrap();\n"},
        {"src/wrap.js": None},
    ),
}


@pytest.mark.parametrize(("true", "false", "before", "after"), NAMESAKES.values(), ids=NAMESAKES)
def test_a_namesake_is_not_even_a_suspect(repo, true, false, before, after):
    assert noticed(repo, [true, false], before, after) == [false]


UNPROVED = {
    "a file that is written": (
        "Agents write to `notes/report.md`.",
        "Agents read `notes/report.md`.",
        {"notes/report.md": "Done.\n"},
        {"notes/report.md": None},
    ),
    "a model's id": (
        "The `swift-4-mini` one is cheap.",
        "The `swift-till` one is cheap.",
        {"a.py": 'a = Tool(name="swift-4-mini")\nb = Tool(name="swift-till")\n'},
        {"a.py": "\n"},
    ),
    "a flag that is passed on": (
        "Only the last `--enable-parts` counts.",
        "Only the last `--enable-tools` counts.",
        {
            "a.py": 'parser.add_argument("--enable-parts")\nparser.add_argument("--enable-tools")\n',
            "run.sh": "browser --enable-parts=all\n",
        },
        {"a.py": "\n"},
    ),
    "a file that the code makes": (
        "Each run keeps its state in `ledger.json`.",
        "Each run keeps its state in `journal.json`.",
        {"ledger.json": "{}\n", "journal.json": "[]\n", "run.py": 'save(home / "ledger.json")\n'},
        {"ledger.json": None, "journal.json": None},
    ),
    "a folder that the code builds from parts": (
        "Drafts are in `notes/drafts/`.",
        "Drafts are in `old/drafts/`.",
        {
            "notes/drafts/a.md": "A\n",
            "old/drafts/b.md": "B\n",
            "a.py": 'make("notes", "drafts")\nget("https://a.test/old/drafts")\n',
        },
        {"notes/drafts/a.md": None, "old/drafts/b.md": None},
    ),
    "a file that a message names, unless it is source code": (
        "The key is in `etc/key.txt`.",
        "The setup is in `etc/setup.sh`.",
        {"etc/key.txt": "A\n", "etc/setup.sh": "go\n", "a.py": 'tell("etc/key.txt", "etc/setup.sh")\n'},
        {"etc/key.txt": None, "etc/setup.sh": None},
    ),
    "a folder that the code spells as a path": (
        "Uploads are in `store/`.",
        "Uploads are in `files/`.",
        {"ui/store/a.md": "A\n", "ui/files/b.md": "B\n", "a.py": 'serve("./store", "files")\n'},
        {"ui/store/a.md": None, "ui/files/b.md": None},
    ),
    "a script that is served under its old name": (
        "Browsers must not cache `worker.js`.",
        "Prices are added up in `cart.js`.",
        {
            "src/worker.js": "work();\n",
            "src/cart.js": "add();\n",
            "src/main.ts": 'export * from "./cart.js";\nregister("/worker.js");\n',
        },
        {"src/worker.js": None, "src/worker.ts": "work();\n", "src/cart.js": None, "src/cart.ts": "add();\n"},
    ),
    "a file that a command can do without": (
        "```sh\ncat etc/local.ini 2>/dev/null || true\n[ -f etc/local.ini ] && echo found\nINI='etc/local.ini'\n```",
        "```sh\ncat etc/local.ini\n```",
        {"etc/local.ini": "a=1\n"},
        {"etc/local.ini": None},
    ),
    "a file that the memory file makes": (
        "Read `etc/local.ini`.\n\n```sh\ntouch etc/a.ini \\\n  etc/local.ini \\\n  etc/b.ini\n```",
        "Read `etc/local.ini`.\n\n```sh\ntouch etc/a.ini\n```",
        {"etc/local.ini": "a=1\n"},
        {"etc/local.ini": None},
    ),
    "a scope of packages": (
        "The core needs no `@shop/*` package.",
        "The core needs all of `shop/*`.",
        {"shop/a.txt": "A\n"},
        {"shop/a.txt": None},
    ),
    "a program's own slash command": (
        "The bot answers `/help`, `/stop` and `/ship`.",
        "Run `/plan`, `/test` and `/ship`.",
        {f".claude/commands/{name}.md": f"Now {name}.\n" for name in ("plan", "test", "ship")},
        {".claude/commands/ship.md": None},
    ),
    "one of several choices": (
        "- `swift-4` - a cheap model",
        "- `swift-4` - the default model",
        {"a.py": 'DEFAULT_MODEL = "swift-4"\n', "b.py": 'KNOWN = ["swift-4"]\n'},
        {"a.py": 'DEFAULT_MODEL = "swift-5"\n'},
    ),
    "what a value does": (
        "There, `cache: shared` keeps the files between jobs; the default is to drop them.",
        "The job has `cache: shared` for speed.",
        {"job.yml": "cache: shared\n"},
        {"job.yml": "cache: fresh\n"},
    ),
    "what the product must do": (
        "## Core requirements\n\n- Sum up each order with an OCR pass.",
        "## Requirements\n\n- Python, OCR",
        {"requirements.txt": "ocr-cleaner\nclick\n"},
        {"requirements.txt": "click\n"},
    ),
    "a label that forbids": (
        "**Banned packages**: `left-pad`",
        "**Our packages**: `left-pad`",
        {"package.json": '{"dependencies": {"left-pad": "1"}}'},
        {"package.json": "{}"},
    ),
    "a package that only another one needed": (
        "The `build` job runs last.",
        "We freeze it with `freezer`.",
        {"requirements.txt": "build==1.0\n    # via freezer\nfreezer==2.0\n    # via -r base.in\n"},
        {"requirements.txt": "click==8.0\n    # via -r base.in\n"},
    ),
    "a URL that a longer command keeps": (
        "It is up at `https://shop.test/up`.",
        "It is up at `https://shop.test/ok`.",
        {
            **{f"{name}.yml": f'probe_url: "https://shop.test/{name}"\n' for name in ("up", "ok")},
            "b.sh": 'sh -c "curl -s https://shop.test/up || exit 1"\n',
        },
        {f"{name}.yml": f'probe_url: "http://web/{name}"\n' for name in ("up", "ok")},
    ),
    "a pattern for any place": (
        "This holds for `**/routes/**`.",
        "This holds for `src/routes/**`.",
        {"src/routes/a.js": "route();\n"},
        {"src/routes/a.js": None},
    ),
    "a step's output": (
        "The output of this step is a report, `notes/plan.md`.",
        "The input of this step is a report, `notes/plan.md`.",
        {"notes/plan.md": "Done.\n"},
        {"notes/plan.md": None},
    ),
    "a table in a fence": (
        "```\n| src/wrap.js | 80% |\n```",
        "```\ncat src/wrap.js | wc\n```",
        {"src/wrap.js": "wrap();\n"},
        {"src/wrap.js": None},
    ),
    "a fault that was mended": (
        "| File | State |\n|---|---|\n| `src/wrap.js` | ✅ Fixed |\n\n## Faults (fully resolved)\n\n`src/wrap.js` leaks.",
        "| File | State |\n|---|---|\n| `src/wrap.js` | ✅ Tested |",
        {"src/wrap.js": "wrap();\n"},
        {"src/wrap.js": None},
    ),
    "a library's name in a build's output": (
        "Keep state with `useStore`.",
        "Keep state with `useCart`.",
        {".output/app.mjs": "function useStore() {}\n", "src/cart.js": "function useCart() {}\n"},
        {".output/app.mjs": None, "src/cart.js": None},
    ),
    "a removal that is told as a noun": (
        "This ends with the removal of `src/wrap.js`.",
        "This ends with a run of `src/wrap.js`.",
        {"src/wrap.js": "wrap();\n"},
        {"src/wrap.js": None},
    ),
}


@pytest.mark.parametrize(("doubtful", "false", "before", "after"), UNPROVED.values(), ids=UNPROVED)
def test_what_may_be_someone_elses_does_not_block(repo, doubtful, false, before, after):
    assert blocked(repo, [doubtful, false], before, after) == [false]


def test_a_skill_may_tell_of_a_tools_folder_that_is_empty(repo):
    skill = "Commit what is in `.claude/hooks/`.\nRun `.claude/hooks/tidy.sh`.\n"
    before = {".claude/skills/save/SKILL.md": skill, ".claude/hooks/tidy.sh": "tidy\n"}
    found = after_change(repo, "Ours are in `.claude/hooks/`.", before, {".claude/hooks/tidy.sh": None})
    assert {(each.file, each.line) for each in found if each.level == "stale"} == {
        (".claude/skills/save/SKILL.md", 2),
        ("AGENTS.md", 1),
    }


def test_a_skill_may_mean_the_other_folder_with_that_tail(repo):
    before = {f"{folder}/{folder[0]}.txt": folder for folder in ("core/src", "server/core/src", "web/src")}
    before[".claude/skills/scan/SKILL.md"] = "Search `core/src/`.\nSearch `web/src/`.\n"
    found = after_change(repo, "Be brief.", before, {"core/src/c.txt": None, "web/src/w.txt": None})
    assert [each.token for each in found if each.level == "stale"] == ["web/src/"]


def test_of_two_names_that_gave_way_to_one_only_the_likelier_is_fixed(repo):
    def page(*names):
        return {"page.py": "".join(f'if "{name}" in row:\n    show(row["{name}"])\n' for name in names)}

    memory = "A row has `pageSummary`.\nA row has `pageTags`."
    found = after_change(repo, memory, page("pageSummary", "pageTags"), page("metaSummary"))
    assert [(each.token, each.replacement) for each in found if each.replacement] == [
        ("pageSummary", "metaSummary")
    ]
