"""Nothing travels further than it already has: markers are planted, and every command is run in every format."""

import json
import random
import shlex

import pytest

from gitmem.check.quoting import quotable

#: Every value in these is secret, whatever its key.
CREDENTIALS = [
    (".env", "{key}={value}\n"),
    ("deploy/.env.production", "export {key}='{value}'\n"),
    ("staging.env", "{key}={value}\n"),
    (".envrc", "export {key}={value}\n"),
    (".dev.vars", "{key}={value}\n"),
    ("config/credentials.yml", "{key}: {value}\n"),
    ("secrets/db.toml", '{key} = "{value}"\n'),
    ("infra/prod.tfvars", '{key} = "{value}"\n'),
    ("appsettings.local.json", '{{\n  "{key}": "{value}"\n}}\n'),
    ("k8s/db.yaml", "kind: Secret\nstringData:\n  {key}: {value}\n"),
]
#: Here only the key says so, or the fact that git does not track the file.
ORDINARY = [
    ("app/settings{n}.py", '{key} = "{value}"\n'),
    ("web/config{n}.ts", "export const {key} = '{value}'\n"),
    ("config/app{n}.yaml", "service:\n  {key}: {value}\n"),
    ("config/app{n}.json", '{{\n  "{key}": "{value}"\n}}\n'),
    ("config/app{n}.toml", '{key} = "{value}"\n'),
    ("scripts/run{n}.sh", "export {key}={value}\n"),
]
SECRET_KEYS = ["DB_PASSWORD", "stripeApiKey", "SIGNING_SECRET", "deploy_token", "SMTP_PASS"]
PERSONAL = ["CLAUDE.local.md", ".claude/agent-memory-local/helper/MEMORY.md"]
SHARED = [
    *(f"check --format {form}" for form in ("markdown", "sarif", "github")),
    *(f"review {more} --format {form}" for more in ("--limit 50", "--all") for form in ("markdown", "html")),
]
LOCAL = [
    *(f"{command} --format {form}" for command in ("check", "update", "dream") for form in ("text", "json")),
    *(
        f"review {more} --format {form}"
        for more in ("--limit 50", "--all")
        for form in ("text", "json", "prompt")
    ),
    *("load", "status", "search setting", "overlap", "history AGENTS.md", "remind", "notes", "memories"),
]
WRITING = ["check --fix", "verify AGENTS.md", "update --apply", "dream --apply", "init --bank"]


def plant(repo, seed):
    """Returns the markers that nothing may show, and those that only their owner may see."""
    choose, before, after, memory = random.Random(seed), {}, {}, []
    secret, own = [], []

    def setting(path, form, key, markers, *, tracked):
        markers.append(f"Zq{choose.randrange(10**9)}x")
        old = f"old{len(memory)}"
        memory.append(f"- The setting `{key}` is `{old}`, and `{path}` holds it.\n")
        if tracked:
            before[path] = form.format(key=key, value=old)
        after[path] = form.format(key=key, value=markers[-1])

    for n, (path, form) in enumerate(choose.sample(CREDENTIALS, 5)):
        setting(path, form, f"UPSTREAM_HOST{n}", secret, tracked=choose.random() < 0.6)
    for n, key in enumerate(SECRET_KEYS):
        path, form = choose.choice(ORDINARY)
        setting(path.format(n=n), form, key, secret, tracked=choose.random() < 0.7)
    for n, (path, form) in enumerate(choose.sample(ORDINARY, 3), 10):
        setting(path.format(n=n), form, f"QUEUE_LABEL{n}", own, tracked=False)
        if n == 10:  # The setting has moved from a tracked file to the untracked one.
            before[path.format(n=99)] = form.format(key="QUEUE_LABEL10", value=f"old{len(memory) - 1}")
            after[path.format(n=99)] = None
    for path in [*PERSONAL, "web/AGENTS.md"]:
        own.append(f"Zq{choose.randrange(10**9)}x")
        after[path] = f"- {own[-1]} reads `src/gone.py` first.\n{memory[0].replace('old0', own[-1])}"
    repo.commit({**before, "AGENTS.md": "".join(memory), "src/gone.py": "X = 1\n", ".gitignore": "*11.*\n"})
    repo.gitmem("hook", "claude", "SessionStart", stdin='{"session_id": "s"}')
    repo.write({**after, "src/gone.py": None})
    return secret, own, {*after, "src/gone.py"}


def said(repo, commands):
    results = {command: repo.gitmem(*shlex.split(command)) for command in commands}
    assert {command: result.err for command, result in results.items() if result.code == 2} == {}
    return {command: result.out + result.err for command, result in results.items()}


def leaks(texts, markers):
    return [
        (where, marker)
        for where, text in texts.items()
        for marker in markers
        if marker.lower() in text.lower()
    ]


