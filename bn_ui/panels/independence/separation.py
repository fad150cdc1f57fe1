"""Whether X and Y are d-separated by Z: the verdict, the numbers that bear it out, and the trails."""

from collections.abc import Mapping, Sequence

from bn_core.boxes import boxed
from bn_core.dependence import contrast
from bn_core.document import Finding, finding_text
from bn_core.equivalence import smallest_separator
from bn_core.errors import Error
from bn_core.highlight import Highlight
from bn_core.independence import d_separated
from bn_core.network import Network
from bn_core.trail import first_trails
from bn_core.wording import counted, listing
from bn_ui.markup import Html, button, choice, join, tag
from bn_ui.panels.controls import node_set
from bn_ui.panels.notation import independent, numbers_table, p, some, verdict
from bn_ui.panels.trails import tone_of, trail_item
from bn_ui.shown import Shown
from bn_ui.workspace import Workspace

COUNTS = 12, 50, 200


def separation(ws: Workspace, net: Network) -> Shown:
    step = ws.step
    question = step.x, step.y, step.given, step.document.evidence, ws.chosen("trails shown", COUNTS)
    return ws.memo("separation", (net.nodes, question), lambda: _separation(net, *question))


def _separation(
    net: Network, x: str | None, y: str | None, given: Sequence[str], evidence: Mapping[str, Finding], count: int
) -> Shown:
    letters = dict.fromkeys(given, "Z") | {name: letter for name, letter in ((x, "X"), (y, "Y")) if name}
    question = _question(net, x, y, given)
    if not x or not y:
        prompt = tag("p.prompt", f"Click a node's title to mark it as {'Y' if x else 'X'}.")
        return Shown(prompt, Highlight(letters=letters), question)
    separated = d_separated(net, x, y, given)
    found, more = first_trails(net, x, y, given, count)
    arcs = {arc: tone_of(trail) for trail in sorted(found, key=lambda trail: trail.open) for arc in trail.arcs}
    lit = dict.fromkeys([*(name for trail in found for name in trail.nodes), *letters], ("plain", ""))
    legend = {tone: f"{tone} trail" for tone in ("open", "blocked") if tone in arcs.values()}
    shortest = more and len(found) == count
    content = join(
        _verdict(x, y, given, separated, bool(found)),
        _numbers(net, x, y, given, evidence, separated),
        found
        and tag(
            "h3",
            f"The {count} shortest trails"
            if shortest
            else counted(len(found), "trail") + ", shortest first" * (len(found) > 1),
        ),
        tag("ol.trails", [trail_item(trail, letters) for trail in found]),
        more
        and tag(
            "div.actions",
            tag("span.muted", "There are more trails. The verdict covers them all."),
            count < COUNTS[-1]
            and button("Show more", ("choose", "trails shown", COUNTS[COUNTS.index(count) + 1]), ".small"),
        ),
        _smallest(net, x, y, given),
    )
    return Shown(content, Highlight(lit, arcs, legend, letters), question)


def _question(net: Network, x: str | None, y: str | None, given: Sequence[str]) -> Html:
    names = [node.name for node in boxed(net)]
    ends = [
        tag(
            "div.single",
            tag("b.letter", letter),
            choice(
                letter,
                [*[("", "choose…")] * (not name), *zip(names, names, strict=True)],
                name or "",
                ("mark_as", letter),
            ),
        )
        for letter, name in (("X", x), ("Y", y))
    ]
    others = (name for name in names if name not in (x, y))
    return tag(
        "div.question", ends, tag("div", tag("b.letter", "Z"), node_set("Z", given, others, ("toggle_mark", "Z")))
    )


def _verdict(x: str, y: str, given: Sequence[str], separated: bool, joined: bool) -> Html:
    condition, statement = f", given {listing(given, 5)}" if given else "", independent(x, y, given, holds=separated)
    if not separated:
        words = f"A trail is open: {x} can tell you about {y}{condition}."
        return verdict("open", "Not d-separated", words, statement, symbol="route")
    words = f"{'Every trail is blocked' if joined else 'No trail joins them'}: {x} says nothing about {y}{condition}."
    return verdict("blocked", "Independent (d-separated)", words, statement, symbol="block")


def _smallest(net: Network, x: str, y: str, given: Sequence[str]) -> Html:
    if (found := smallest_separator(net, x, y)) is None:
        return tag("p.muted", f"No set of measured nodes separates {x} from {y}.")
    names = [name for name in net if name in found]
    return tag(
        "div.actions",
        tag("span", f"A smallest separating set: {listing(names) or 'the empty set'}."),
        found != set(given) and button("Use as Z", ("set_z", names), ".small"),
    )


def _numbers(
    net: Network, x: str, y: str, given: Sequence[str], evidence: Mapping[str, Finding], separated: bool
) -> Html:
    try:
        found = contrast(net, x, y, given, evidence)
    except Error as error:
        return tag("p.muted", f"The numbers cannot confirm it. {error}")
    z = [some([finding_text(*pair) for pair in found.z.items()], most=4)] if given else []
    head = [y, p(y, z), p(y, [finding_text(x, found.x), *z])]
    rows = zip(net[y].states, zip(found.without_x.tolist(), found.with_x.tolist(), strict=True), strict=True)
    if not found.agree:
        remark = f"These are the possible states where the two differ most, by {found.gap:.3g}."
    elif separated:
        remark = "The two agree at every possible state."
    elif found.held:
        remark = "The two agree at the states that were searched."
    else:
        remark = "The two agree at every possible state: the graph allows a dependence which these tables lack."
    held = found.held and f" Z has too many states to search, so {listing(found.held, 4)} stayed as observed."
    return join(numbers_table(head, rows), tag("p.muted", remark, held))
