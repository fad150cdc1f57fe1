"""A lesson under way: its text and question, above the page that the scene is on."""

from collections.abc import Callable
from dataclasses import replace

from bn_core.highlight import Highlight
from bn_core.lessons.lesson import filled_in
from bn_core.lessons.quizzes import Quiz
from bn_core.network import Network
from bn_core.numbers import cell_text
from bn_core.wording import assignments
from bn_ui.classroom import Course, Reply
from bn_ui.markup import Html, button, field, icon, icon_button, join, tag
from bn_ui.operations.marks import marked_sets
from bn_ui.panels import analysis, causality, data, decisions, explain, independence, model, time
from bn_ui.panels.controls import node_set
from bn_ui.panels.lessons.prose import prose
from bn_ui.panels.marking import letters_of
from bn_ui.panels.notation import p
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace

PAGES: dict[str, Callable[[Workspace], Shown]] = {
    module.__name__.rpartition(".")[2]: module.page
    for module in (model, independence, causality, explain, analysis, data, time, decisions)
}


def playing(course: Course, desk: Workspace) -> Shown:
    scene, quiz = course.scene, course.quiz
    text = prose(filled_in(scene.text, scene.document, desk.numbers))
    if quiz and course.asking:
        shown, card = (
            replace(_asking(course, quiz, desk), locked=True),
            join(text, tag("p.ask", quiz.prompt), _controls(course, quiz)),
        )
    else:
        shown, card = PAGES[scene.page](desk), text
        shown = replace(shown, body=join(tag("div.controls", shown.head), shown.body))
        if quiz:
            after = prose(filled_in(scene.after, scene.document, desk.numbers))
            text = Html() if after else text
            card = join(text, tag("p.muted", quiz.prompt), _feedback(quiz, reply := course.replies[course.at]), after)
            shown = _with_mistakes(shown, course, reply)
    if scene.lit:
        nodes = dict.fromkeys(desk.net, ("plain", "")) if not shown.highlight.nodes else shown.highlight.nodes
        arcs = shown.highlight.arcs or dict.fromkeys(desk.net.arcs, "plain")
        shown = replace(
            shown,
            highlight=replace(shown.highlight, nodes={**nodes, **dict.fromkeys(scene.lit, ("lit", ""))}, arcs=arcs),
        )
    heading = scene.title and tag("h2", scene.title)
    head = join(
        _navigation(course), tag("div.lesson", heading, card, _ending(course), data_key=f"{course.at} {course.asking}")
    )
    return replace(shown, head=head, scroll=f"{course.at} {shown.scroll}")


def _navigation(course: Course) -> Html:
    if lesson := course.lesson:
        title, place = lesson.title or "Lesson", f"{course.at + 1} / {len(lesson.scenes)}"
    else:
        title, place = f"{course.topic}, code {course.seed}", f"{course.at + 1}"
    onward = "Show the answer" if course.asking else "Next scene"
    return tag(
        "div.course",
        icon_button("close", "Leave the lesson", ("leave_lesson",)),
        tag("span.muted", title, title=title),
        course.lesson and icon_button("edit", "Edit a copy", ("edit_a_copy",)),
        tag(
            "div.stepper",
            icon_button("chevron_left", "Previous scene", ("turn_scene", -1), course.at > 0),
            tag("span", place),
            icon_button("chevron_right", onward, ("turn_scene", +1), course.asking or not course.finished),
        ),
    )


def _ending(course: Course) -> Html | None:
    if course.asking:
        return None
    replies = course.replies.values()
    tried = sum(reply.given is not None for reply in replies)
    score = (
        tried
        and (course.finished or not course.lesson)
        and tag("span.muted", f"{sum(reply.right for reply in replies)} of {tried} right")
    )
    label, op = ("Finish", ("leave_lesson",)) if course.finished else ("Next", ("turn_scene", +1))
    return tag("div.actions.onward", score, button(label, op, ".primary"))


