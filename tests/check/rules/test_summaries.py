import pytest

from tests.check.stories import after_change, edited

SCRIPT = {"package.json": '{"scripts": {\n"ci": "eslint . && vitest"\n}}\n'}
MODEL = {"a.py": "class OrderRow(Frozen, Sorted):\n    pass\n"}


@pytest.mark.parametrize(
    ("line", "files", "old", "rules"),
    [
        ("`npm run ci` runs eslint and the tests.", SCRIPT, "eslint", ["task-body"]),
        ("`npm run ci` runs eslint and the tests.", SCRIPT, "vitest", []),
        ("`OrderRow` is a frozen record.", MODEL, "Frozen", ["signature"]),
        ("`OrderRow` is a frozen record.", MODEL, "Sorted", []),
    ],
)
def test_a_line_is_suspect_when_what_it_sums_up_loses_one_of_its_words(repo, line, files, old, rules):
    found = after_change(repo, line, files, edited(files, old, "Other"))

    assert [(each.rule, each.level) for each in found] == [(rule, "suspect") for rule in rules]
