"""What all pages share, with no browser."""

import html
import re

import pytest

import bn_core as bn
from bn_core.document import Document
from bn_core.numbers import NumberStyle
from bn_ui.history import History, opened
from bn_ui.operations import perform
from bn_ui.panels.lessons.playing import PAGES
from bn_ui.workspace import Workspace


def text_after(ws, *operations):
    for operation in operations:
        perform(ws, *operation)
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", PAGES[ws.page](ws).body)).split())


@pytest.mark.parametrize(
    ("page", "tab"),
    [
        ("model", "Formula"),
        ("causality", ""),
        ("analysis", ""),
        ("independence", ""),
        ("explain", ""),
        ("data", "Simulate"),
    ],
)
def test_an_empty_network_is_met_with_examples(page, tab):
    text = text_after(Workspace(page=page), ("new_model",), ("choose", f"{page} tab", tab))
    assert text.startswith("There is no network yet")
    assert "Or open an example" in text


@pytest.mark.parametrize(
    ("page", "tab"), [("analysis", "Likeliest"), ("analysis", "What next"), ("explain", "Why"), ("data", "Simulate")]
)
def test_a_sketch_is_led_to_its_missing_tables(page, tab):
    ws = Workspace(page=page)
    text = text_after(ws, ("paste_graph", "A -> B"), ("choose", f"{page} tab", tab))
    assert text.startswith("No answer yet")
    assert text.endswith("Fill in A Fill in B")
    perform(ws, "open_table", "B")
    assert (ws.go_to, ws.step.selected) == ("model", "B")


def test_the_policy_weighs_the_options_in_the_chosen_digits():
    ws = Workspace(page="decisions")
    text = text_after(ws, ("open_example", "oil_wildcatter"))
    assert "yes 22.5 no 20" in text
    assert "yes, diffuse no 41.0%" in text
    ws.numbers = NumberStyle(percent=False, places=2)
    assert "yes, diffuse no 0.41" in text_after(ws)
    assert "Result = diffuse 0.41" in text_after(ws, ("choose", "decisions tab", "Tree"))


@pytest.mark.parametrize(("example", "arc"), [("sprinkler", ("GrassWet", "Rain")), ("oil_wildcatter", ("Oil", "Oil"))])
def test_a_cycle_is_not_taken_for_time_where_there_is_none(example, arc):
    perform(ws := Workspace(), "open_example", example)
    perform(ws, "add_arc", *arc)
    assert "would close the cycle" in ws.notice.text
    assert not ws.net.is_dynamic


def test_a_tie_is_no_disagreement_with_the_likeliest_whole():
    for table in [[0.6, 0.4], [0.9, 0.1]], [[0.9, 0.1], [0.6, 0.4]]:
        net = bn.Network(
            [bn.Node("A", ["T", "F"], table=[0.5, 0.5]), bn.Node("B", ["T", "F"], parents=["A"], table=table)]
        )
        ws = Workspace(History((opened(Document(net)),)), page="analysis")
        assert "each node also has the state that is likeliest by itself" in text_after(ws)


@pytest.mark.parametrize("delayed", [["Sprinkler"], ["Rain"], ["Sprinkler", "Rain"], ["Rain", "Sprinkler"]])
def test_a_delayed_arc_keeps_its_numbers(delayed):
    ws = Workspace()
    for parent in delayed:
        perform(ws, "delay_arc", parent, "GrassWet")
    given = {f"{name}[{0 if name in delayed else 1}]": state for name, state in (("Sprinkler", "T"), ("Rain", "F"))}
    assert ws.net["GrassWet"].past == tuple(delayed)
    assert bn.infer(bn.unroll(ws.net, 2), do=given)["GrassWet[1]"]["T"] == pytest.approx(0.9)


@pytest.mark.parametrize("change", [("set_kind", "C", "noisy"), ("set_kind", "C", "or"), ("refresh",)])
def test_an_arc_into_any_kind_of_table_can_be_delayed(change):
    ws = Workspace()
    for operation in ("paste_graph", "A -> C <- B"), change, ("delay_arc", "A", "C"):
        perform(ws, *operation)
    assert (ws.net["C"].parents, ws.net["C"].past) == (("B",), ("A",))
