"""Large contractions, as products of stacks of matrices."""

from functools import partial
from typing import NamedTuple

import numpy as np

from bn_core.distributions import Array
from bn_core.engine.factors import Scope, Volume
from bn_core.engine.layouts import Blocks, Grouping
from bn_core.engine.semirings import Call, Semiring


class Product(NamedTuple):
    """`out = x @ y`, for a (batch, rows, summed, columns) `shape`. `out` lies with its columns outermost if `turned`.

    If its layout does not keep those groups together, it passes through a scratch block with the layout `staged`.
    """

    x: int
    y: int
    out: int
    shape: tuple[int, int, int, int]
    batch_innermost: bool
    turned: bool
    staged: Scope | None

    def calls(
        self,
        values: Array,
        slopes: Array,
        scratch: Array,
        semiring: Semiring,
        blocks: Blocks,
        wanted: tuple[bool, bool],
    ) -> tuple[list[Call], list[Call], list[Call], list[Call]]:
        """Return the calls forwards, those that make ready to go backwards, and those for each `wanted` operand."""
        (_, rows, summed, columns), starts = self.shape, blocks.starts
        x, y = (
            self._stack(values, starts[self.x], summed, rows).mT,
            self._stack(values, starts[self.y], summed, columns),
        )
        out = self._result(scratch, 0) if self.staged else self._result(values, starts[self.out])
        forwards, ready, by_x, by_y = [semiring.product(x, y, out)], list[Call](), list[Call](), list[Call]()
        if self.staged:
            block = blocks.view(values, self.out, self.staged)
            staged = scratch[: block.size].reshape(block.shape)
            forwards.append(partial(np.copyto, block, staged))
            if any(wanted):
                ready.append(partial(np.copyto, staged, blocks.view(slopes, self.out, self.staged)))
        elif any(wanted):
            out = self._result(slopes, starts[self.out])
        if wanted[0]:
            by_x.append(semiring.product(out, y.mT, self._stack(slopes, starts[self.x], summed, rows).mT))
        if wanted[1]:
            by_y.append(semiring.product(out.mT, x, self._stack(slopes, starts[self.y], summed, columns).mT))
        return forwards, ready, by_x, by_y

    def _result(self, buffer: Array, start: int) -> Array:
        _, rows, _, columns = self.shape
        return (
            self._stack(buffer, start, columns, rows).mT if self.turned else self._stack(buffer, start, rows, columns)
        )

    def _stack(self, buffer: Array, start: int, outer: int, inner: int) -> Array:
        batch = self.shape[0]
        cells = buffer[start : start + batch * outer * inner]
        if self.batch_innermost:
            return cells.reshape(outer, inner, batch).transpose(2, 0, 1)
        return cells.reshape(batch, outer, inner)


def as_product(x: int, y: int, out: int, layout: Scope, grouping: Grouping, volume: Volume) -> Product:
    """Return the contraction of operands that were laid out for `grouping`, into a result with any `layout`."""
    batch, rows, summed, columns, batch_innermost = grouping
    straight, turned = grouping.layout(rows, columns), grouping.layout(columns, rows)
    # A copy is quickest when the innermost axis stays where it is.
    used = turned if layout == turned or straight[-1:] != layout[-1:] == turned[-1:] else straight
    shape = volume(batch), volume(rows), volume(summed), volume(columns)
    return Product(x, y, out, shape, batch_innermost, used != straight, None if used == layout else used)
