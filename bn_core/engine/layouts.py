"""The order of each tensor's axes in memory, chosen so that large contractions are matrix products with few copies."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from numpy.typing import NDArray

from bn_core.engine.factors import Scope, Volume

WAVE_TERMS = 512  # a contraction with more terms is a matrix product, with numpy calls of its own
TINY_MATRICES = 128  # BLAS does not pay on a stack of products with at most this many terms each


class Grouping(NamedTuple):
    """The variables of a contraction, as the axes of the product (batch, rows, summed) @ (batch, summed, columns)."""

    batch: Scope
    rows: Scope
    summed: Scope
    columns: Scope
    batch_innermost: bool

    def layout(self, outer: Scope, inner: Scope) -> Scope:
        """Return a layout that can be viewed as a stack of matrices with these two axes, either way round."""
        return outer + inner + self.batch if self.batch_innermost else self.batch + outer + inner


class Blocks(NamedTuple):
    """Where the tensors lie in a flat buffer: each contiguous from its start, with its variables in its layout."""

    starts: Sequence[int]
    layouts: Sequence[Scope]
    sizes: Sequence[int]

    def view(self, buffer: NDArray, tensor: int, scope: Scope) -> NDArray:
        """Return `tensor` with its axes in the order of `scope`, less the variables that have one state."""
        start, layout, sizes = self.starts[tensor], self.layouts[tensor], self.sizes
        shape = [sizes[v] for v in layout]
        cells = buffer[start : start + math.prod(shape)].reshape(shape)
        return cells.transpose([layout.index(v) for v in scope if sizes[v] > 1])

    def write(self, buffer: NDArray, tensor: int, scope: Scope, cells: NDArray) -> None:
        """Put `cells`, whose axes are `scope`, in the place of `tensor`."""
        if self.layouts[tensor] == scope:
            buffer[self.starts[tensor] : self.starts[tensor] + cells.size] = cells.ravel()
        else:
            self.view(buffer, tensor, scope)[...] = cells.squeeze()


def lay_out(
    leaves: Sequence[Scope], scopes: Sequence[frozenset[int]], large: dict[int, tuple[int, int]], volume: Volume
) -> tuple[list[Scope], dict[int, Grouping]]:
    """Return the layout of every tensor, and the grouping of each of the `large` steps, which come children first.

    From the root down, a large step lays out its operands so that it can use them as they are. Any other leaf keeps
    the order that it has in `leaves`.
    """
    layouts = [*leaves, *map(tuple, scopes[len(leaves) :])]
    groupings = {}
    for step, (x, y) in reversed(large.items()):
        left, right = scopes[x], scopes[y]
        # Within each group, following the order of the result leaves the least to rearrange.
        batch = tuple([v for v in layouts[step] if v in left and v in right])
        rows = tuple([v for v in layouts[step] if v not in right])
        columns = tuple([v for v in layouts[step] if v not in left])
        summed = tuple(left - scopes[step])
        tiny = volume(left | right) <= TINY_MATRICES * volume(batch)
        groupings[step] = grouping = Grouping(batch, rows, summed, columns, tiny)
        layouts[x], layouts[y] = grouping.layout(summed, rows), grouping.layout(summed, columns)
    return layouts, groupings
