"""The Elimination tab: one step at a time, in an order that the user may choose."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bn_core import explain
from bn_core.errors import TooLarge
from bn_core.explain import Query
from bn_core.explain.answers import chance
from bn_core.explain.eliminating import Elimination
from bn_core.explain.factors import Factor, tabulated
from bn_core.explain.formulas import Working
from bn_core.explain.orders import Order
from bn_core.highlight import Highlight
from bn_core.numbers import large_count
from bn_core.wording import counted
from bn_ui.markup import Html, button, choice, join, tag
from bn_ui.panels.controls import paged, stepper
from bn_ui.panels.explain.question import lit_pruning, remembered, restated
from bn_ui.panels.explain.typesetting import answered, blocks, copying, typeset
from bn_ui.panels.notation import bar, some
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace

_ROWS = 16  # of a factor at a time
_MOST_TABLES = 8
_MOST_LISTED = 24
_MOST_STEPS_COPIED = 40


def elimination(ws: Workspace, query: Query) -> Shown:
    pruned = remembered(ws, "pruned", query, lambda: explain.prune(query))
    best = remembered(ws, "best order", query, lambda: explain.best_order(pruned))
    first = ws.listed("explain order")
    order = remembered(ws, "order", query, lambda: explain.costed(pruned, [*first, *best.names]), first)
    try:
        found = remembered(ws, "elimination", query, lambda: explain.elimination(pruned, order), order)
    except TooLarge as error:
        value = remembered(ws, "chance", query, lambda: chance(query.document, query.event))
        working = restated(ws, query, Working((query.formula, value.stated), (str(error),)))
        return Shown(join(answered(working), _costs(order, best, pruned.hidden)), lit_pruning(pruned))
    last = len(found.steps)
    at = ws.chosen("explain step", range(last + 1))
    title = f"Step {at} of {last}: {found.steps[at - 1].title}" if at else f"Start: {counted(last, 'step')} to go"
    if last <= _MOST_STEPS_COPIED:
        copy = remembered(ws, "copy", query, lambda: copying(found.working), order)
    else:
        copy = copying(found.working_of([max(at - 1, 0)]), f"Copy step {max(at, 1)} as")
    costs, choosing = _costs(order, best, pruned.hidden), not at or order != best
    body = join(
        _verdict(ws, found, at),
        choosing and costs,
        _next_node(order, at),
        _step_tables(ws, found, at),
        0 < at < last and _factors_left(query, found.factors_after(at)),
        not choosing and costs,
        not at and blocks(pruned.reasons),
        copy,
    )
    head = stepper("explain step", at, last, "step", title)
    return Shown(body, _lit_step(found, at) if at else lit_pruning(pruned), head, scroll=str(at))


def _verdict(ws: Workspace, found: Elimination, at: int) -> Html:
    query = found.pruned.query
    answer = restated(ws, query, Working((query.formula, found.chance.stated), ())).answer
    if not at:
        start = f"It starts from {counted(len(found.pruned.factors), 'factor')}: the tables, cut down to what is known."
        return answered(Working(answer, (start,)))
    step = found.steps[at - 1]
    return answered(Working(answer, (step.equation,)), _table(ws, query, step.result, f"explain result {at} rows"))


def _step_tables(ws: Workspace, found: Elimination, at: int) -> Html:
    step, query = found.steps[at - 1], found.pruned.query
    if not at:
        return join(tag("h3", "The factors"), _tables(ws, query, found.pruned.factors, "given"))
    several = len(step.used) > 1
    return join(
        tag("h3", "The factors that go in, and their product" if several else "The factor that goes in"),
        _tables(ws, query, [*step.used, *[step.product] * several], f"used {at}"),
    )


def _tables(ws: Workspace, query: Query, factors: Sequence[Factor], group: str) -> Html:
    """Show factors as tables, a few at a time."""
    page, pages = paged(ws, f"explain {group} factors", range(len(factors)), _MOST_TABLES, "factors")
    return join(pages, tag("div.factors", [_table(ws, query, factors[i], f"explain {group} rows {i}") for i in page]))


def _table(ws: Workspace, query: Query, factor: Factor, key: str) -> Html:
    rows, pages = paged(ws, key, range(factor.logs.size), _ROWS, "rows")
    table = tag("div.math", typeset(factor.label)), blocks([tabulated(query.net, replace(factor, label=""), rows)])
    return tag("div.factor", table, pages, data_light=_lit(query, factor.names).data(), tabindex=0)


def _factors_left(query: Query, factors: Sequence[Factor]) -> Html:
    newest = [
        tag("span", typeset(factor.label), data_light=_lit(query, factor.names).data(), tabindex=0)
        for factor in factors[-_MOST_LISTED:]
    ]
    older = len(factors) > _MOST_LISTED and tag("span.muted", f"{len(factors) - _MOST_LISTED:,} others")
    return join(tag("h3", "The factors now"), tag("div.options.left.math", older, newest))


def _next_node(order: Order, at: int) -> Html | None:
    if len(waiting := order.names[at:]) < 2:
        return None
    options = [("", "choose…"), *((name, name) for name in waiting)]
    picker = choice("Sum out next", options, "", ("sum_out_next", order.names[:at]))
    return tag("div.actions.next", tag("span", "Next comes ", tag("b", waiting[0]), ", or"), picker)


def _costs(order: Order, best: Order, parents_first: Sequence[str]) -> Html | None:
    if len(order.names) < 2:
        return None
    presets = {"Best found": (), "Parents first": parents_first, "Children first": parents_first[::-1]}
    compared = {"This order": order, "Best found": best}
    most = max(order.cells, best.cells)
    shares = [
        tag("div", tag("span", label), bar(one.cells / most), tag("b", f"{large_count(one.cells)} cells"))
        for label, one in compared.items()
    ]
    return join(
        tag("h3", "The order, and the cells in its products"),
        tag("p", some(order.names, most=12)),
        tag("div.shares.costs", shares),
        tag(
            "p.muted",
            f"Its largest has {large_count(order.largest)} cells, and the best order's {large_count(best.largest)}.",
        ),
        tag(
            "div.options",
            [button(label, ("choose", "explain order", names), ".small") for label, names in presets.items()],
        ),
    )


def _lit_step(found: Elimination, at: int) -> Highlight:
    step, query = found.steps[at - 1], found.pruned.query
    gone = found.order.names[:at]
    waiting = [name for name in (*query.fixed, *found.pruned.kept) if name not in gone]
    nodes = dict.fromkeys(waiting, ("plain", "")) | dict(_lit(query, step.result.names).nodes)
    if not step.node:
        return Highlight(nodes, legend={"lit": "in the answer"})
    nodes[step.node] = "blocked", "summed out"
    arcs = dict(_lit(query, [step.node, *step.result.names]).arcs)
    for name, factor in zip(found.pruned.kept, found.pruned.factors, strict=False):  # the likelihoods come last
        if factor in step.used:
            arcs |= {(parent, name): "lit" for parent in query.net[name].parents}
    return Highlight(nodes, arcs, {"lit": "in this step's factors"})


def _lit(query: Query, names: Iterable[str]) -> Highlight:
    nodes = dict.fromkeys(names, ("lit", ""))
    return Highlight(
        nodes, {(parent, name): "lit" for name in nodes for parent in query.cut[name].parents if parent in nodes}
    )
