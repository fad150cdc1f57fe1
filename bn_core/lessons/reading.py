"""Lesson files, which are TOML. docs/lessons.md describes them."""

import contextlib
import json
import tomllib
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from typing import Any

from bn_core import formats
from bn_core.document import Document
from bn_core.errors import Error, FormatError
from bn_core.examples import example
from bn_core.layout import check_drawable, placed, spread
from bn_core.lessons.lesson import LETTERS, PAGES, Lesson, Question, Scene, filled_in, with_marks
from bn_core.lessons.quizzes import quiz
from bn_core.network import Network
from bn_core.numbers import NumberStyle
from bn_core.partial import known_beliefs
from bn_core.wording import listing

VERSION = 1
MAX_SCENES = 200
MAX_NODES = 10_000  # in all of a lesson's own models, each of which may need laying out

_NAMES = "x", "y", "z", "hidden", "light", "not_given"
_LESSON = {"lesson": int, "title": str, "summary": str, "model": str, "models": dict, "step": list}
_STEP: dict[str, Any] = {
    **dict.fromkeys(["title", "text", "model", "page", "tab", "select", "ask", "node", "state", "after"], str),
    **dict.fromkeys(["see", "do", "choices"], dict),
    **dict.fromkeys(_NAMES, str | list),
    "within": int | float,
}


def parse(text: str) -> Lesson:
    """Return the lesson in a file's text. Whether its questions can be answered is for `check` to say."""
    try:
        data = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise FormatError(f"{_step_at(text, error)}This is not valid TOML: {error}.") from None
    if isinstance(data.get("lesson"), int) and data["lesson"] > VERSION:
        raise FormatError("This lesson was made by a newer release. Upgrade Beliefboard to open it.")
    _check_keys(data, _LESSON)
    if len(steps := data.get("step", [])) > MAX_SCENES:
        raise FormatError(f"The lesson has more than {MAX_SCENES} steps, which is the limit.")
    models = _models(data.get("models", {}))
    scenes, name = [], data.get("model", "")
    for number, step in enumerate(steps, 1):
        with _in_step(number, step.get("title") if isinstance(step, dict) else ""):
            _check_keys(step, _STEP)
            if not (name := step.get("model", name)):
                raise FormatError('It has no model. Name one, as in model = "sprinkler".')
            scenes.append(_scene(step, models[name]() if name in models else example(name)))
    return Lesson(data.get("title", ""), data.get("summary", ""), tuple(scenes))


def check(lesson: Lesson) -> None:
    """Compute all that the lesson will show, so that no fault waits for the class."""
    if not lesson.scenes:
        raise FormatError("The lesson has no steps.")
    for index, scene in enumerate(lesson.scenes):
        with _in_step(index + 1, scene.title):
            if scene.document.evidence:
                known_beliefs(scene.document)
            filled_in(f"{scene.text} {scene.after}", scene.document, NumberStyle())
            if scene.question:
                quiz(scene, lesson.before(index))


@contextlib.contextmanager
def _in_step(number: int, title: object) -> Iterator[None]:
    try:
        yield
    except Error as error:
        raise FormatError(f"Step {number}{f' ({title})' if title else ''}: {error}") from None


def _step_at(text: str, error: Exception) -> str:
    """Name the step in which TOML's parser stopped."""
    line = str(error).rpartition("at line ")[2].partition(",")[0]
    above = text.split("\n")[: int(line) if line.isdecimal() else None]
    return f"Step {count}: " if (count := sum(each.strip() == "[[step]]" for each in above)) else ""


def _check_keys(table: object, kinds: Mapping[str, Any]) -> None:
    if not isinstance(table, dict):
        raise FormatError("A step starts with the line [[step]].")
    for key, value in table.items():
        if key not in kinds:
            raise FormatError(f'"{key}" is not a key. The keys are {listing(kinds, 30)}.')
        if not isinstance(value, kinds[key]):
            raise FormatError(f'"{key}" cannot be {value!r}.')


def _models(sources: Mapping[str, object]) -> dict[str, Callable[[], Network]]:
    """Read and count them all, but lay each out only once a step needs it."""
    models: dict[str, Callable[[], Network]] = {}
    count = 0
    for name, source in sources.items():
        if not isinstance(source, str):
            raise FormatError(f"The model {name} must be the text of a model file.")
        net = formats.load(source.encode(), name).network
        if (count := count + len(net)) > MAX_NODES:
            raise FormatError(f"The lesson's models have more than {MAX_NODES:,} nodes in all, which is the limit.")
        check_drawable(net)
        models[name] = cache(partial(placed if source.lstrip().startswith("{") else spread, net))
    return models


def _scene(step: Mapping[str, Any], net: Network) -> Scene:
    names = {key: [value] if isinstance(value := step.get(key, []), str) else value for key in _NAMES}
    names = {key: [net[name].name for name in members] for key, members in names.items()}
    if "hidden" in step:
        hidden = set(names["hidden"])
        net = net.with_nodes(*(n.replace(latent=not n.latent) for n in net.nodes if n.latent != (n.name in hidden)))
    if (page := step.get("page", "model").lower()) not in PAGES:
        raise FormatError(f"There is no page {step['page']!r}. The pages are {listing(PAGES)}.")
    choices = json.loads(json.dumps(step.get("choices", {}), default=str))  # TOML has dates, which the autosave lacks
    if "tab" in step:
        choices[f"{page} tab"] = step["tab"]
    if page == "independence" and (names["x"] or names["y"]):
        choices.setdefault("independence tool", "Z")
    question = (
        Question(step["ask"], step.get("node", ""), step.get("state", ""), step.get("within", 0.05))
        if "ask" in step
        else None
    )
    return Scene(
        Document(
            with_marks(net, {letter: names[letter] for letter in LETTERS}), step.get("see", {}), step.get("do", {})
        ),
        step.get("title", ""),
        step.get("text", "").strip(),
        page,
        choices,
        net[step["select"]].name if "select" in step else None,
        tuple(names["light"]),
        tuple(names["not_given"]),
        question,
        step.get("after", "").strip(),
    )
