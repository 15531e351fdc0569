"""Imports run one way, those inside functions included."""

import ast
from collections import defaultdict
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parent.parent
SERVING = {"semtag_services", "services", "aiokafka", "kafka", "faust", "aiohttp", "http.server"}


def imported(node, package):
    """The full names that are imported in and below `node`, unless only for the type checker."""
    match node:
        case ast.If(test=ast.Name(id="TYPE_CHECKING")):
            return
        case ast.Import():
            yield from (alias.name for alias in node.names)
        case ast.ImportFrom():
            base = package[: len(package) + 1 - node.level] if node.level else ()
            yield from (".".join(filter(None, [*base, node.module, alias.name])) for alias in node.names)
    for child in ast.iter_child_nodes(node):
        yield from imported(child, package)


def imports():
    """What each top-level module or sub-package of semtag imports."""
    found = defaultdict(set)
    for path in (ROOT / "semtag").rglob("*.py"):
        parts = path.relative_to(ROOT).with_suffix("").parts
        found[parts[1]].update(imported(ast.parse(path.read_bytes()), parts[:-1]))
    return found


def test_the_library_knows_nothing_of_serving():
    assert not [
        (part, name)
        for part, names in imports().items()
        for name in names
        if any(f"{name}.".startswith(f"{banned}.") for banned in SERVING)
    ]


def test_no_parts_import_each_other():
    graph = {
        part: {name.split(".")[1] for name in names if name.startswith("semtag.")} - {part}
        for part, names in imports().items()
    }
    order = list(TopologicalSorter(graph).static_order())  # a CycleError names the cycle
    assert order.index("wordnet") < order.index("roles") < order.index("tagger")
