"""A scene's question, with its answer and the reason for it. No answer is ever written in a lesson."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from bn_core import causal
from bn_core.document import Document, settable
from bn_core.edit.typed import percentage
from bn_core.equivalence import equivalence_class, equivalent_networks
from bn_core.errors import ModelError
from bn_core.factorisation import factorisation, free_parameters
from bn_core.independence import blanket_roles, markov_blanket, shortest_open_path
from bn_core.inference import check_finished
from bn_core.lessons.lesson import Question, Scene
from bn_core.network import Network
from bn_core.numbers import large_count
from bn_core.partial import known_beliefs
from bn_core.trail import explained, first_trails
from bn_core.wording import assignments, counted, listing

_SAME = 1e-10
_MOST_GRAPHS = 100


@dataclass(frozen=True)
class Quiz:
    """`fault` tells what is wrong with a reply: None if nothing, or else a sentence, which may be empty."""

    prompt: str
    form: Literal["options", "percent", "count", "nodes"]
    answer: str
    reason: str
    fault: Callable[[Any], str | None]
    options: tuple[str, ...] = ()


def quiz(scene: Scene, before: Document) -> Quiz:
    """Pose the scene's question. `before` is what the student sees until it is answered."""
    assert scene.question
    if scene.question.kind not in KINDS:
        raise ModelError(
            f"There is no question of the kind {scene.question.kind!r}. The kinds are {listing(KINDS, 20)}."
        )
    return KINDS[scene.question.kind](scene, scene.question, before)


def _choice(prompt: str, options: Sequence[str], answer: str, reason: str) -> Quiz:
    return Quiz(prompt, "options", answer, reason, lambda reply: None if reply == answer else "", tuple(options))


def _yes_or_no(prompt: str, holds: bool, reason: str) -> Quiz:
    return _choice(prompt, ["Yes", "No"], "Yes" if holds else "No", reason)


def _count(prompt: str, count: int, reason: str) -> Quiz:
    def fault(reply: str) -> str | None:
        if not (digits := "".join(reply.replace(",", " ").split())).isdecimal() or len(digits) > 100:
            raise ModelError("Type a whole number.")
        return None if int(digits) == count else ""

    return Quiz(prompt, "count", large_count(count), reason, fault)


def _settings(document: Document) -> list[str]:
    seen = [
        f"{name} = {state}" if isinstance(state, str) else f"a hint about {name}"
        for name, state in document.evidence.items()
    ]
    return [f"we set {assignments(document.do.items())}"] * bool(document.do) + [f"we see {listing(seen)}"] * bool(seen)


def _chance(document: Document, question: Question) -> tuple[float, float]:
    """Return the belief that is asked about, and the log probability of the evidence."""
    index = settable(document.network, question.node).index(question.state)
    check_finished(document.network.nodes, document.do)
    beliefs = known_beliefs(document)
    if question.node not in beliefs.arrays:
        raise ModelError(f"{question.node} lies beyond the last step.")
    return beliefs.arrays[question.node].item(index), beliefs.log_evidence or 0.0


def _belief(scene: Scene, question: Question, _: Document) -> Quiz:
    (chance, log_evidence), event = _chance(scene.document, question), f"{question.node} = {question.state}"
    evidence = math.exp(log_evidence)

    def fault(reply: str) -> str | None:
        typed = percentage(reply)
        # The field asks for a percentage, but 0.36 is a fair way to say 36%.
        readings = [typed, typed * 100] if reply.strip().startswith(("0.", "0,", ".")) and "%" not in reply else [typed]
        near = any(abs(reading - chance) <= question.within + 1e-12 for reading in readings)
        return None if near else f"You said {typed * 100:.4g}%, which is too {'high' if typed > chance else 'low'}."

    reason = (
        f"{evidence * 100:.4g}% of all cases fit the findings, and {evidence * chance * 100:.4g}% both fit them and "
        "have "
        f"{event}. The belief is the second share over the first."
        if scene.document.evidence
        else f"It is the sum over every way in which {event} can come about."
    )
    setting = f"Suppose {' and '.join(parts)}. " if (parts := _settings(scene.document)) else ""
    return Quiz(f"{setting}How likely is {event}?", "percent", f"{chance:.1%}", reason, fault)


