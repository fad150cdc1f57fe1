"""Independence checked with numbers: how far X can move the belief in Y, once Z is known."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bn_core.distributions import Array
from bn_core.document import Finding
from bn_core.errors import TooLarge
from bn_core.independence import separate_sets
from bn_core.inference import ask
from bn_core.joints import joints
from bn_core.network import Network
from bn_core.states import cell_count

MAX_COMBINATIONS = 2**18


@dataclass(frozen=True, eq=False)
class Contrast:
    """P(Y | z) beside P(Y | x, z), at the possible states x and z where they differ most."""

    x: str
    z: Mapping[str, str]
    without_x: Array
    with_x: Array
    held: tuple[str, ...]  # the given nodes whose states were not searched

    @property
    def gap(self) -> float:
        return float(np.abs(self.with_x - self.without_x).max())

    @property
    def agree(self) -> bool:
        """Whether the two differ by no more than rounding. The test is relative, since rare states count too."""
        return bool(np.allclose(self.with_x, self.without_x, rtol=1e-10, atol=0))


def contrast(
    net: Network, x: str, y: str, given: Sequence[str], evidence: Mapping[str, Finding] | None = None
) -> Contrast:
    """Search every state of `x` and `given`. If they are too many, hold the observed ones at their findings."""
    given = separate_sets(net, x, y, given)[2]
    held: dict[str, str] = {}
    if cell_count(net, [x, y, *given]) > MAX_COMBINATIONS:
        held = {name: state for name, state in (evidence or {}).items() if name in given and isinstance(state, str)}
    free = [name for name in given if name not in held]
    if cell_count(net, [x, y, *free]) > MAX_COMBINATIONS:
        raise TooLarge(
            f"X, Y and Z have more than {MAX_COMBINATIONS:,} combinations of states, too many to compare. "
            "Observe nodes of Z to hold them at one state."
        )
    [joint] = ask(lambda question: joints(net, [[*free, x, y]], question.findings), net, held, None)
    with np.errstate(invalid="ignore"):  # impossible states give NaN, which nanargmax passes over
        with_x = joint / joint.sum(axis=-1, keepdims=True)
        without_x = joint.sum(axis=-2, keepdims=True) / joint.sum(axis=(-2, -1), keepdims=True)
    gaps = np.abs(with_x - without_x)
    # Rounding noise counts as no gap, so that of equal candidates the first is shown.
    gaps = np.where(gaps <= 1e-10 * without_x, 0, gaps).max(axis=-1)
    # Where there is no gap at all, the states that were observed are the ones to show.
    seen = [(evidence or {}).get(name) for name in free]
    at = tuple(
        net[name].index(state) if isinstance(state, str) else slice(None)
        for name, state in zip(free, seen, strict=True)
    )
    gaps[at] += np.finfo(float).tiny
    *at_z, at_x = np.unravel_index(np.nanargmax(gaps), gaps.shape)
    states = held | {name: net[name].states[i] for name, i in zip(free, at_z, strict=True)}
    z = {name: states[name] for name in given}
    return Contrast(net[x].states[at_x], z, without_x[*at_z, 0], with_x[*at_z, at_x], tuple(held))