def _asking(course: Course, quiz: Quiz, desk: Workspace) -> Shown:
    """Leave the canvas live, but without the page, which would give the answer away."""
    question = course.scene.question
    assert question
    net, step = desk.net, desk.step
    observed_too = {"Z": step.given} if question.kind == "independent" else {}
    letters = letters_of(marked_sets(net) | observed_too | {"?": (question.node,)})
    picked = dict.fromkeys(net, ("plain", "")) | dict.fromkeys(course.picked, ("lit", "picked"))
    highlight = Highlight(
        picked, dict.fromkeys((arc for arc in net.arcs if arc[1] not in step.document.do), "plain"), letters=letters
    )
    if quiz.form == "nodes":
        return Shown(Html(), highlight, hint="Click titles to pick nodes, then Check.", title_click=("pick_node",))
    shown = Shown(Html(), highlight, hint="Predict first. Then answer, and see.", title_click=("dismiss",))
    if question.kind != "belief":
        return shown
    answer = replace(desk.answer, arrays={name: a for name, a in desk.answer.arrays.items() if name != question.node})
    return replace(shown, body=_tables(net), answer=answer)


def _tables(net: Network) -> Html:
    """List the numbers of a network that is small enough to work by hand."""
    if not net.is_plain or len(net) > 5 or any(len(node.parents) > 2 or len(node.states) > 3 for node in net.nodes):
        return Html()
    lines = [
        tag(
            "span",
            p(f"{node.name} = {state}", [assignments(zip(node.parents, labels, strict=True))] if node.parents else []),
            f" = {cell_text(row[state])}",
        )
        for node in net.nodes
        for labels, row in net.cpt(node.name).iterrows()
        for state in node.states[:-1]
    ]
    return tag("div.math.givens", lines)


def _controls(course: Course, quiz: Quiz) -> Html:
    if quiz.form == "options":
        return tag("div.actions", [button(option, ("reply", option)) for option in quiz.options])
    if quiz.form == "nodes":
        asked = course.scene.question and course.scene.question.node
        free = [n.name for n in course.scene.document.network.nodes if n.name != asked and n.mark in ("", "adjusted")]
        return tag(
            "div.actions",
            node_set("your answer", course.picked, free, ("pick_node",)),
            button("Check", ("reply",), ".primary"),
        )
    box = field("Your answer", "", ("reply",), ".answer", size=8, inputmode="decimal", data_enter=True)
    return tag("div.actions", box, quiz.form == "percent" and "%", button("Check", None, ".primary", data_apply=True))


def _feedback(quiz: Quiz, reply: Reply) -> Html:
    if reply.given is None:
        tone, heading = "lit", join(quiz.answer)
    elif reply.right:
        tone, heading = (
            "causal",
            join(icon("check_circle"), "Right", "" if quiz.form == "nodes" else f": {quiz.answer}"),
        )
    else:
        tone, heading = "fault", join(icon("cancel"), f"Not quite. The answer: {quiz.answer}")
    return tag(
        f"div.verdict.feedback.{tone}",
        tag("h3", heading),
        tag("p", f"{reply.fault} {quiz.reason}".strip()),
        role="status",
    )


def _with_mistakes(shown: Shown, course: Course, reply: Reply) -> Shown:
    """Mark on a blanket the nodes that the student missed, or picked in vain."""
    question, lit = course.scene.question, shown.highlight
    if not question or question.kind != "blanket" or reply.right or reply.given is None:
        return shown
    inside = {name: look for name, look in lit.nodes.items() if name != question.node}
    missed = {name: (tone, f"missed: {role}") for name, (tone, role) in inside.items() if name not in reply.given}
    extra = {name: ("fault", "not in it") for name in reply.given if name not in inside}
    return replace(shown, highlight=replace(lit, nodes={**lit.nodes, **missed, **extra}))
