"""Identification: the estimand with its derivation, or else the obstacle and the bounds."""

from bn_core import causal
from bn_core.errors import Error, ModelError
from bn_core.highlight import Highlight
from bn_core.states import combinations
from bn_core.wording import listing
from bn_ui.markup import Html, button, join, tag
from bn_ui.panels.causality.expressions import equation, licence, typeset
from bn_ui.panels.causality.question import Question, States
from bn_ui.panels.causality.rules import lit_separation
from bn_ui.panels.controls import copy_button
from bn_ui.panels.notation import numbers_table, p, verdict
from bn_ui.shown import Shown

_MOST_LINES = 40
_MOST_ROWS = 16


def formula(question: Question) -> Shown:
    try:
        estimand = _identified(question)
    except causal.Hedged as obstacle:
        return _obstacle(question, obstacle.hedge)
    lines = causal.derivation(question.net, question.y, question.x, list(question.conditions))
    body = join(
        identifiability(question),
        tag("div.headline", equation(estimand.target, estimand.expression)),
        tag("div.actions", copy_button("LaTeX", f"{estimand.target.latex} = {estimand.latex}")),
        _values(question, estimand),
        tag("h3", "Derivation"),
        tag(
            "ol.trails.derivation",
            tag("li", tag("div.math", typeset(estimand.target))),
            map(_line, lines[:_MOST_LINES]),
        ),
        len(lines) > _MOST_LINES
        and tag("p.muted", f"{len(lines) - _MOST_LINES:,} more lines lead to the formula above."),
    )
    return Shown(body)


def identifiability(question: Question) -> Html:
    """Say what data on the measured nodes could tell."""
    try:
        estimand = _identified(question)
    except causal.Hedged:
        words = "No data on the measured nodes can tell this effect, however many the cases."
        return verdict("fault", "Not identifiable", words, _range(question), symbol="cancel")
    except ModelError as error:
        return verdict("plain", "No formula can use these conditions", str(error))
    try:
        estimand.evaluate(question.net)
    except causal.PositivityFails as failure:
        return verdict(
            "blocked", "Identifiable, but positivity fails", str(failure), _range(question), symbol="warning"
        )
    except Error:
        pass  # the graph alone decides
    return verdict("causal", "Identifiable", "Data on the measured nodes can tell this effect.", symbol="check_circle")


def _identified(question: Question) -> causal.Estimand:
    if soft := [name for name, finding in question.conditions.items() if not isinstance(finding, str)]:
        raise ModelError(f"A condition is one state, and the finding on {listing(soft)} is not.")
    return causal.identify(question.net, question.y, question.x, list(question.conditions))


def _bounds(question: Question) -> causal.Bounds | None:
    try:
        return None if question.conditions else causal.explained_bounds(question.net, question.y, question.x)
    except Error:
        return None


def _range(question: Question) -> Html | None:
    if not (bounds := _bounds(question)):
        return None
    lower, upper = bounds.table.loc[question.outcome + question.treated].tolist()
    if lower == upper:  # positivity fails at another exposure only
        return None
    target = p(question.event, [f"do({question.exposure(question.treated)})"])
    return tag("p", "It can tell only that ", target, " lies in ", tag("b", f"[{lower:.6g}, {upper:.6g}]"), ".")


def _cases(question: Question) -> list[States]:
    every = combinations(question.net, question.x)
    return every if len(every) <= _MOST_ROWS else [question.treated, question.control]


def _values(question: Question, estimand: causal.Estimand) -> Html:
    try:
        values = estimand.evaluate(question.net)
    except causal.PositivityFails as failure:
        values = failure.known
    except Error as error:
        return tag("p.muted", f"The formula has no numbers to work on. {error}")
    given = tuple(question.conditions.values())
    rows = [
        (f"do({question.exposure(case)})", [values.get(question.outcome + case + given)]) for case in _cases(question)
    ]
    return numbers_table(["From the measured nodes alone", p(question.event)], rows)


def _line(line: causal.Line) -> Html:
    if line.rule is None or line.separation is None:
        reason, lit = join(f"By {line.law}."), None
    else:
        reason = join(tag("b", f"Rule {line.rule}"), f": {causal.RULES[line.rule]}.", licence(line.separation))
        lit = lit_separation(line.separation).data()
    written = tag("div.math", "= ", typeset(line.expression, line.replacement))
    return tag(
        "li.lit" if lit else "li", written, tag("div.muted", reason), data_light=lit, tabindex=0 if lit else None
    )


def _obstacle(question: Question, hedge: causal.Hedge) -> Shown:
    net = question.net
    helpful = causal.worth_measuring(net, question.y, question.x, list(question.conditions))
    causes = listing(" ↔ ".join(net.bidirected.get(name, [name])) for name in hedge.hidden)
    body = join(
        identifiability(question),
        tag("h3", "The obstacle"),
        tag(
            "p",
            f"Hidden causes ({causes}) tie {listing(hedge.confounded)} together, and arcs lead on to the outcome. "
            "Two models can then agree on all that is measured, and differ on the effect. This is called a hedge.",
        ),
        tag("h3", "What would help"),
        tag("p", f"Measuring {'any one of ' * (len(helpful) > 1)}{listing(helpful)} would make it identifiable.")
        if helpful
        else tag("p", "Measuring any one hidden node would not be enough."),
        tag("div.options", [button(f"Measure {name}", ("toggle_hidden", name), ".small") for name in helpful[:8]]),
        _bounds_table(question, bounds := _bounds(question)),
    )
    nodes = dict.fromkeys(hedge.nodes, ("plain", "")) | dict.fromkeys(hedge.hidden, ("fault", ""))
    nodes |= dict.fromkeys(helpful, ("lit", "measure this"))
    arcs = dict.fromkeys(hedge.causal, "causal") | dict.fromkeys(hedge.confounding, "biasing")
    if bounds and bounds.instrument:
        nodes[bounds.instrument.node] = "lit", "instrument"
        arcs |= {arc: "lit" for arc in net.arcs if arc[0] == bounds.instrument.node}
    return Shown(body, Highlight(nodes, arcs, {"biasing": "hidden confounding", "causal": "to the outcome"}))


def _bounds_table(question: Question, bounds: causal.Bounds | None) -> Html:
    if not bounds:
        return tag("p.muted", "Bounds need finished tables, and no conditions.")
    rows = [
        (f"do({question.exposure(case)})", bounds.table.loc[question.outcome + case].tolist())
        for case in _cases(question)
    ]
    rows.append(("Average effect", list(bounds.average_effect(question.outcome, question.treated, question.control))))
    method = (
        f"Balke and Pearl's bounds, from the instrument {bounds.instrument.node}"
        if bounds.instrument
        else "The natural bounds"
    )
    return join(tag("h3", method), numbers_table([p(question.event), "Lower", "Upper"], rows))
