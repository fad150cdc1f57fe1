"""Imports point one way."""

import ast

import networkx as nx

from tests.support import ROOT

# From the bottom up. A module may import from its own layer and from those below.
LAYERS = {
    "the model": "errors arguments wording numbers latex indexes distributions node network document slices "
    "states relatives",
    "graph questions": "independence searching trail projection separators factorisation",
    "inference": "engine inference joints dependence",
    "edits, files and layout": "edit equivalence formats examples sheets script boxes looks highlight graphviz routing "
    "layout",
    "subjects": "causal analysis data learning time decisions partial explain",
    "teaching and pictures": "lessons picture",
}
LEVELS = {name: level for level, names in enumerate(LAYERS.values()) for name in names.split()}
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(path.read_bytes())
    for path in (ROOT / "bn_core").rglob("*.py")
}


def imported(statements):
    for statement in statements:
        if isinstance(statement, ast.Import):
            yield from (alias.name for alias in statement.names)
        elif isinstance(statement, ast.ImportFrom):
            names = (f"{statement.module}.{alias.name}" for alias in statement.names)
            yield from (name if name in MODULES else statement.module for name in names)


# Imports inside functions are left out: a network draws itself in a notebook by one.
IMPORTS = {name: MODULES.keys() & imported(tree.body) for name, tree in MODULES.items() if name != "bn_core"}


def part(module):
    return module.split(".")[1]


PARTS = nx.DiGraph(
    (part(name), part(other)) for name in IMPORTS for other in IMPORTS[name] if part(name) != part(other)
)


def test_no_module_reaches_a_higher_layer():
    pairs = [(name, other) for name in LEVELS.keys() & PARTS for other in nx.descendants(PARTS, name) & LEVELS.keys()]
    assert not [(name, other) for name, other in pairs if LEVELS[name] < LEVELS[other]]


def test_neither_modules_nor_packages_import_in_a_cycle():
    assert not next(nx.simple_cycles(nx.DiGraph(IMPORTS)), None)
    assert not next(nx.simple_cycles(PARTS), None)


def test_only_the_frame_imports_streamlit():
    """Operations and panels run outside Streamlit's script, where its calls do nothing."""
    users = {
        str(path.relative_to(ROOT / "bn_ui").with_suffix(""))
        for path in (ROOT / "bn_ui").rglob("*.py")
        if any(name.startswith("streamlit") for name in imported(ast.walk(ast.parse(path.read_bytes()))))
    }
    assert users == {"launch", "menu", "saving", "screen", "serving", "uploads"}


def test_nothing_in_the_library_imports_the_app():
    roots = {name.split(".")[0] for tree in MODULES.values() for name in imported(ast.walk(tree))}
    assert "numpy" in roots and roots.isdisjoint({"streamlit", "bn_ui", "pages"})