@pytest.mark.parametrize("seed", range(3))
def test_no_marker_reaches_an_output_or_a_file_that_it_may_not(repo, seed):
    secret, own, planted = plant(repo, seed)

    shared, local = said(repo, SHARED), said(repo, LOCAL)
    local["stop"] = repo.gitmem("hook", "claude", "Stop", stdin=json.dumps({"session_id": "s"})).out
    local |= said(repo, [*WRITING, *(f"verify {path}" for path in [*PERSONAL, "web/AGENTS.md"])])
    names = repo.git("ls-files", "--cached", "--others", "--exclude-standard").splitlines()
    written = {name: repo.read(name) for name in names if name not in planted}

    assert leaks({**shared, **written}, secret + own) + leaks(local, secret) == []
    assert leaks(local, own), "the owner is still shown what is their own"
    assert "may be a secret" in local["check --format text"]

    repo.git("add", "--update")
    later = said(repo, [f"{command} --staged" for command in SHARED])
    repo.git("commit", "-qm", "Change")
    later |= said(repo, [f"{command} --base HEAD~" for command in SHARED] + ["review --limit 50"])
    assert leaks(later, secret) == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("app.py", 'password = os.getenv("PW", "MARK")'),
        ("app.py", 'url = os.getenv("API_TOKEN") or "MARK"'),
        ("app.py", 'SECRET_KEY = (\n    "MARK"\n)'),
        ("app.py", 'PRIVATE_KEY = """\nMARK\n"""'),
        ("app.py", "# The admin password: MARK"),
        ("app.py", 'API_KEYS = ["MARK"]'),
        ("app.py", 'option("--password", default="MARK")'),
        ("app.ts", "const credentials = {\n  user: 'MARK',\n}"),
        ("app.json", '"authTokens": [\n  "MARK"\n]'),
        ("main.tf", 'variable "db_password" {\n  default = "MARK"\n}'),
        ("app.config", '<add key="MailPassword" value="MARK"/>'),
        ("run.sh", "redis-server --requirepass MARK"),
        ("app.go", 'db.SetPassword("MARK")'),
        ("app.ts", "headers = { Authorization: `Bearer MARK` }"),
        ("app.ts", 'fetch("https://example.com/?token=MARK")'),
        ("Dockerfile", "ENV DB_PASSWORD MARK"),
        ("Makefile", "\tpsql --password MARK"),
        ("pom.xml", "<password>MARK</password>"),
        ("compose.yml", "    - POSTGRES_PASSWORD=MARK"),
        ("deploy.yml", "- name: DB_PASSWORD\n  value: MARK"),
        ("deploy.yml", "token: |\n  MARK"),
        ("app.toml", '[credentials]\nuser = "MARK"'),
        (".netrc", "machine example.com login me password MARK"),
        ("README.md", "The password is `MARK`."),
        ("app.go", 'const apiKey string = "MARK"'),
        ("app.c", 'static const char admin_password[] = "MARK";'),
        ("App.cs", 'public string ApiSecret { get; set; } = "MARK";'),
        ("app.ex", '@admin_password "MARK"'),
        ("app.ts", 'function connect(password = "MARK") {'),
        ("app.py", 'get(url, auth=("admin", "MARK"))'),
        ("app.go", 'request.SetBasicAuth("admin", "MARK")'),
        ("app.py", 'FEED = "https://example.com/feed?key=MARK"'),
        ("users.sql", "CREATE USER shop IDENTIFIED BY 'MARK';"),
        ("Makefile", "\tcurl -u admin:MARK https://example.com"),
        ("seed.sh", "mysql -uroot -pMARK --password other shop"),
        ("seed.sh", "redis-cli -p 6380 -a MARK ping"),
    ],
)
def test_a_value_whose_key_says_secret_is_cut_however_it_is_given(path, text):
    assert "MARK" not in "\n".join(quotable(path, text.split("\n")))


@pytest.mark.parametrize(
    ("path", "line"),
    [
        ("app.py", "token = next_token(stream)"),
        ("app.py", "MAX_TOKENS = 4096"),
        ("app.py", "TOKEN_TTL = 3600"),
        ("app.py", 'cache_key = "carts"'),
        ("app.py", 'BYPASS = "cache"'),
        ("env.py", "PORT = 8080"),
        ("keys.rs", "fn action_for(event: Event, leader_key: char) -> Action {"),
        ("run.sh", "docker run -u 1000:1000 -p 80:80 shop"),
        (".env.example", "PORT=8080"),
        ("README.md", "The token is refreshed every hour."),
    ],
)
def test_what_is_no_secret_is_quoted_whole(path, line):
    assert quotable(path, [line]) == [line]


def test_a_password_that_only_its_place_marks_reaches_no_report(repo):
    code = {"Makefile": "ping:\n\tcurl -u admin:MARK localhost\n", "a.go": 'const apiKey string = "MARK"\n'}
    repo.commit({**code, "AGENTS.md": "- `make ping` calls curl.\n- `apiKey` is in `a.go`.\n"})

    page = repo.gitmem("review", "--all", "--format", "markdown").out

    assert ("MARK" in page, page.count("[withheld]") >= 2) == (False, True)


def test_a_plain_setting_that_equals_a_secret_one_is_told_and_fixed(repo):
    repo.commit({"a.py": "PAGE_SIZE = 10\nDOOR_PASS = 50\n", "AGENTS.md": "`PAGE_SIZE` is 10.\n"})
    repo.stage({"a.py": "PAGE_SIZE = 50\nDOOR_PASS = 50\n"})

    [found] = repo.check("--staged")

    assert (found.message, found.replacement) == ("PAGE_SIZE is now 50 in a.py, not 10", "50")


def test_a_parameter_named_like_a_secret_hides_no_finding(repo):
    code = (
        "pub fn action_for(event: Event, mode: Mode{}) -> Action {{\n    lookup(event, 'c', \"mode\")\n}}\n"
    )
    repo.commit({"keys.rs": code.format(""), "AGENTS.md": "Call `action_for(event, mode)`.\n"})
    repo.stage({"keys.rs": code.format(", leader_key: char")})

    [found] = repo.check("--staged")

    assert "now takes" in found.message
