"""The Formula tab: the joint as a product of tables."""

from collections.abc import Mapping

from bn_core.factorisation import Factor, factorisation, free_parameters
from bn_core.network import Network
from bn_core.numbers import large_count
from bn_core.wording import assignments
from bn_ui.markup import Html, join, separated, tag
from bn_ui.panels.empty import no_network
from bn_ui.panels.notation import bar, p, some
from bn_ui.workspace import Workspace


def formula(ws: Workspace) -> Html:
    do = ws.step.document.do
    return ws.memo("formula", (ws.net.nodes, do), lambda: _formula(ws.net, do))


def _formula(net: Network, do: Mapping[str, str]) -> Html:
    if not net:
        return no_network("sprinkler", "burglary", "student")
    factors = factorisation(net, do)
    free = [factor.node for factor in factors if not factor.removed]
    needed, full = free_parameters(net, do)
    counts = {"These tables": needed, "The full joint": full}
    return join(
        tag("h3", "The joint distribution"),
        product(net, do),
        do and tag("p.muted", "An intervention strikes out its node's factor, and fixes the node in the others."),
        tag("h3", "Free parameters"),
        tag(
            "div.shares.wide",
            [
                tag("div", tag("span", label), bar(count / max(full, 1)), tag("b", large_count(count)))
                for label, count in counts.items()
            ],
        ),
        1 < len(free) <= 12
        and tag(
            "p.muted",
            " + ".join(f"{f.free_parameters:,}" for f in factors if not f.removed),
            f" = {needed:,}: each row of a table needs one number fewer than it has states.",
        ),
        len(free) > 1
        and needed == full
        and tag("p.muted", "Every pair of nodes is joined, so the factorisation saves nothing."),
    )


def product(net: Network, do: Mapping[str, str]) -> Html:
    """Write the joint as a product, truncated by the interventions."""
    factors = factorisation(net, do)
    free = [factor.node for factor in factors if not factor.removed]
    joint = p(some(free) or "∅", [f"do({assignments(do.items())})"] if do else [])
    return tag(
        "div.math.formula", joint, tag("div", "= ", separated((_factor(factor, do) for factor in factors), " · "))
    )


def _factor(factor: Factor, do: Mapping[str, str]) -> Html:
    if factor.removed:
        return tag("del", p(factor.node, factor.parents))
    parents = [tag("mark", f"{name} = {do[name]}") if name in do else name for name in factor.parents]
    return p(factor.node, parents)
