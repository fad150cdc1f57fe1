"""The open trails along which one finding or intervention reaches the targets."""

import itertools
from operator import itemgetter

from bn_core.explain.query import Query
from bn_core.independence import ancestral_set, open_steps
from bn_core.node import Node
from bn_core.searching import shortest_first
from bn_core.trail import Trail, all_explained
from bn_core.wording import unused_name


def open_trails(query: Query, source: str, count: int) -> list[Trail]:
    """Return the `count` shortest trails from `source` to a target that are open, given everything else."""
    if source in query.event:
        return []
    # A likelihood finding acts as an observed child: it opens a collider above it, but blocks nothing.
    soft = [name for name in query.document.evidence if name not in query.fixed and name != source]
    taken = set(query.net) if soft else set()
    reports = [Node(unused_name(f"λ({name})", taken), ["seen"], [name]) for name in soft]
    net = query.cut.with_nodes(*reports) if reports else query.cut
    given = [*(name for name in query.fixed if name != source), *(report.name for report in reports)]
    onward = open_steps(net, given, ancestral_set(net, [source, *query.targets, *given]))
    ends = {(name, from_above) for name in query.targets for from_above in (False, True)}
    paths = shortest_first([(source, False)], ends, lambda visit: [] if visit in ends else onward(visit), itemgetter(0))
    return list(all_explained(net, ([name for name, _ in path] for path in itertools.islice(paths, count)), given))
