import re
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

import gitmem


def test_no_module_imports_itself_through_others():
    """Imports inside functions and under TYPE_CHECKING count too."""
    graph = grimp.build_graph("gitmem", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}

    order = list(TopologicalSorter(imports).static_order())  # It raises CycleError, with the circle.

    assert order.index("gitmem.base.errors") < order.index("gitmem.cli.main")


def test_no_class_name_stands_in_two_modules():
    """The public records in api/ are left out: each has the name of the inner record that it shows."""
    package, modules = Path(gitmem.__file__).parent, defaultdict(list)
    for path in package.rglob("*.py"):
        if path.parent != package / "api":
            for name in re.findall(r"(?m)^class (\w+)", path.read_text("utf-8")):
                modules[name].append(path.relative_to(package).as_posix())

    assert modules["Finding"] == ["check/findings.py"]
    assert {name: paths for name, paths in modules.items() if len(paths) > 1} == {}
