"""Named sets of findings and interventions, and their posteriors side by side."""

import itertools
from dataclasses import replace

from bn_core.boxes import boxed
from bn_core.document import Document
from bn_core.node import Node
from bn_core.wording import listing
from bn_ui.answer import Answer, setting_texts
from bn_ui.markup import Html, button, field, icon_button, join, tag
from bn_ui.panels.notation import numbers_table
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace

_MOST_NODES = 12
_MOST_CASES = 12  # side by side


def cases(ws: Workspace) -> Shown:
    document = ws.step.document
    name = field(
        "Name of the case", "", ("save_case",), ".adding.wide", placeholder="Name the present findings", data_enter=True
    )
    head = tag("div.heading", name, button("Save case", None, data_apply=True))
    if not document.cases:
        return Shown(
            tag("p.prompt", "Click some findings, and save them as a case. Cases are kept in the model's file."),
            head=head,
        )
    saved = {name: Document(ws.net, case.evidence, case.do) for name, case in document.cases.items()}
    now = replace(document, cases={})
    compared = dict(itertools.islice(saved.items(), _MOST_CASES))
    answers = {name: ws.answer_to(case, f"case {i}") for i, (name, case) in enumerate(compared.items())}
    columns = [*answers.items(), *[("Now", ws.answer)] * (now not in compared.values())]
    first = [*ws.listed("watched"), *[ws.step.selected] * (ws.step.selected in ws.net)]
    names = list(dict.fromkeys([*first, *(node.name for node in boxed(ws.net))]))
    rows = [
        row for name in names[:_MOST_NODES] for row in _rows(ws, ws.net[str(name)], [answer for _, answer in columns])
    ]
    impossible = [name for name, answer in columns if answer.clash]
    body = join(
        [_case(name, case, case == now) for name, case in saved.items()],
        numbers_table(["", *(name for name, _ in columns)], rows),
        impossible and tag("p.muted", f"The findings of {listing(impossible)} are impossible in this model."),
        len(names) > _MOST_NODES and tag("p.muted", "Select or pin a node to compare it."),
        len(saved) > _MOST_CASES
        and tag("p.muted", f"The first {_MOST_CASES} cases are compared. Load another to see it as Now."),
    )
    return Shown(body, head=head)


def _case(name: str, case: Document, loaded: bool) -> Html:
    contents = listing(setting_texts(case), 4) or "no findings"
    return tag(
        "div.heading",
        button(
            [tag("b", name), tag("span.muted", contents)],
            ("load_case", name),
            ".entry",
            aria_pressed=loaded,
            title="Load",
        ),
        icon_button("delete", f"Delete the case {name}", ("remove_case", name)),
        data_key=name,
    )


def _rows(ws: Workspace, node: Node, answers: list[Answer]) -> list[tuple[str, list[str | None]]]:
    texts = [ws.numbers.texts(a.arrays[node.name].tolist()) if node.name in a.arrays else None for a in answers]
    states = node.states[:1] if len(node.states) == 2 else node.states
    return [
        (f"{node.name} = {state}", [column[i] if column else None for column in texts])
        for i, state in enumerate(states)
    ]
