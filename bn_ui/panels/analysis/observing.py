"""What to observe next: the nodes that would tell most about a target."""

import itertools

from bn_core.analysis import Ranking, arc_strengths, rank_observations
from bn_core.highlight import Highlight
from bn_ui.markup import Html, join, tag
from bn_ui.panels.analysis.target import target
from bn_ui.panels.controls import option
from bn_ui.panels.notation import bar, verdict
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace

_MOST = 20
_NOTHING = 1e-12  # bits


def observing(ws: Workspace) -> Shown:
    (node, nodes), document = target(ws), ws.step.document
    ranking = rank_observations(ws.net, node.name, document.evidence, document.do)
    useful = {name: bits for name, bits in ranking.bits.items() if bits > _NOTHING}
    by_strength, strengths = option(ws, "arc strengths", "Draw arcs by strength of influence")
    head = join(tag("p.sentence", "To learn about ", nodes), tag("div", strengths))
    widths = ws.memo("strengths", ws.net.nodes, lambda: arc_strengths(ws.net)) if by_strength else {}
    most = max(useful.values(), default=1)
    highlight = Highlight(
        letters={node.name: "?"},
        legend={"shade": "tells more"} | ({"plain": "a thicker arc has more influence"} if widths else {}),
        shades={name: bits / most for name, bits in useful.items()},
        widths=widths,
    )
    return Shown(_ranked(ranking, useful), highlight, head)


def _ranked(ranking: Ranking, useful: dict[str, float]) -> Html:
    if not useful:
        return verdict(
            "plain",
            "Nothing left is worth observing",
            f"No node that can be measured says more about {ranking.target}.",
        )
    best, rest = next(iter(useful)), len(ranking.bits) - min(len(useful), _MOST)
    rows = [
        tag(
            "div",
            tag("span", name),
            bar(ranking.share(name)),
            tag("b", f"{bits:.4f}" if bits >= 1e-4 else f"{bits:.1e}"),
        )
        for name, bits in itertools.islice(useful.items(), _MOST)
    ]
    return join(
        verdict(
            "lit",
            f"Observe {best} next",
            f"On average it removes {ranking.share(best):.1%} of the uncertainty about {ranking.target}.",
        ),
        tag("h3", f"Expected information, of {ranking.entropy:.4g} bits"),
        tag("div.shares.all", rows),
        rest and tag("p.muted", f"{rest:,} more would tell {'less' if len(useful) > _MOST else 'nothing'}."),
    )
