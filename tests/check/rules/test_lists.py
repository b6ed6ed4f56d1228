import pytest

from tests.check.stories import after_change, edited, noticed

JOBS = {f"jobs/{name}.py": f"# {name}\n" for name in ("mail", "sweep", "bill")}
LIST = "".join(f"- `{path}`\n" for path in JOBS)
DRAWING = "```\njobs/\n├── mail.py\n├── sweep.py\n└── bill.py\n```"


@pytest.mark.parametrize("memory", [LIST, DRAWING])
def test_a_complete_list_gains_a_sibling(repo, memory):
    [found] = after_change(repo, memory, JOBS, {"jobs/export.py": "pass\n"})

    assert found.level == "suspect"
    assert "export.py" in found.message


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"jobs/unlisted.py": "1\n"}, {"jobs/export.py": "2\n"}),
        ({}, {"jobs/test_mail.py": "2\n"}),
        ({}, {"jobs/notes.txt": "2\n"}),
        ({}, {"jobs/export.py": "2\n", "AGENTS.md": LIST + "- `jobs/export.py`\n"}),
    ],
)
def test_a_list_that_loses_nothing(repo, before, after):
    assert after_change(repo, LIST, {**JOBS, **before}, after) == []


LANGUAGES = {"i18n.ts": 'export const languages = ["en", "fr", "de"];\n'}
STATES = {"a.rs": "enum State {\n    Open,\n    Paid,\n    Shipped,\n}\n"}


def test_a_run_of_words_that_was_an_array(repo):
    lines = ["We speak `en`, `fr` and `de`.", "Locales: en | fr | de", "There are three languages."]
    lines += ["We speak `en` and `fr`, mostly.", "Locales: en, fr, de, etc.", "There are three tills."]

    assert noticed(repo, lines, LANGUAGES, edited(LANGUAGES, '"de"', '"de", "it"')) == lines[:3]


@pytest.mark.parametrize(("new", "said"), [("Paid,\n    Lost,", "gained Lost"), ("", "lost Paid")])
def test_an_enum_gains_or_loses_a_case(repo, new, said):
    [found] = after_change(repo, "An order is open, paid or shipped.", STATES, edited(STATES, "Paid,", new))

    assert (found.rule, found.kind, found.level) == ("list", "symbol", "suspect")
    assert said in found.message


@pytest.mark.parametrize(
    ("path", "code", "old", "new"),
    [
        ("a.rb", "TILLS = %w[north_gate south west]\n", "west", "west east"),
        ("a.py", 'TILLS = ["North Gate", "shops/south", "west.csv"]\n', '"]', '", "east"]'),
        (
            "a.go",
            "package a\ntype Tills struct {\n\tNorthGate int\n\tSouth int\n\tWest int\n}\n",
            "}",
            "\tEast int\n}",
        ),
        (
            "a.swift",
            "enum Till: Int {\n  case northGate\n  case south\n  case west\n}\n",
            "}",
            "  case east\n}",
        ),
        (
            "a.java",
            "class A {\n  Till[] tills = {Till.NORTH_GATE, Till.SOUTH, Till.WEST};\n}\n",
            "WEST",
            "WEST, Till.EAST",
        ),
        (
            "a.ts",
            'type Till =\r\n  | "north:gate"\r\n  | "south"\r\n  | "west";\r\n',
            '"west"',
            '"west" | "east"',
        ),
        ("a.yml", "tills:\n  - north gate\n  - south\n  - west\n", "west", "west\n  - east"),
    ],
)
def test_a_set_is_seen_however_its_language_writes_it(repo, path, code, old, new):
    lines = ["We run `north-gate`, `south` and `west`.", "There are three tills."]

    assert noticed(repo, lines, {path: code}, edited({path: code}, old, new)) == lines


def test_a_count_of_a_folders_files(repo):
    lines = ["`jobs/` has three modules.", "We run 3 jobs.", "`jobs/` has five modules.", "Wait three days."]

    assert noticed(repo, lines, JOBS, {"jobs/export.py": "pass\n"}) == lines[:2]


def test_a_partial_list_speaks_of_a_loss_alone(repo):
    files = {"pay.py": 'METHODS = ["card", "cash", "cheque", "voucher", "wire", "crypto"]\n'}
    lines = [
        "We take card, cash, cheque, etc.",
        "We take cheque, wire and crypto.",
        "We take card, cash and wire.",
    ]

    assert noticed(repo, lines, files, edited(files, '"cheque"', '"invoice"')) == lines[:2]


def test_a_long_run_may_lack_a_helper(repo):
    files = {f"channels/{name}.py": f"# {name}\n" for name in ("base", "mail", "post", "fax", "phone")}
    lines = ["Channels: mail, post, fax and phone.", "Channels: mail, post and fax."]

    assert noticed(repo, lines, files, {"channels/pager.py": "pass\n"}) == lines[:1]


@pytest.mark.parametrize(("others", "count"), [({}, 1), ({"models/tags/a.rb": "\n"}, 0)])
def test_a_partial_list_may_mean_another_folder(repo, others, count):
    files = {f"views/{name}/a.erb": name for name in ("users", "cards", "tags", "help", "login")}
    found = after_change(
        repo, "It has users, cards and tags.", {**files, **others}, {"views/tags/a.erb": None}
    )

    assert len(found) == count


def test_the_cases_of_a_swift_enum_on_one_line(repo):
    before = {"Tab.swift": "enum Tab {\n    case home, search, profile\n}\n"}
    after = {"Tab.swift": "enum Tab {\n    case home, search, profile, inbox\n}\n"}

    [found] = after_change(repo, "The tabs are home, search and profile.", before, after)

    assert (found.rule, found.level) == ("list", "suspect")
