"""A workspace, driven as the browser drives it: through numbered operations, with the autosave mirrored."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import bn_core as bn
from bn_core.examples import EXAMPLES
from bn_ui import autosave, canvas, sharing
from bn_ui.link import Link
from bn_ui.operations import perform
from bn_ui.panels import analysis, causality, decisions, independence, model, time
from bn_ui.workspace import Workspace
from tests.support import ROOT

NAMES = st.sampled_from(["Rain", "Sprinkler", "GrassWet", "A", "<b>"])
STATES, PLACES = st.sampled_from(["T", "F", "x"]), st.integers(0, 2)


def op(name, *arguments):
    return st.tuples(st.just(name), *arguments)


OPERATIONS = st.one_of(
    *(op(name, NAMES) for name in ["select", "toggle_hidden", "remove_node", "retract", "mark"]),
    *(op(name, NAMES, NAMES) for name in ["add_arc", "remove_arc", "reverse_arc", "flip_arc", "rename_node"]),
    *(op(name) for name in ["undo", "redo", "tidy", "clear_all", "new_model", "remove_selected"]),
    op("add_node", NAMES, PLACES, PLACES, st.booleans()),
    op("click_state", NAMES, STATES, st.booleans()),
    op("add_state", NAMES, STATES),
    op("remove_state", NAMES, PLACES),
    op("rename_state", NAMES, PLACES, STATES),
    op("set_cell", NAMES, PLACES, PLACES, st.sampled_from(["0", "1", "0,3", "", "x"])),
    op("fill_rest", NAMES, st.none()),
    op("mark_as", st.sampled_from("XY"), NAMES),
    op("toggle_mark", st.sampled_from("XYZ"), NAMES),
    op("click_state", NAMES, STATES, st.just(False), st.just(True)),
    op("set_kind", NAMES, st.sampled_from(["table", "noisy", "likeliest", "and"])),
    op("toggle_listed", st.sampled_from(["watched", "explained nodes"]), NAMES),
    op("add_parent", NAMES, NAMES.map("{}[t−1]".format)),
    op("remove_past_arc", NAMES, NAMES),
    op("set_node_kind", NAMES, st.sampled_from(["chance", "static", "decision", "utility"])),
    op("set_weight", NAMES, NAMES, st.sampled_from(["-2", ""])),
    op("set_at", NAMES, PLACES, STATES),
    op("next_at", NAMES, PLACES),
    *(op(name, st.sampled_from(["2", "0", "x"])) for name in ["set_steps", "go_to_step"]),
    op("paste_series", st.sampled_from(["GrassWet T ? do(F)", "Rain\nT\nx"])),
    op("choose", st.just("table step"), st.sampled_from(["First step", "Later steps"])),
    *(op(name) for name in ["unroll", "follow_policy"]),
    op("choose", st.just("focus"), st.booleans()),
    *(op(name, STATES) for name in ["save_case", "load_case"]),
    op("choose", st.just("conditioned"), st.booleans()),
    op("choose", st.just("equivalent graph"), PLACES),
    op(
        "set_graph_text",
        st.sampled_from(["", "Rain <-> A -> GrassWet", "Rain -> Rain", "A <-> Rain; Rain -> GrassWet"]),
    ),
)


PAGES = {
    "model": model,
    "independence": independence,
    "causality": causality,
    "analysis": analysis,
    "time": time,
    "decisions": decisions,
}


def draw_every_tab(ws):
    for ws.page, module in PAGES.items():
        for tab in re.findall(r'role="tab"[^>]*>([^<]+)', module.page(ws).head) or [""]:
            perform(ws, "choose", f"{ws.page} tab", tab)
            shown = module.page(ws)
            assert shown.body and ">nan<" not in shown.body and "Beliefboard failed" not in shown.body
            json.dumps([canvas.drawing(ws, shown), canvas.view(ws, shown)], allow_nan=False)


def stored(ws):
    return json.loads(json.dumps(autosave.Mirror().update(ws, 1, 0)))


STARTS = [
    [],
    [("add_parent", "Rain", "Rain[t−1]"), ("add_parent", "Sprinkler", "GrassWet[t−1]"), ("set_at", "GrassWet", 1, "T")],
    [
        ("set_node_kind", "Sprinkler", "decision"),
        ("add_node", "A", 0, 0, True),
        ("set_node_kind", "A", "utility"),
        ("set_cell", "A", 0, 0, "-3"),
        ("add_arc", "GrassWet", "A"),
        ("set_cell", "A", 0, 0, "5"),
    ],
]


@settings(max_examples=250)
@given(st.sampled_from(STARTS), st.lists(OPERATIONS, min_size=3, max_size=20))
def test_any_operations_can_be_drawn_undone_stored_and_shared(start, operations):
    ws = Workspace()
    for operation in [("mark_as", "X", "Sprinkler"), ("mark_as", "Y", "GrassWet"), *start, *operations]:
        before = ws.history
        perform(ws, *operation)
        assert not ws.notice or "Beliefboard failed" not in ws.notice.text
        if ws.history.at > before.at:
            assert ws.history.moved(-1).present.document == before.present.document
    draw_every_tab(ws)
    assert autosave.restored(stored(ws)).history == ws.history
    shared = sharing.from_fragment(sharing.fragment(sharing.Shared(ws.step, ws.choices, ws.numbers)))
    assert (shared.step.document, shared.step.given, shared.choices) == (ws.step.document, ws.step.given, ws.choices)


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_tab_of_every_example_can_be_drawn(name):
    perform(ws := Workspace(), "open_example", name)
    draw_every_tab(ws)


def test_every_tab_can_be_drawn_with_a_two_headed_arc():
    perform(ws := Workspace(), "set_graph_text", "X [exposure]; Y [outcome]; X -> M -> Y; X <-> Y")
    draw_every_tab(ws)


def test_a_clicker_steps_through_clicks_and_stops_at_an_edit():
    ws = Workspace()
    for operation in ("set_cell", "Rain", 0, 0, "0.5"), ("click_state", "Rain", "T"), ("replay", -1), ("replay", -1):
        perform(ws, *operation)
    assert not ws.step.document.evidence and ws.net["Rain"].table[0] == 0.5


def test_an_operation_that_is_sent_twice_is_applied_once():
    link, click = Link(model.page), ["click_state", "Rain", "T"]
    post = {"client": "a", "record": None, "applied": 0, "received": 0, "outbox": [[1, click, False]]}
    link.inbox.extend([post, post])
    assert link.answer()["view"]["evidence"] == [("Rain", "T")]
    link.inbox.extend([post | {"outbox": [[1, click, False], [2, click, False]]}, post])
    assert link.answer()["view"]["evidence"] == []


def test_a_click_sends_the_browser_one_new_piece():
    ws, mirror = Workspace(), autosave.Mirror()
    mirror.update(ws, 1, 0)
    perform(ws, "click_state", "Rain", "T")
    assert len(mirror.update(ws, 2, 1)["pieces"]) == 1


@pytest.mark.parametrize(("change", "cause"), [({"version": 99}, "newer release"), ({"pieces": {}}, "damaged")])
def test_an_autosave_that_cannot_be_read_says_why(change, cause):
    with pytest.raises(bn.FormatError, match=cause):
        autosave.restored(stored(Workspace()) | change)


def test_the_first_version_of_the_autosave_opens():
    ws = autosave.restored(json.loads((ROOT / "tests/stored/autosave-1.json").read_text("utf-8")))
    assert ws.net["Rain"].table.tolist() == [0.5, 0.5] and ws.step.x == "Sprinkler"
    assert ws.step.document.evidence == {"GrassWet": "T"} and ws.history.steps[0].net["Rain"].table[0] == 0.2
    assert len(ws.classroom.draft.scenes) == 2 and ws.classroom.course.replies[0].right


def test_the_first_version_of_the_link_opens():
    shared = sharing.from_fragment((ROOT / "tests/stored/link-1.txt").read_text().strip())
    assert shared.step.net["Rain"].table.tolist() == [0.5, 0.5] and shared.step.document.evidence == {"GrassWet": "T"}
    assert (shared.choices, shared.step.selected, shared.numbers.places) == ({"model tab": "Notes"}, "Rain", 3)


def test_a_network_past_the_canvas_limit_is_refused_and_the_work_stays():
    ws = Workspace()
    perform(ws, "open_file", "\n".join(f"N{i} -> N{i + 1}" for i in range(5001)).encode(), "long.txt")
    assert "draws up to 5,000" in ws.notice.text and len(ws.net) == 3
