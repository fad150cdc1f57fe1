"""The page's tabs without a browser, on the networks and queries that are hard to explain."""

import html
import re

import numpy as np
import pytest
from hypothesis import given, settings

import bn_core as bn
from bn_core.document import Document
from bn_core.numbers import NumberStyle
from bn_ui.history import History, opened
from bn_ui.operations import perform
from bn_ui.panels.explain import page
from bn_ui.workspace import Workspace
from tests.explain.queries import awkward_query, queries
from tests.support import SHARED, needs_shared

TABS = "Enumeration", "Joint", "Elimination", "Frequencies", "Why"
SPRINKLER = bn.example("sprinkler")
DRAFT = SPRINKLER.with_nodes(SPRINKLER["GrassWet"].replace(table=None))


def workspace(document, targets=(), **choices):
    choices = {f"explain {key}": value for key, value in {"targets": list(targets), **choices}.items()}
    return Workspace(History((opened(document),)), choices=choices, page="explain")


def words(ws):
    body = page(ws).body
    assert body.count('class="verdict') == 1 and len(body) < 100_000
    return html.unescape(re.sub("<[^>]*>", "", body))


@pytest.mark.parametrize("tab", TABS)
@pytest.mark.parametrize(
    ("document", "targets", "expected"),
    [
        (Document(bn.Network()), [], "no network yet"),
        (Document(SPRINKLER, {"Rain": "F", "Sprinkler": "F", "GrassWet": "T"}), [], "together they are impossible"),
        (Document(SPRINKLER, {"Rain": "T", "Sprinkler": "F", "GrassWet": "T"}), [], "Every node is known"),
        (Document(SPRINKLER, {"Rain": "F"}), ["Rain"], "Rain is observed to be F"),
        (Document(SPRINKLER, do={"Rain": "F"}), ["Sprinkler", "Rain"], "Retract Rain"),
        (Document(SPRINKLER, {"Rain": (3, 1)}), ["Rain"], "P(Rain = T | Rain ∝ 3 : 1) ≈ 42.86%"),
        (Document(SPRINKLER, {"Rain": "T"}), ["Gone", 7, []], "P(Sprinkler = T | Rain = T) = 1%"),
        (Document(DRAFT), ["Rain", "Sprinkler"], "P(Rain = T, Sprinkler = T) = 0.2%"),
        (Document(DRAFT, {"GrassWet": "T"}), ["Rain"], "not finished yet"),
    ],
)
def test_every_tab_answers_or_says_why_not(tab, document, targets, expected):
    assert expected in words(workspace(document, targets, tab=tab))


@pytest.mark.parametrize("tab", TABS)
@pytest.mark.parametrize(
    ("evidence", "style", "expected"),
    [
        ({"GrassWet": "T"}, NumberStyle(False, 6), ") ≈ 0.357688"),
        ({"GrassWet": "T"}, NumberStyle(False, 2), ") ≈ 0.3577"),
        ({"GrassWet": "T"}, NumberStyle(True, 5), ") ≈ 35.769%"),
        ({}, NumberStyle(False, 3), "P(Rain = T) = 0.2000"),
        ({"Sprinkler": "T"}, NumberStyle(False, 3), ") ≈ 0.00621118"),
    ],
)
def test_the_answer_follows_the_digits_menu(tab, evidence, style, expected):
    ws = workspace(Document(SPRINKLER, evidence), ["Rain"], tab=tab)
    assert expected not in words(ws)
    ws.numbers = style
    assert expected in words(ws)


@settings(max_examples=25)
@given(queries())
def test_every_tab_and_step_shows_the_same_answer(query):
    states = {f"state {name}": state for name, state in query.event.items()}
    scenes = [*({"tab": tab} for tab in TABS), *({"tab": "Elimination", "step": step} for step in range(1, 6))]
    texts = [words(workspace(query.document, query.targets, **states, **scene)) for scene in scenes]
    expected = bn.infer(query.net, query.document.evidence, query.document.do).joint(query.targets)
    for text in texts:
        shown = float(re.search(r"([-\d.e]+)%", text)[1]) / 100
        assert shown == pytest.approx(expected[tuple(query.event.values())], rel=6e-4)


@pytest.mark.parametrize("tab", TABS)
def test_names_stay_text(tab):
    query = awkward_query()
    ws = workspace(query.document, query.targets, tab=tab, step=1)
    assert "<b>Våt $x_1$</b> = a|b_c" in words(ws)
    assert "<b>Våt" not in page(ws).head + page(ws).body


def test_the_target_follows_the_selection_until_one_is_chosen():
    ws = workspace(Document(SPRINKLER))
    perform(ws, "select", "GrassWet")
    assert words(ws).startswith("P(GrassWet = T) ≈ 44.84%0.00198 + 0.1584 + 0.288 + 0 ≈ 44.84%")
    perform(ws, "click_state", "GrassWet", "T")
    assert words(ws).startswith("P(Rain = T | GrassWet = T)")
    perform(ws, "explain_node", "Sprinkler")
    perform(ws, "toggle_target", "Rain")
    assert ws.choices["explain targets"] == ["Sprinkler", "Rain"]


def test_an_order_that_is_too_costly_can_be_left():
    half = np.full((2, 2), 0.5)
    spokes = [bn.Node(f"S{i}", ["T", "F"], ["Hub"], half) for i in range(30)]
    tips = [bn.Node(f"T{i}", ["T", "F"], [f"S{i}"], half) for i in range(30)]
    net = bn.Network([bn.Node("Hub", ["T", "F"], table=half[0]), *spokes, *tips])
    text = words(workspace(Document(net, {tip.name: "T" for tip in tips}), ["S0"], tab="Elimination", order=["Hub"]))
    assert "= 50%This order needs 4,294,967,294 cells" in text and "Best found120 cells" in text


@needs_shared
@pytest.mark.parametrize("name", ["alarm", "munin"])
def test_large_networks_get_an_answer_on_a_small_page(name):
    net = bn.read(SHARED / "networks" / f"{name}.bif.gz")
    leaves, evidence = [node for node in net if not net.graph.out_degree(node)], {}
    for leaf in leaves[:: 1 + len(leaves) // 12]:
        evidence[leaf] = bn.infer(net, evidence)[leaf].idxmax()
    beliefs = bn.infer(net, evidence)
    target = max((node for node in net if not net[node].parents), key=lambda node: net.graph.out_degree(node))
    ws = workspace(Document(net, evidence), [target], step=3)
    assert "too many to write out.Use variable elimination" in words(ws)
    for tab in TABS:
        perform(ws, "choose", "explain tab", tab)
        shown = float(re.search(r"([-\d.e]+)%", words(ws))[1]) / 100
        assert shown == pytest.approx(beliefs.arrays[target][0], rel=6e-4)
