"""Minimal sets that d-separate two sets of nodes.

Only ancestors of the two sets are of use, and among those d-separation is plain separation in the moral graph, where
every collider lets a walk through (van der Zander, Liśkiewicz and Textor, "Separators and adjustment sets in causal
graphs", 2019). The listing follows Takata, "Space-optimal, backtracking algorithms to list the minimal vertex
separators of a graph", 2010.
"""

from collections.abc import Iterator

from bn_core.projection import Diagram, Mask, members


def nearest_separator(diagram: Diagram, near: Mask, far: Mask, allowed: Mask, given: Mask = 0) -> Mask | None:
    """Return the minimal set of `allowed` nodes, nearest to `near`, that separates it from `far` along with `given`."""
    within = diagram.ancestors(near | far | given)
    allowed &= ~(near | far | given)
    reached, _ = diagram.walk(near, allowed | given, within, within)
    if reached & far:
        return None
    wall = reached & allowed
    return wall and wall & diagram.walk(far, wall | given, within, within)[0]


def minimal_separators(diagram: Diagram, near: Mask, far: Mask, allowed: Mask) -> Iterator[Mask]:
    """Yield each minimal separator once, with polynomial delay."""
    within = diagram.ancestors(near | far)
    pending = [(allowed, 0)]
    while pending:
        allowed, kept = pending.pop()
        separator = nearest_separator(diagram, near, far, allowed)
        if separator is None or kept & ~separator:
            continue
        yield separator
        # Any other lies farther out. Tell them apart by the first of this one's nodes that they leave behind.
        behind = diagram.walk(near, separator, within, within)[0] & ~separator
        for node in members(separator & ~kept):
            pending.append((allowed & ~behind & ~node, kept))
            kept |= node
