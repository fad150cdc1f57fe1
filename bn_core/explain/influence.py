"""Why a belief moved: what it would be without each finding or intervention, and how each reaches it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bn_core.document import Document, finding_text
from bn_core.errors import ModelError
from bn_core.explain.answers import chance, chance_if_known
from bn_core.explain.digits import Chance
from bn_core.explain.flow import open_trails
from bn_core.explain.formulas import Block, Heading, Maths, Row, Table, Working
from bn_core.explain.query import Query
from bn_core.inference import ancestral_nodes
from bn_core.network import Network
from bn_core.trail import Trail
from bn_core.wording import listing

TRAILS_EACH = 3
_FEW_NODES = 200
_ROUNDING = 1e-12  # relative


@dataclass(frozen=True)
class Influence:
    node: str
    label: str
    without: Chance | None  # None if the rest is then impossible, or needs an unfinished table
    trails: tuple[Trail, ...]
    remark: str  # on the trails


@dataclass(frozen=True, eq=False)
class Movement:
    query: Query
    before: Chance | None  # with no findings and no interventions
    chance: Chance
    influences: tuple[Influence, ...]

    @property
    def comparison(self) -> Working:
        """The working without the trails."""
        answer = self.query.formula, self.chance.stated
        if not self.influences:
            return Working(answer, ("Nothing is observed or set, so the belief has not moved.",))
        rows = [
            Row(
                (one.label,),
                (one.without.percent if one.without else Maths("–"), self.chance.percent, self._change(one.without)),
            )
            for one in self.influences
        ]
        table = Table(("",), ("Without", "With", "Points"), tuple(rows))
        remark = "Each row takes one away and keeps the rest, so the rows need not add up to the whole change."
        details: list[Block] = [Heading("With and without each"), table, *[remark] * (len(sources(self.query)) > 1)]
        if not all(one.without for one in self.influences):
            details.append("A dash: without it the findings are impossible, or need a table that is not finished.")
        return Working(answer, (self._story(),), tuple(details))

    @property
    def working(self) -> Working:
        details = [*self.query.legend, *self.comparison.details]
        for one in self.influences:
            details += [Heading(f"From {one.label}"), *map(str, one.trails), *filter(None, [one.remark])]
        return replace(self.comparison, details=tuple(details))

    def _story(self) -> str:
        if not self.before:
            return "The belief with nothing known needs a table that is not finished."
        start, change = f"With nothing known it is {self.before.percent}", self._change(self.before)
        if change == "0":
            return f"{start} too: the belief has not moved."
        return f"{start}, so it has {'risen' if change[0] == '+' else 'fallen'} by {change[1:]} points."

    def _change(self, start: Chance | None) -> Maths:
        if not start:
            return Maths("–")
        change = self.chance.value - start.value
        if abs(change) <= _ROUNDING * start.value:
            return Maths("0")
        return Maths(f"{change * 100:+.4g}".replace("-", "−", int(change < 0)))


def sources(query: Query) -> list[str]:
    """Return the nodes that have an intervention or a finding."""
    return list({**query.document.do, **query.document.evidence})


def movement(query: Query, names: Sequence[str] | None = None) -> Movement:
    """Weigh each of the `sources`, or only `names` among them.

    >>> import bn_core as bn
    >>> found = movement(Query(Document(bn.example("sprinkler"), {"GrassWet": "T"}), {"Rain": "T"}))
    >>> found.influences[0].without.percent, [str(trail) for trail in found.influences[0].trails]
    ('20%', ['GrassWet ← Rain', 'GrassWet ← Sprinkler ← Rain'])
    """
    document = _cheapest(query)
    now = chance(document, query.event)
    influences = tuple(_influence(query, document, name, now) for name in (sources(query) if names is None else names))
    return Movement(query, chance_if_known(Document(document.network), query.event), now, influences)


def _cheapest(query: Query) -> Document:
    """Drop the nodes that lead to nothing in the query, if they are so many that the runs saved pay for a new plan."""
    needed = ancestral_nodes(query.net, [*query.targets, *sources(query)])
    if len(query.net) < 2 * len(needed) + _FEW_NODES:
        return query.document
    return Document(Network(needed), query.document.evidence, query.document.do)


def _influence(query: Query, document: Document, name: str, now: Chance) -> Influence:
    if name not in document.do and name not in document.evidence:
        raise ModelError(f"{name} has no finding or intervention.")
    trails = open_trails(query, name, TRAILS_EACH + 1)
    label = (
        f"do({finding_text(name, document.do[name])})"
        if name in document.do
        else finding_text(name, document.evidence[name])
    )
    if name in query.event:
        remark = "It weighs the target's own states."
    elif not trails:
        when = "After the surgery" if name in document.do else "Given the rest"
        remark = f"{when}, no trail from it to {listing(query.targets)} is open."
    else:
        remark = "Longer trails are open too." * (len(trails) > TRAILS_EACH)
    idle = not trails and name not in query.event and name not in document.do  # which saves a run of the engine
    without = now if idle else chance_if_known(document.without(name), query.event)
    return Influence(name, label, without, tuple(trails[:TRAILS_EACH]), remark)
