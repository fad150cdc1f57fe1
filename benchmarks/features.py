"""Every feature through the library and through Chromium, on a small and a large random model.

python -m benchmarks.features [--seed N]
"""

import argparse
import itertools
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd
from playwright.sync_api import Browser, sync_playwright

import bn_core as bn
from benchmarks import made_up
from benchmarks.browser import timed
from benchmarks.repository import Evidence
from bn_core import analysis, causal, explain, formats
from bn_core.decisions import decision_tree, value_of_information
from bn_core.document import Document
from bn_core.equivalence import equivalent_networks, implied_independencies
from bn_core.layout import placed, tidy
from bn_core.picture import Scene, painted
from bn_core.time import likeliest_sequence, track
from tests.browser import chromium
from tests.browser.server import Server
from tests.browser.user import User

SIZES = (20, 1_000, 20), (300, 20_000, 500)  # nodes, cases, and steps of a dynamic network of 8 nodes


@dataclass(frozen=True)
class Input:
    net: bn.Network
    x: str
    y: str
    findings: list[str]  # the nodes that are observed, one after another, in their first state
    dynamic: bn.Network
    diagram: bn.Network
    cases: pd.DataFrame
    folder: Path

    def query(self, evidence: Evidence) -> explain.Query:
        return explain.Query(Document(self.net, evidence), {self.y: "s0"})


