"""The back door: whether Z may be adjusted for, which sets may, and the adjustment worked out."""

import itertools
from collections.abc import Mapping
from dataclasses import replace

from bn_core import causal
from bn_core.errors import Error
from bn_core.highlight import Highlight
from bn_core.numbers import six_digits
from bn_core.wording import assignments, listing
from bn_ui.markup import Html, button, join, switch, tag
from bn_ui.operations.marks import marked_sets
from bn_ui.panels.causality import paths
from bn_ui.panels.causality.question import Question, States, state_pickers
from bn_ui.panels.marking import letters_of
from bn_ui.panels.notation import fraction, numbers_table, p, summed, verdict
from bn_ui.panels.trails import trail_item
from bn_ui.shown import Shown

_MOST_SETS = 12
_MOST_STRATA = 32


def back_door(question: Question) -> Shown:
    net, x, y, z = question.net, question.x, question.y, question.z
    judged, found = causal.back_door(net, x, y, z), causal.first_paths(net, x, y, z, paths.COUNT)
    summary, working = _adjustment(question, judged.valid)
    letters = letters_of(marked_sets(net))
    statuses = {"biasing": "open back door", "causal": "causal", "blocked": "blocked"}
    body = join(
        _verdict(z, judged, summary),
        _minimal_sets(question),
        working,
        tag("h3", "Paths"),
        tag("ol.trails", [trail_item(path, letters, tone, statuses[tone]) for path, tone in paths.toned(found)]),
        not found.causal and tag("p.muted", f"There is no causal path, so {listing(x)} cannot affect {listing(y)}."),
        (found.more_causal or found.more_back_door)
        and tag("p.muted", "There are longer paths. The verdict covers them all."),
    )
    lit = paths.lit_paths(found, x + y + z)
    words = {"hidden": "hidden", "descendant": "descendant of X", "opened collider": "opens a collider"}
    blamed = {name: ("fault", words[fault.kind]) for fault in judged.faults if not judged.valid for name in fault.nodes}
    return Shown(body, replace(lit, nodes={**lit.nodes, **blamed}))


def _verdict(z: tuple[str, ...], judged: causal.Verdict, summary: Html) -> Html:
    name, reasons = _braces(z), [fault.reason for fault in judged.faults]
    if judged.admissible and not z:
        words = "No back-door path is open, so here seeing is doing."
        return verdict("causal", "No adjustment is needed", words, summary, symbol="check_circle")
    if judged.admissible:
        words = "It blocks every back-door path, and holds no descendant of X."
        return verdict("causal", f"{name} is admissible", words, summary, symbol="check_circle")
    if judged.valid:
        words = "It fails the back-door criterion, but meets the generalised adjustment criterion."
        return verdict("causal", f"{name} is valid all the same", *reasons, words, summary, symbol="check_circle")
    return verdict(
        "fault", f"{name} is not admissible" if z else "A back door is open", *reasons, summary, symbol="cancel"
    )


def _minimal_sets(question: Question) -> Html:
    net = question.net
    found = list(itertools.islice(causal.adjustment_sets(net, question.x, question.y), _MOST_SETS + 1))
    if not found:
        return tag(
            "p",
            tag("b", "No admissible set exists"),
            " among the measured nodes. The Formula tab tries every other way.",
        )
    if found == [frozenset()]:
        clear = question.z and tag(
            "div.actions", tag("b", "No adjustment is needed."), button("Empty Z", ("set_z", []), ".small")
        )
        return join(clear)
    options = []
    for members in found[:_MOST_SETS]:
        names = tuple(name for name in net if name in members)
        lit = Highlight(dict.fromkeys(names, ("lit", "adjust")), letters=question.letters)
        options.append(
            button(
                _braces(names),
                ("set_z", names),
                ".small",
                aria_pressed=members == set(question.z),
                data_light=lit.data(),
                title="Use as Z",
            )
        )
    more = len(found) > _MOST_SETS and tag("span.muted", "and more")
    return tag("div.options", tag("h3", "Minimal set" if len(found) == 1 else "Minimal sets"), options, more)


def _adjustment(question: Question, valid: bool) -> tuple[Html, Html]:
    """Return the number that Z gives beside the true one, and the working."""
    net, x, y, z, outcome = question.net, question.x, question.y, question.z, question.outcome
    try:
        worked = causal.adjusted(net, x, y, z)[question.treated]
        truth = causal.seeing_and_doing(net, x, y).doing[question.treated]
    except Error as error:
        return Html(), tag("p.muted", f"The adjustment cannot be worked out. {error}")
    assert truth
    if worked.total is None:
        stratum = assignments(zip(z, worked.gaps[0], strict=True))
        never = f"{question.exposure(question.treated)} never occurs{f' with {stratum}' if z else ''}"
        given = join(f"Positivity fails: {never}, so the adjustment gives no number.")
    else:
        given = join("Z gives " if z else "Seeing gives ", tag("b", six_digits(worked.total[outcome])), ".")
    summary = tag("p", given, " The true ", p("y", ["do(x)"]), " is ", tag("b", six_digits(truth[outcome])), ".")
    states = tag(
        "p.sentence",
        "x is ",
        state_pickers(question, "treated", x, question.treated),
        " and y is ",
        state_pickers(question, "outcome", y, outcome),
    )
    return summary, join(states, z and _strata(question, worked, valid))


def _strata(question: Question, worked: causal.Adjustment, valid: bool) -> Html:
    weighting = question.choices.get("adjustment form") == "Weighting"

    def at(chances: Mapping[States, float] | None) -> float | None:
        return None if chances is None else chances[question.outcome]

    sign = " = " if valid else " need not be "
    if weighting:
        columns = [p("y, z, x"), p("x", ["z"]), join("Ratio")]
        formula = join(p("y, z", ["do(x)"]), sign, fraction(*columns[:2]))
    else:
        columns = [p("y", ["x", "z"]), p("z"), join("Product")]
        formula = join(p("y", ["do(x)"]), sign, summed("z"), columns[0], " ", columns[1])
    rows = [
        (
            ", ".join(s.states),
            [*((at(s.joint), s.propensity) if weighting else (at(s.outcome), s.weight)), at(s.product)],
        )
        for s in worked.strata[:_MOST_STRATA]
    ]
    if (rest := len(worked.strata) - _MOST_STRATA) > 0:
        rows.append((f"{rest:,} more", []))
    forms = {"Strata": "Strata", "Weighting": "Weighting"}
    return join(
        tag(
            "div.tools",
            tag("div.math", formula),
            switch("Form", forms, "Weighting" if weighting else "Strata", ("choose", "adjustment form")),
        ),
        numbers_table([", ".join(question.z), *columns], [*rows, ("Sum", ["", "", at(worked.total)])]),
    )


def _braces(names: tuple[str, ...]) -> str:
    return "{" + ", ".join(names) + "}"