def _change(scene: Scene, question: Question, before: Document) -> Quiz:
    after = scene.document
    (old, _), (new, _) = _chance(before, question), _chance(after, question)
    answer = "Stays the same" if abs(new - old) <= _SAME * old else "Goes up" if new > old else "Goes down"
    moved = f"It stays at {new:.1%}." if answer == "Stays the same" else f"It goes from {old:.1%} to {new:.1%}."
    setting = " and ".join(_settings(after)) or "we know nothing"
    if dropped := [
        name for name in (*before.evidence, *before.do) if name not in after.evidence and name not in after.do
    ]:
        setting += f", and no longer know {listing(dropped)}"
    elif any(name in after.do for name in before.evidence):
        setting += ", instead of seeing it"
    prompt = f"Suppose now that {setting}. What happens to the belief in {question.node} = {question.state}?"
    return _choice(
        prompt, ["Goes up", "Stays the same", "Goes down"], answer, f"{moved} {_route(before, after, question.node)}"
    )


def _route(before: Document, after: Document, node: str) -> str:
    """Say how the newest finding or intervention reaches `node`, or why it cannot."""
    fresh = [name for name, _ in after.do.items() - before.do.items()]
    fresh += [name for name, _ in after.evidence.items() - before.evidence.items()]
    if len(fresh) != 1 or node in after.evidence or node in after.do or not after.network.is_plain:
        return ""
    [source], net = fresh, after.network.do(after.do)
    given = [name for name in (*after.evidence, *after.do) if name != source]
    if not all(isinstance(finding, str) for finding in after.evidence.values()):
        return ""
    cut = f"Setting {source} cuts the arcs into it. " if source in after.do and after.network[source].parents else ""
    return cut + _trail_reason(net, source, node, given)


def _trail_reason(net: Network, x: str, y: str, given: Sequence[str]) -> str:
    if path := shortest_open_path(net, x, y, given):
        trail = explained(net, path, given)
        colliders = [f"{j.node} is {j.reason}" for j in trail.junctions if j.kind == "collider"]
        return f"The trail {trail} is open{': ' * bool(colliders)}{listing(colliders)}."
    found, _ = first_trails(net, x, y, given, 2)
    if not found:
        return f"No trail joins {x} and {y}."
    block = next(junction for junction in found[0].junctions if not junction.open)
    return f"On {found[0]}, {block.node} is {block.reason}.{' Every other trail is blocked too.' * (len(found) > 1)}"


def _marks(net: Network) -> tuple[list[str], list[str], list[str]]:
    x, y, z = (net.marked(mark) for mark in ("exposure", "outcome", "adjusted"))
    if not x or not y:
        raise ModelError("This question needs the marks X and Y.")
    return x, y, z


def _independent(scene: Scene, *_: object) -> Quiz:
    document = scene.document
    (xs, ys, z), net = _marks(document.network), document.network.do(document.do)
    x, y = xs[0], ys[0]
    known = {*document.evidence, *document.do}.difference(scene.not_given).union(z) - {x, y}
    given = [name for name in net if name in known]
    prompt = f"Are {x} and {y} independent{f', given {listing(given)}' if given else ', with nothing given'}?"
    return _yes_or_no(prompt, not shortest_open_path(net, x, y, given), _trail_reason(net, x, y, given))


def _blanket(scene: Scene, question: Question, _: Document) -> Quiz:
    net, node = scene.document.network.do(scene.document.do), question.node
    members, roles = markov_blanket(net, node), blanket_roles(net, node)

    def fault(reply: Sequence[str]) -> str | None:
        missed, extra = (
            [name for name in net if name in members and name not in reply],
            [name for name in reply if name not in members],
        )
        said = [f"You missed {listing(missed)}."] * bool(missed) + [
            f"The blanket shields {node} from {listing(extra)}."
        ] * bool(extra)
        return " ".join(said) or None

    parts = {"Parents": roles.parents, "Children": roles.children, "Children's other parents": roles.co_parents}
    reason = " ".join(f"{role}: {listing(names) or 'none'}." for role, names in parts.items())
    answer = listing(name for name in net if name in members) or "No nodes"
    return Quiz(f"Which nodes make up the Markov blanket of {node}?", "nodes", answer, reason, fault)


