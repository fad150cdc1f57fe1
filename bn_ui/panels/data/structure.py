"""The Structure tab: a network learned from the cases, beside the present one, before it takes its place."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bn_core.data.coding import Cases
from bn_core.data.progress import Progress, stage
from bn_core.highlight import Highlight
from bn_core.learning.comparison import Difference, difference, undecided
from bn_core.learning.constraints import Constraints
from bn_core.learning.structure import RESAMPLES, confidence, learned_graph
from bn_core.learning.tables import fitted
from bn_core.network import Arc, Network
from bn_core.wording import counted, listing
from bn_ui.markup import Html, button, join, switch, tag
from bn_ui.operations.learning import STRUCTURE, carried, number, proposed
from bn_ui.panels.controls import option
from bn_ui.panels.data import knowledge
from bn_ui.panels.data.parts import notes
from bn_ui.panels.data.source import Data
from bn_ui.panels.hints import BAR_HINT
from bn_ui.panels.notation import bar, glossary, numbers_table, verdict
from bn_ui.panels.waiting import worked_out
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace

_METHODS = {"bic": "BIC search", "bdeu": "BDeu search", "pc": "PC tests"}
_LISTED = 200  # arcs
_WORTH_NAMING = 0.25  # of the resamples, for a link that the learned graph lacks


class Learned(NamedTuple):
    net: Network
    undecided: tuple[Arc, ...]


def structure(ws: Workspace, data: Data) -> Shown:
    cases, method, prior = data.own, ws.chosen("data method", list(_METHODS)), number(ws, "data prior")
    known = knowledge.constraints(ws, cases.names)
    inputs = data.arrangement, cases.names, cases.states, method, known

    def learn(progress: Progress) -> Learned:
        graph = learned_graph(cases, method, known, progress=stage(progress, 0, 2))
        return Learned(fitted(graph, cases, prior, progress=stage(progress, 1, 2)).net, undecided(graph, known))

    learned, waiting = worked_out(ws, STRUCTURE, (inputs, prior), "Searching", learn)
    settings = join(
        tag("div", switch("Method", dict(_METHODS), method, ("choose", "data method"))),
        knowledge.editor(ws, cases.names, known),
    )
    if not learned:
        return Shown(join(waiting, settings))
    net = ws.memo("data proposed", (learned.net, ws.net), lambda: proposed(ws, learned.net))
    in_use, changes = net.nodes == ws.net.nodes, difference(ws.net, net, learned.undecided)
    comparable = not in_use and any(name in ws.net for name in net)
    wanted, comparison = option(ws, "data comparing", "Compare with my graph")
    comparing = comparable and wanted
    foreign = any(name not in ws.net or net[name].states != ws.net[name].states for name in net)
    lost = [name for name in ws.net if name not in net]
    body = join(
        _verdict(learned),
        tag(
            "div.actions",
            tag("span.muted", "This is your model.")
            if in_use
            else button("Use this network", ("use_structure",), ".primary"),
            comparable and comparison,
        ),
        comparable and tag("p", f"Against your graph: {_summary(changes)}."),
        comparing and _changed(changes),
        notes(
            [
                lost
                and (
                    f"It drops {listing(lost, 4)}, for lack of a column."
                    if comparable
                    else f"It would replace {ws.net.name or 'your model'}. You can undo that."
                )
            ]
        ),
        settings,
        _arcs(ws, learned, cases, method, known, inputs),
    )
    either_way = dict.fromkeys(learned.undecided, "undirected")
    lit = Highlight(arcs=either_way, legend={"undirected": "direction undecided"} if either_way else {})
    if in_use:
        return Shown(body, lit, hint=BAR_HINT)
    hint = "This is a preview. Press “Use this network” to question it."
    lit = lit_changes(changes, ("new", "turned", "gone")) if comparing else lit
    return Shown(
        body, lit, hint=hint, title_click=("choose", "data clicked"), document=carried(ws, net), foreign=foreign
    )


def _summary(changes: Difference) -> str:
    counts = zip(
        (changes.same, changes.new, changes.turned, changes.gone), ("the same", "new", "turned", "gone"), strict=True
    )
    return listing(f"{len(arcs)} {word}" for arcs, word in counts if arcs) or "neither has any arcs"


def _changed(changes: Difference) -> Html:
    kinds = {"New": changes.new, "Turned": changes.turned, "Gone": changes.gone}
    return glossary({kind: listing(map(" → ".join, arcs), 20) for kind, arcs in kinds.items() if arcs})


def lit_changes(changes: Difference, words: Sequence[str]) -> Highlight:
    """Light the arcs that are new, turned and gone, with these `words` for them."""
    kinds = list(
        zip(("offered", "co-parent", "blocked"), (changes.new, changes.turned, changes.gone), words, strict=True)
    )
    return Highlight(
        arcs={arc: tone for tone, arcs, _ in kinds for arc in arcs},
        legend={tone: word for tone, arcs, word in kinds if arcs},
    )


def _verdict(learned: Learned) -> Html:
    arcs, loose = len(learned.net.arcs), len(learned.undecided)
    if not arcs:
        return verdict("blocked", "No arcs found", "The variables look independent, or the cases are too few to tell.")
    return verdict(
        "open",
        f"{counted(arcs, 'arc')} among {counted(len(learned.net), 'variable')}",
        loose and f"The cases cannot tell the direction of {loose if loose < arcs else 'any'} of them.",
        "Learned arcs show dependence. They are not thereby causal: a hidden common cause leaves the same trace.",
    )


def _arcs(ws: Workspace, learned: Learned, cases: Cases, method: str, known: Constraints, inputs: object) -> Html:
    wanted, control = option(ws, "data confidence", "Show confidence")
    shares: Mapping[frozenset[str], float] | None = None
    waiting = Html()
    if wanted:
        shares, waiting = worked_out(
            ws,
            "data bootstrap",
            inputs,
            "Resampling",
            lambda progress: confidence(cases, method, known, progress=progress),
        )
    names = {frozenset(arc): (" – " if arc in learned.undecided else " → ").join(arc) for arc in learned.net.arcs}
    heading = tag("div.tools", tag("h3", "Arcs"), control)
    more = len(names) > _LISTED and f"Only {_LISTED} are listed."
    if shares is None:
        return join(
            heading,
            waiting,
            tag("ul.arcs", [tag("li", text) for text in list(names.values())[:_LISTED]]),
            notes([more]),
        )
    others = {pair: f"{' – '.join(sorted(pair))} (not drawn)" for pair in shares if shares[pair] >= _WORTH_NAMING}
    ranked = sorted((others | names).items(), key=lambda item: -shares.get(item[0], 0))[:_LISTED]
    rows = [(text, [bar(shares.get(pair, 0)), f"{shares.get(pair, 0):.0%}"]) for pair, text in ranked]
    meaning = f"How often the two are joined, either way, when the cases are resampled {RESAMPLES} times."
    return join(heading, notes([meaning]), numbers_table(["Link", "", "Found"], rows, ".confidence"), notes([more]))