def made(size: int, cases: int, steps: int, seed: int, folder: Path) -> Input:
    net = placed(made_up.network(size, seed))
    bn.write(net, folder / "plain.xdsl")
    path = nx.dag_longest_path(net.graph)
    x, y = path[len(path) // 3], path[2 * len(path) // 3]
    net = net.with_nodes(net[x].replace(mark="exposure"), net[y].replace(mark="outcome"))
    others = [name for name in net if name not in (x, y)]
    dynamic, diagram = made_up.dynamic(made_up.network(8, seed), steps), made_up.diagram(net, seed)
    for name, model in ("plain.json", net), ("dynamic.json", dynamic), ("diagram.json", diagram):
        bn.write(model, folder / name)
    (frame := bn.sample(net, cases, seed=seed)).to_csv(folder / "cases.csv", index=False)
    return Input(net, x, y, others[1 :: len(others) // 5][:5], dynamic, diagram, frame, folder)


def first(found: Iterator[Any]) -> list[Any]:
    return list(itertools.islice(found, 12))


def eliminated(query: explain.Query) -> Any:
    return explain.elimination(pruned := explain.prune(query), explain.best_order(pruned))


def at_first_step(evidence: Evidence) -> Evidence:
    return {f"N{i + 3}[0]": state for i, state in enumerate(evidence.values())}


Call = Callable[[Input, Evidence], Any]

# For each page and tab: what it does, and the library's call that does the same.
TABS: dict[tuple[str, str], tuple[str, Call]] = {
    ("Model", "Table"): ("All posteriors", lambda i, e: bn.infer(i.net, e).arrays),
    ("Model", "Text"): ("The graph as text", lambda i, e: formats.dump(Document(i.net), ".dagitty")),
    ("Independence", "Separation"): ("Trails", lambda i, e: first(bn.trails(i.net, i.x, i.y, list(e)))),
    ("Independence", "All independencies"): ("Independencies", lambda i, e: first(implied_independencies(i.net))),
    ("Independence", "Equivalent graphs"): ("Equivalent graphs", lambda i, e: first(equivalent_networks(i.net))),
    ("Causality", "Effect"): ("Seeing and doing", lambda i, e: causal.seeing_and_doing(i.net, i.x, i.y, e)),
    ("Causality", "Back door"): ("Adjustment sets", lambda i, e: first(bn.adjustment_sets(i.net, i.x, i.y))),
    ("Causality", "Front door"): ("Front doors", lambda i, e: first(causal.front_door_sets(i.net, i.x, i.y))),
    ("Causality", "Formula"): ("Identify and evaluate", lambda i, e: bn.identify(i.net, i.y, i.x).evaluate(i.net)),
    ("Causality", "Rules"): ("A rule of the do-calculus", lambda i, e: causal.check_rule(i.net, 2, i.y, i.x)),
    ("Causality", "What if"): ("The twin network", lambda i, e: causal.twin_network(i.net, {i.x: "s0"})),
    ("Explain", "Enumeration"): ("Enumeration", lambda i, e: explain.enumeration(i.query(e))),
    ("Explain", "Elimination"): ("Elimination", lambda i, e: eliminated(i.query(e))),
    ("Explain", "Frequencies"): ("Natural frequencies", lambda i, e: explain.frequencies(i.query(e))),
    ("Explain", "Why"): ("Why a belief moved", lambda i, e: explain.movement(i.query(e))),
    ("Analysis", "Likeliest"): ("Most probable explanation", lambda i, e: bn.most_probable(i.net, None, e)),
    ("Analysis", "Sensitivity"): ("Sensitivity", lambda i, e: analysis.sensitivity(i.net, i.y, "s0", e)),
    ("Analysis", "What next"): ("What to observe", lambda i, e: analysis.rank_observations(i.net, i.y, e)),
    ("Analysis", "Findings"): ("Conflict", lambda i, e: analysis.conflict(i.net, e)),
    ("Data", "Simulate"): ("Simulate 1,000 cases", lambda i, e: bn.sample(i.net, 1000, seed=1, evidence=e)),
    ("Time", "Beliefs"): ("Filter and smooth", lambda i, e: track(i.dynamic, None, at_first_step(e)).smoothed),
    ("Time", "Sequence"): ("Likeliest sequence", lambda i, e: likeliest_sequence(i.dynamic, None, at_first_step(e))),
    ("Decisions", "Policy"): ("Best policy", lambda i, e: bn.solve(i.diagram, e).policy),
    ("Decisions", "Tree"): ("Decision tree", lambda i, e: decision_tree(bn.solve(i.diagram, e))),
    ("Decisions", "Information"): (
        "Value of information",
        lambda i, e: value_of_information(bn.solve(i.diagram, e), i.y),
    ),
}
# What is done once, and the library's call.
JOBS: dict[str, Callable[[Input], Any]] = {
    "Open a GeNIe file": lambda i: bn.read(i.folder / "plain.xdsl"),
    "Change a number": lambda i: bn.infer(i.net.with_nodes(i.net["N0"].replace(table=i.net.cells("N0")[::-1]))).arrays,
    "Add an arc": lambda i: bn.infer(bn.edit.add_arc(i.net, "N0", "N12")).arrays,
    "Tidy": lambda i: tidy(bn.edit.remove_node(i.net, i.x)),
    "Save the model": lambda i: bn.write(i.net, i.folder / "saved.json"),
    "Save the picture as SVG": lambda i: painted(Scene(Document(i.net), bn.infer(i.net).arrays), ".svg"),
    "Read the cases": lambda i: bn.read_data(i.folder / "cases.csv", i.net),
    "Learn the tables": lambda i: bn.fit(i.net, i.cases),
    "Learn the structure": lambda i: bn.learn_structure(i.cases),
}


def milliseconds(job: Callable[..., Any], *arguments: Any) -> float:
    began = time.perf_counter()
    job(*arguments)
    return 1000 * (time.perf_counter() - began)


def through_library(given: Input) -> dict[str, str]:
    history = [dict.fromkeys(given.findings[: n + 1], "s0") for n in range(len(given.findings))]
    cells = {}
    for feature, call in TABS.values():
        try:
            times = [milliseconds(call, given, evidence) for evidence in history]
            cells[feature] = f"{times[0]:,.1f} / {statistics.median(times[1:]):,.1f}"
        except bn.TooLarge:
            cells[feature] = "refused"
    return cells | {feature: f"{milliseconds(job, given):,.1f}" for feature, job in JOBS.items()}


def through_browser(given: Input, browser: Browser, url: str) -> dict[str, str]:
    user = User(browser.new_page(viewport={"width": 1366, "height": 768}), url)
    user.count_posts()
    page, cells, opened = user.visit().page, {}, ""

    def waited(action: Callable[..., Any], *arguments: Any) -> str:
        page.wait_for_timeout(500)
        began = time.perf_counter()
        action(*arguments)
        user.settle(jobs=True)
        return f"{1000 * (time.perf_counter() - began):,.0f}"

    def press(selector: str, text: str) -> None:
        page.locator(selector, has_text=text).first.dispatch_event("click")

    for (title, tab), (feature, _) in TABS.items():
        if opened != (file := {"Time": "dynamic", "Decisions": "diagram"}.get(title, "plain")):
            user.open_file(given.folder / f"{(opened := file)}.json")
            waited(user.title("N0").dispatch_event, "click")
        waited(user.go_to, title)
        opening = waited(press, "[role=tab]", tab)
        if tab == "Separation":
            waited(press, ".side .switch button", "Z")
        names = [f"N{i}" for i in range(3, 8)] if title == "Time" else given.findings
        times = [timed(page, f"{name} = s0") for name in names]
        waited(press, ".chips button", "Clear all")
        cells[feature] = f"{opening} / {statistics.median(times):,.0f}"
    user.go_to("Model")
    cells["Open a GeNIe file"] = waited(user.open_file, given.folder / "plain.xdsl")
    waited(press, "[role=tab]", "Table")
    waited(user.title("N12").dispatch_event, "click")
    cells["Add an arc"] = waited(page.locator("[aria-label='Add a parent']").select_option, "N0")
    cell = page.locator(".grid input").first
    cell.fill("0.123")
    cells["Change a number"] = waited(cell.press, "Enter")
    cells["Tidy"] = waited(press, ".toolbar button", "Tidy")
    for feature, section, label in (
        ("the model", "Model", "Download as .json"),
        ("the picture as SVG", "Picture", "SVG"),
    ):
        user.open_save_menu(section)
        cells[f"Save {feature}"] = waited(user.download, label, given.folder)
    page.keyboard.press("Escape")
    user.open_file(given.folder / "plain.json")

    def open_cases() -> None:
        page.locator("input[type=file]").first.set_input_files(given.folder / "cases.csv")
        page.locator(".side", has_text="cases of").wait_for()

    cells["Read the cases"] = waited(open_cases)
    cells["Learn the tables"] = waited(press, "[role=tab]", "Tables")
    cells["Learn the structure"] = waited(press, "[role=tab]", "Structure")
    page.close()
    return cells


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    seed = parser.parse_args().seed
    with tempfile.TemporaryDirectory() as root, sync_playwright() as playwright, Server() as server:
        inputs = [made(*size, seed, Path(tempfile.mkdtemp(dir=root))) for size in SIZES]
        columns = [through_library(given) for given in inputs]
        browser = chromium.launch(playwright)
        columns += [through_browser(given, browser, server.url) for given in inputs]
    print("| Feature | Library, small | Library, large | Browser, small | Browser, large |\n|---|--:|--:|--:|--:|")
    for feature in columns[0]:
        print("|", " | ".join([feature, *(column[feature] for column in columns)]), "|")


if __name__ == "__main__":
    main()
