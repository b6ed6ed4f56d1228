import pytest

from gitmem.text.inline import Span
from gitmem.text.runners import features, module_recipes
from gitmem.text.shell import read_commands


def asked(reader, line):
    found = list(reader(read_commands(Span(0, line))[0][0]))
    assert all(line[each.name.column : each.name.end] == each.name.text for each in found)
    return [f"{each.package}/{each.task}" for each in found]


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("cargo test --features tls,cli", ["*/tls", "*/cli"]),
        ('cargo build -p shop --features "tls cli"', ["shop/tls", "shop/cli"]),
        ("cargo run --features=shop/tls -F cli", ["shop/tls", "*/cli"]),
        ("cargo install --path . --features tls", ["*/tls"]),
        ("cargo install ripgrep --features pcre2", []),
        ("cargo add serde --features derive", []),
        ("cargo run -- --features tls", []),
        ("cargo test --features $FEATURES", []),
        ("train --features age", []),
    ],
)
def test_cargo_features(line, wanted):
    assert asked(features, line) == wanted


@pytest.mark.parametrize(("line", "wanted"), [("just db migrate", ["/db::migrate"]), ("just test --all", [])])
def test_a_just_modules_recipes(line, wanted):
    assert asked(module_recipes, line) == wanted