def _adjust(scene: Scene, *_: object) -> Quiz:
    net = scene.document.network
    x, y = _marks(net)[:2]
    if (minimal := next(causal.adjustment_sets(net, x, y), None)) is None:
        raise ModelError("No set of measured nodes is admissible here. Ask whether the effect is identifiable instead.")

    def fault(reply: Sequence[str]) -> str | None:
        verdict = causal.back_door(net, x, y, reply)
        return None if verdict.valid else " ".join(each.reason for each in verdict.faults)

    prompt = f"Pick a set to adjust for, to find the effect of {listing(x)} on {listing(y)}."
    names = listing(name for name in net if name in minimal)
    reason = "A set must block every back-door path, and leave the causal paths alone."
    return Quiz(prompt, "nodes", f"{names}, for example" if names else "No adjustment is needed", reason, fault)


def _admissible(scene: Scene, *_: object) -> Quiz:
    x, y, z = _marks(scene.document.network)
    verdict = causal.back_door(scene.document.network, x, y, z)
    reason = (
        "It leaves no path open but the causal ones." if verdict.valid else " ".join(f.reason for f in verdict.faults)
    )
    prompt = f"Does adjusting for {listing(z) or 'nothing'} give the effect of {listing(x)} on {listing(y)}?"
    return _yes_or_no(prompt, verdict.valid, reason)


def _identifiable(scene: Scene, *_: object) -> Quiz:
    x, y = _marks(scene.document.network)[:2]
    prompt = f"Can data on the measured nodes tell the effect of {listing(x)} on {listing(y)}?"
    try:
        causal.identify(scene.document.network, y, x)
    except causal.Hedged as obstacle:
        return _yes_or_no(prompt, False, str(obstacle))
    return _yes_or_no(prompt, True, "The do-calculus turns the effect into a formula in the measured nodes alone.")


def _parameters(scene: Scene, *_: object) -> Quiz:
    net, do = scene.document.network, scene.document.do
    terms = " + ".join(f"{factor.free_parameters:,}" for factor in factorisation(net, do) if not factor.removed)
    reason = f"Each row of a table needs one number fewer than it has states. That makes {terms}."
    return _count("How many free numbers do this network's tables need?", free_parameters(net, do)[0], reason)


def _joint_parameters(scene: Scene, *_: object) -> Quiz:
    count = free_parameters(scene.document.network, scene.document.do)[1]
    reason = (
        f"There are {large_count(count + 1)} combinations of states. Their chances sum to 1, so the last is not free."
    )
    return _count("How many free numbers would one table over all the nodes need?", count, reason)


def _equivalent(scene: Scene, *_: object) -> Quiz:
    net = scene.document.network
    free = len(equivalence_class(net).reversible)  # each is turned in some other graph
    graphs = itertools.islice(
        equivalent_networks(Network(node.replace(table=None) for node in net.nodes)), _MOST_GRAPHS + 1
    )
    if free >= _MOST_GRAPHS or (count := sum(1 for _ in graphs)) > _MOST_GRAPHS:
        raise ModelError(f"There are more than {_MOST_GRAPHS} equivalent graphs, too many to count by hand.")
    reason = (
        f"{counted(free, 'arc')} can be turned, but only so that no collider of unjoined parents is made or undone."
        if free
        else "Turning any arc would make or undo a collider of unjoined parents."
    )
    return _count("How many graphs imply exactly these independencies, counting this one?", count, reason)


KINDS: dict[str, Callable[[Scene, Question, Document], Quiz]] = {
    "belief": _belief,
    "change": _change,
    "independent": _independent,
    "blanket": _blanket,
    "adjust": _adjust,
    "admissible": _admissible,
    "identifiable": _identifiable,
    "parameters": _parameters,
    "joint parameters": _joint_parameters,
    "equivalent": _equivalent,
}
