"""A lesson as the text of its file, laid out to be read and edited by hand."""

import json
import re
from collections.abc import Mapping
from typing import Any

from bn_core.document import Document
from bn_core.examples import EXAMPLES, example
from bn_core.formats import native
from bn_core.lessons.lesson import LETTERS, Lesson, Question, Scene, unmarked
from bn_core.lessons.reading import VERSION
from bn_core.network import Network

_NOT_LITERAL = re.compile("'''|[\0-\t\v-\x1f\x7f]")


def render(lesson: Lesson) -> str:
    known = {unmarked(example(name)): name for name in EXAMPLES}
    own: dict[str, str] = {}
    blocks, current = [_lines({"lesson": VERSION, "title": lesson.title, "summary": lesson.summary})], ""
    for scene in lesson.scenes:
        if (net := unmarked(scene.document.network)) not in known:
            known[net] = f"model{len(own) + 1}"
            own[known[net]] = native.render(Document(net))
        blocks.append("[[step]]\n" + _lines(_step(scene, known[net] if known[net] != current else "")))
        current = known[net]
    return "\n".join([*blocks, *["[models]\n" + _lines(own)] * bool(own)])


def _step(scene: Scene, model: str) -> dict[str, Any]:
    net: Network = scene.document.network
    choices, question = dict(scene.choices), scene.question or Question("")
    return {
        "title": scene.title,
        "model": model,
        "page": scene.page,
        "tab": choices.pop(f"{scene.page} tab", ""),
        "see": scene.document.evidence,
        "do": scene.document.do,
        **{letter: net.marked(mark) for letter, mark in LETTERS.items()},
        "not_given": scene.not_given,
        "select": scene.selected,
        "light": scene.lit,
        "choices": choices,
        "text": scene.text,
        "ask": question.kind,
        "node": question.node,
        "state": question.state,
        "within": question.within if question.within != Question("").within else None,
        "after": scene.after,
    }


def _lines(table: Mapping[str, Any]) -> str:
    return "".join(f"{key} = {_value(value, long=True)}\n" for key, value in table.items() if value or value == 0)


def _value(value: Any, long: bool = False) -> str:
    if isinstance(value, Mapping):
        return (
            "{ "
            + ", ".join(f"{_value(key)} = {_value(item)}" for key, item in value.items() if item is not None)
            + " }"
        )
    if isinstance(value, list | tuple):
        return f"[{', '.join(_value(item) for item in value if item is not None)}]"
    if isinstance(value, float):
        return repr(float(value))  # JSON spells nan and inf in another way
    if long and isinstance(value, str) and "\n" in value and not _NOT_LITERAL.search(value):
        return f"'''\n{value}'''"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
