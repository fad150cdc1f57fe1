"""The nodes of a causal question."""

from collections.abc import Iterable
from typing import NamedTuple

from bn_core.errors import ModelError
from bn_core.independence import Names, check_disjoint, known_names, separate_sets
from bn_core.network import Network, check_plain
from bn_core.wording import listing


class Query(NamedTuple):
    """The question P(y | do(x), given)."""

    x: tuple[str, ...]
    y: tuple[str, ...]
    given: tuple[str, ...]

    @property
    def nodes(self) -> tuple[str, ...]:
        """The levels of an answer's index."""
        return self.y + self.x + self.given

    def __str__(self) -> str:
        conditions = [f"do({', '.join(self.x)})", *self.given]
        return f"P({', '.join(self.y)} | {', '.join(conditions)})"


def checked_query(net: Network, x: Names, y: Names, given: Names = ()) -> Query:
    """Return the query, or say why it makes no sense. The given nodes may be hidden."""
    query = Query(*separate_sets(net, x, y, given))
    check_measured(net, query.x, "an exposure")
    check_measured(net, query.y, "an outcome")
    return query


def check_measured(net: Network, names: Iterable[str], role: str) -> None:
    if hidden := [name for name in names if net[name].latent]:
        verb = "is" if len(hidden) == 1 else "are"
        raise ModelError(f"{listing(hidden)} {verb} hidden, and {role} must be measured.")


def disjoint_sets(net: Network, **sets: Names) -> list[tuple[str, ...]]:
    """Return each set as a tuple of known names, or say which two overlap."""
    check_plain(net)
    known = {label: known_names(net, names) for label, names in sets.items()}
    check_disjoint(known)
    return list(known.values())
