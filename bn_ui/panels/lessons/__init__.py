"""The Lessons page: a lesson under way, or else the ways to start one."""

from bn_core.lessons.practice import TOPICS
from bn_ui.classroom import shipped_lessons
from bn_ui.markup import Html, button, field, join, tag
from bn_ui.panels.controls import Tab, tabbed
from bn_ui.panels.lessons.making import making
from bn_ui.panels.lessons.playing import playing
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace


def page(ws: Workspace) -> Shown:
    if ws.classroom.course and ws.desk:
        return playing(ws.classroom.course, ws.desk)
    tabs: dict[str, Tab] = {"Lessons": _shelf, "Practice": _practice, "Make your own": making}
    hint = "A lesson has a canvas of its own. Your work is here again when you leave it."
    return tabbed(ws, tabs, hint, "choose_own")


def _shelf(_: Workspace) -> Html:
    entries = [
        _entry(f"{number}. {lesson.title}", lesson.summary, ("start_lesson", name))
        for number, (name, lesson) in enumerate(shipped_lessons().items(), 1)
    ]
    return join(entries, tag("p.muted", "Open, above, takes lesson files too."))


def _practice(ws: Workspace) -> Html:
    code = field("Class code", str(ws.choices.get("class code", "")), ("choose", "class code"), placeholder="none")
    return join(
        tag("p", "Endless questions on random graphs, with the reasons drawn on the graph."),
        [_entry(topic, "", ("start_practice", topic)) for topic in TOPICS],
        tag("label.actions", "Class code", code),
        tag("p.muted", "Everyone who types the same code, any word or number, gets the same questions."),
    )


def _entry(title: str, summary: str, op: tuple[str, str]) -> Html:
    return button([tag("b", title), summary and tag("span.muted", summary)], op, ".entry")
