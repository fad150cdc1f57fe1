"""Making a lesson: its captured scenes, each with its text and question."""

from dataclasses import replace
from functools import partial

from bn_core.errors import Error
from bn_core.lessons import reading, writing
from bn_core.lessons.lesson import Lesson, Scene
from bn_ui import sharing
from bn_ui.answer import setting_texts
from bn_ui.markup import Html, button, choice, field, icon, icon_button, join, tag, text_area
from bn_ui.panels.controls import copy_button
from bn_ui.panels.lessons.playing import PAGES
from bn_ui.panels.notation import complaint
from bn_ui.shown import Download, Shown, file_stem
from bn_ui.workspace import Workspace

_QUESTIONS = {
    "": "No question",
    "belief": "Predict a belief",
    "change": "Up, down or the same, since the scene before?",
    "independent": "Are X and Y independent, given Z?",
    "blanket": "Pick a Markov blanket",
    "adjust": "Pick an adjustment set for X and Y",
    "admissible": "Is Z a valid adjustment set?",
    "identifiable": "Is the effect of X on Y identifiable?",
    "parameters": "Count the tables' free numbers",
    "joint parameters": "Count the full joint's free numbers",
    "equivalent": "Count the equivalent graphs",
}


def making(ws: Workspace) -> Shown:
    draft, editing = ws.classroom.draft, ws.classroom.editing
    how = tag(
        "p",
        "Set a scene up on any page, and press ",
        icon("photo_camera"),
        " above the canvas to capture it. Then write its text here.",
    )
    if earlier := ws.classroom.earlier_draft:
        how = join(
            how,
            tag(
                "div.actions",
                button(f"Switch back to {earlier.title or 'your earlier lesson'}", ("restore_draft",), ".small"),
            ),
        )
    if not draft.scenes:
        return Shown(join(how, tag("div.actions", button("Capture the canvas as it is", ("capture_scene",)))))
    fault, link = ws.memo("draft", draft, lambda: _checked(draft))
    body = join(
        field(
            "Title of the lesson", draft.title, ("describe_lesson", "title"), ".line", placeholder="Title of the lesson"
        ),
        [
            _open_scene(ws, i, scene) if i == editing else _closed_scene(i, scene)
            for i, scene in enumerate(draft.scenes)
        ],
        fault and complaint(fault),
        tag(
            "div.actions",
            button([icon("play_arrow"), "Play"], ("play_draft",), ".primary", not fault),
            link and not fault and copy_button("Link", f"#{link}", data_address=True),
            button("Start over", ("clear_draft",), ".plain"),
        ),
        editing is None and how,
    )
    scene_page = PAGES[ws.desk.page](ws.desk) if ws.desk else Shown(Html())
    return replace(scene_page, head=Html(), body=body, scroll="", download=_lesson_file(draft))


def _checked(draft: Lesson) -> tuple[str, str]:
    """Return what keeps the lesson from being played, and its link if it is short enough for one."""
    try:
        reading.check(draft)
    except Error as error:
        return str(error), ""
    return "", sharing.lesson_fragment(draft)


def _lesson_file(draft: Lesson) -> Download:
    name = f"{file_stem(draft.title, 'lesson')}.toml"
    return Download("Save the lesson as a file", name, partial(writing.render, draft))


def _closed_scene(index: int, scene: Scene) -> Html:
    about = ", ".join([scene.page.capitalize(), *setting_texts(scene.document)])
    label = [tag("b", f"{index + 1}. {scene.title or 'Untitled scene'}"), tag("span.muted", about)]
    return button(label, ("edit_scene", index), ".entry", data_key=index)


def _open_scene(ws: Workspace, index: int, scene: Scene) -> Html:
    question, net, last = scene.question, scene.document.network, len(ws.classroom.draft.scenes) - 1
    kind, ask = question.kind if question else "", ("set_question", index)
    subject = []
    if question and kind in ("belief", "change", "blanket") and question.node in net:
        subject.append(choice("Node asked about", zip(net, net, strict=True), question.node, (*ask, "node")))
        if kind != "blanket":
            states = net[question.node].states
            subject.append(
                choice("State asked about", zip(states, states, strict=True), question.state, (*ask, "state"))
            )
    changed = ws.desk and replace(ws.desk.step.document, cases={}) != scene.document
    return tag(
        "div.scene",
        tag(
            "div.heading",
            tag("b", f"{index + 1}."),
            field("Title of the scene", scene.title, ("describe_scene", index, "title"), placeholder="Title"),
            icon_button("arrow_upward", "Move the scene earlier", ("move_scene", index, -1), index > 0),
            icon_button("arrow_downward", "Move the scene later", ("move_scene", index, +1), index < last),
            icon_button("delete", "Remove the scene", ("remove_scene", index)),
        ),
        text_area(
            "Text of the scene",
            scene.text,
            ("describe_scene", index, "text"),
            4,
            "A few sentences. {{Rain = T}} is replaced by that belief.",
        ),
        choice("Question", _QUESTIONS.items(), kind, (*ask, "kind")),
        subject and tag("div.actions", subject),
        question
        and text_area(
            "Text after the answer", scene.after, ("describe_scene", index, "after"), 2, "Shown once it is answered"
        ),
        changed and button("Keep the canvas as it is now", ("recapture_scene", index)),
        data_key=f"open{index}",
    )
