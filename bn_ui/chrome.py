"""The controls round the canvas: the toolbar above it, and the notices, legend and chips at its foot."""

from collections.abc import Collection

from bn_core.boxes import shown_states
from bn_core.highlight import Highlight
from bn_core.numbers import six_digits_of_log
from bn_ui.answer import Answer, clash_text, settings
from bn_ui.focus import MANY_NODES
from bn_ui.markup import Html, button, icon, icon_button, join, switch, tag
from bn_ui.panels.controls import stepper
from bn_ui.panels.hints import BAR_HINT, DRAWING_AN_ARC, either
from bn_ui.panels.notation import bar
from bn_ui.workspace import Workspace


def chrome(
    ws: Workspace, answer: Answer, aside: Collection[str], highlight: Highlight, hint: str, on_desk: bool
) -> dict[str, Html]:
    legend = [tag("span", tag(f"i.swatch.{tone}"), meaning) for tone, meaning in highlight.legend.items()]
    return {
        "toolbar": _toolbar(ws, on_desk),
        "notices": join(_obstacle(answer), _notice(ws)),
        "watched": join(_watched(ws, answer, name) for name in ws.listed("watched")),
        "legend": join(legend),
        "chips": join(_clock(ws), _chips(ws, answer, aside) or tag("p.hint", _hint(ws, hint))),
    }


def _toolbar(ws: Workspace, on_desk: bool) -> Html:
    history = ws.history
    done = history.present.label if history.at else ""
    undone = history.steps[history.at + 1].label if history.at + 1 < len(history.steps) else ""
    modes = {"see": [icon("visibility"), "See"], "do": [icon("back_hand"), "Do"]}
    if ws.page == "analysis":
        modes["not"] = [icon("block"), "Not"]
    focus, large = ws.chosen("focus", [False, True]), len(ws.net) > MANY_NODES
    editing = ".plain.editing" + ".tight" * (large or focus or len(modes) > 2)
    return join(
        switch("What a click on a bar does", modes, ws.mode, ("set_mode",)),
        button([icon("add"), "Add node"], None, editing, data_act="add"),
        button(
            [icon("account_tree"), "Tidy"],
            ("tidy",),
            editing,
            bool(ws.net),
            title="Lay the network out afresh",
        ),
        button(icon("undo"), ("undo",), ".plain", bool(done), aria_label="Undo", title=f"Undo {done} (Ctrl+Z)"),
        button(icon("redo"), ("redo",), ".plain", bool(undone), aria_label="Redo", title=f"Redo {undone} (Ctrl+Y)"),
        tag("span.model-name", ws.net.name),
        large and icon_button("search", "Find a node", None, data_act="find"),
        (large or focus)
        and icon_button(
            "center_focus_strong",
            "Show only the selected node's neighbourhood",
            ("choose", "focus", not focus),
            aria_pressed=focus,
        ),
        icon_button("zoom_out", "Zoom out", None, data_act="zoomOut"),
        icon_button("zoom_in", "Zoom in", None, data_act="zoomIn"),
        icon_button("fit_screen", "Fit to view", None, data_act="fit"),
        not on_desk
        and tag(
            "span.editing",
            icon_button("history", "Earlier work in this browser", None, data_act="earlier"),
            icon_button("photo_camera", "Capture this scene for a lesson", ("capture_scene",)),
        ),
        tag(
            "span.replay.by-finger",
            icon_button("chevron_left", "Back a click", ("replay", -1), bool(done)),
            icon_button("chevron_right", "Forward a click", ("replay", +1), bool(undone)),
        ),
        icon_button("co_present", "Present", None, data_act="present"),
    )


def _watched(ws: Workspace, answer: Answer, name: str) -> Html:
    node, rows = ws.net[name], []
    if name in answer.arrays:
        belief = answer.arrays[name].tolist()
        texts = ws.numbers.texts(belief, name in answer.errors)
        rows = [
            tag("p", tag("span", node.states[i]), bar(belief[i]), tag("span", texts[i])) for i in shown_states(belief)
        ]
    title = button(node.title or name, ("find_node", name), ".plain")
    return tag(
        "div",
        tag("header", title, icon_button("close", f"Unpin {name}", ("toggle_listed", "watched", name))),
        rows,
        data_key=name,
    )


def _hint(ws: Workspace, hint: str) -> str:
    if not ws.net:
        return join(either("Double-click", "Double-tap"), " the canvas to add a node.")
    if len(ws.net) > 1 and not ws.net.arcs and not ws.net.past_arcs:
        return join(DRAWING_AN_ARC, " to draw an arc.")
    return hint or BAR_HINT


def _clock(ws: Workspace) -> Html | None:
    if not ws.net.is_dynamic:
        return None
    return stepper("time step", ws.at, ws.step.document.steps - 1, "step", f"Step {ws.at:,}")


def _chips(ws: Workspace, answer: Answer, aside: Collection[str]) -> Html:
    document = ws.step.document
    every, at = settings(document), ws.at
    here = [setting for setting in every if not ws.net.is_dynamic or ws.net.locate(setting[0])[1] == at]
    chips = [
        button(
            [tag("span", text), icon("close")],
            ("retract", name),
            ".chip.aside" if name in aside else f".chip.{kind}",
            aria_label=f"Retract {name}",
            aria_description=text,
            title="Retract",
        )
        for name, kind, text in here
    ]
    chance = "0" if answer.clash else "?" if answer.log_evidence is None else six_digits_of_log(answer.log_evidence)
    return join(
        every
        and [
            tag(
                "div.chip-list",
                chips,
                len(every) > len(here) and tag("span.muted", f"{len(every) - len(here):,} at other steps"),
            ),
            aside and tag("span.muted", "Set aside on this tab"),
            set(document.evidence).difference(aside)
            and tag("span.p-evidence", f"P(evidence{' | do' * bool(document.do)}) = ", tag("b", chance)),
            button("Clear all", ("clear_all",), ".plain"),
        ]
    )


def _obstacle(answer: Answer) -> Html | None:
    """Say why there are no bars, for as long as there are none."""
    if clash := answer.clash:
        offers = [button(f"Retract {name}", ("retract", name)) for name, _, _ in settings(clash)[:4]]
        return tag("div.notice.problem", icon("error"), tag("p", clash_text(clash)), offers)
    if answer.obstacle:
        return tag("div.notice", icon("info"), tag("p", answer.obstacle))
    if not answer.refusal:
        return None
    words = "Only pinned nodes have exact beliefs: the whole is too large." if answer.arrays else answer.refusal
    return tag("div.notice.problem", icon("error"), tag("p", words), button("Pin nodes or sample", ("offer_sampling",)))


def _notice(ws: Workspace) -> Html | None:
    if not (notice := ws.notice):
        return None
    return tag(
        "div.notice.problem" if notice.problem else "div.notice",
        icon("error" if notice.problem else "info"),
        tag("p", notice.text),
        [button(label, op) for label, op in notice.offers.items()],
        icon_button("close", "Dismiss", ("dismiss",)),
    )
