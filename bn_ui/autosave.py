"""The copy of a workspace that the browser keeps, undo history included. docs/document.md describes the record.

The record is cut into pieces (nodes, models, steps, lessons) that refer to one another by key. Steps share most of
their pieces, as networks share their nodes, so a click sends the browser only the few that are new.
"""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from bn_core.document import Document
from bn_core.errors import Error, FormatError
from bn_core.formats import native
from bn_core.lessons import reading, writing
from bn_core.lessons.lesson import Lesson
from bn_core.network import Network
from bn_core.node import Node
from bn_core.numbers import NumberStyle
from bn_ui.classroom import Classroom, Course, Reply
from bn_ui.history import History, Step
from bn_ui.workspace import Workspace

VERSION = 1


@dataclass(frozen=True)
class _Piece:
    value: Node | Network | Step | Lesson  # held, so that its id is not reused
    key: str
    since: int  # the number of the message that first carried it


@dataclass
class Mirror:
    """Which pieces the browser has been sent."""

    pieces: dict[int, _Piece] = field(default_factory=dict)

    def update(self, ws: Workspace, message: int, received: int) -> dict[str, Any]:
        """Return the record, less the pieces that the browser has had since the message numbered `received`."""
        steps = ws.history.steps
        networks = {id(step.net): step.net for step in steps}
        live: dict[int, Any] = {id(node): node for net in networks.values() for node in net.nodes}
        live |= networks | {id(step): step for step in steps}
        room = ws.classroom
        lessons = {"draft": room.draft, "earlier": room.earlier_draft, "course": room.course and room.course.lesson}
        live |= {id(lesson): lesson for lesson in lessons.values() if lesson}
        known = self.pieces
        self.pieces = {i: known.get(i) or _Piece(value, secrets.token_hex(6), message) for i, value in live.items()}

        def key(value: object) -> str:
            return self.pieces[id(value)].key

        return {
            "version": VERSION,
            "steps": [key(step) for step in steps],
            "at": ws.history.at,
            "numbers": asdict(ws.numbers),
            "mode": ws.mode,
            "choices": ws.choices,
            "lessons": {role: key(lesson) for role, lesson in lessons.items() if lesson},
            "course": room.course and _course_data(room.course),
            "pieces": {piece.key: _data(piece.value, key) for piece in self.pieces.values() if piece.since > received},
        }


def _course_data(course: Course) -> dict[str, Any]:
    replies = [[at, asdict(reply)] for at, reply in course.replies.items()]
    return {"topic": course.topic, "seed": course.seed, "at": course.at, "replies": replies}


def _data(value: Node | Network | Step | Lesson, key: Callable[[object], str]) -> dict[str, Any]:
    if isinstance(value, Lesson):
        return {"text": writing.render(value)}
    if isinstance(value, Node):
        return native.node_to_data(value)
    if isinstance(value, Network):
        return native.document_to_data(Document(value), write_node=key)
    return {
        "model": key(value.net),
        "evidence": dict(value.document.evidence),
        "do": dict(value.document.do),
        "cases": native.cases_to_data(value.document.cases),
        "label": value.label,
        "selected": value.selected,
        "left_out": sorted(value.left_out),
        "frame": value.frame,
    }


def restored(record: Mapping[str, Any]) -> Workspace:
    try:
        if record.get("tooLarge"):  # the browser says so in place of a record that the server has refused
            raise FormatError("It is too large to send to the server.")
        if record["version"] > VERSION:
            raise FormatError("It was stored by a newer release. Upgrade Beliefboard to open it.")
        steps = _steps(record["steps"], record["pieces"])
        history = History(steps).moved(record["at"])
        return Workspace(
            history,
            NumberStyle(**record["numbers"]),
            record["mode"],
            dict(record["choices"]),
            classroom=_classroom(record),
        )
    except (Error, AttributeError, LookupError, TypeError, ValueError) as error:
        cause = error if isinstance(error, Error) else "It is damaged."
        raise FormatError(f"The work stored in this browser cannot be opened, and was left as it is. {cause}") from None


def _classroom(record: Mapping[str, Any]) -> Classroom:
    parsed = {key: reading.parse(record["pieces"][key]["text"]) for key in set(record["lessons"].values())}
    lessons = {role: parsed[key] for role, key in record["lessons"].items()}
    if course := record["course"]:
        replies = {at: Reply(**reply) for at, reply in course["replies"]}
        course = Course(lessons.get("course"), course["topic"], course["seed"], course["at"], replies)
    return Classroom(course, lessons["draft"], earlier_draft=lessons.get("earlier"))


def _steps(keys: list[str], pieces: Mapping[str, Any]) -> tuple[Step, ...]:
    nodes: dict[int, Node] = {}
    networks: dict[str, Network] = {}

    def shared_node(data: native.Data, sizes: Mapping[str, int]) -> Node:
        if id(data) not in nodes:
            nodes[id(data)] = native.node_from_data(data, sizes)
        return nodes[id(data)]

    def step(data: Mapping[str, Any]) -> Step:
        if (key := data["model"]) not in networks:
            model = pieces[key] | {"nodes": [pieces[node] for node in pieces[key]["nodes"]]}
            networks[key] = native.document_from_data(model, shared_node).network
        selected = tuple(data["selected"]) if isinstance(data["selected"], list) else data["selected"]
        document = Document(networks[key], data["evidence"], data["do"], native.cases_from_data(data["cases"]))
        return Step(document, data["label"], selected, frozenset(data["left_out"]), data["frame"])

    return (step(pieces[keys[0]]), *(step(pieces[key]) for key in keys[1:]))
