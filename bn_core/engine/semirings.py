"""The arithmetic in which a program runs: on probabilities, or on their logarithms."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from bn_core.distributions import Array

Call = Callable[[], object]

FOLDED_TERMS = 2**15  # this many still fit in the processor's cache


@dataclass(frozen=True, eq=False)
class Semiring:
    """How numbers are stored, multiplied and added.

    `product(x, y, out)` returns a call that multiplies two stacks of matrices. The call allocates at most
    `temporaries` arrays as large as the largest of the three.
    """

    encode: Callable[[Array], Array]
    zero: float
    times: np.ufunc
    divide: np.ufunc
    plus: np.ufunc
    product: Callable[[Array, Array, Array], Call]
    temporaries: int


def _product(x: Array, y: Array, out: Array) -> Call:
    if x.shape[2] == 1:
        return partial(np.multiply, x, y, out)
    if len(x) > 1 and x.strides[0] == x.itemsize:  # the stack is the innermost axis, which BLAS cannot use
        return partial(np.einsum, "bij,bjk->bik", x, y, out=out)
    return partial(np.matmul, x, y, out)


def _log_product(x: Array, y: Array, out: Array) -> None:
    (x_top, x_span), (y_top, y_span) = _range(x, axis=2), _range(y, axis=1)
    if x_span + y_span < 700:  # once shifted, no term can underflow
        _product(_shifted_exp(x, x_top), _shifted_exp(y, y_top), out)()
        np.log(out, out=out)
        out += x_top
        out += y_top
    else:
        _folded_product(np.add, np.logaddexp, x, y, out)


def _folded_product(times: np.ufunc, plus: np.ufunc, x: Array, y: Array, out: Array) -> None:
    """Multiply stacks of matrices in any arithmetic, as many terms at a time as the temporaries have room for."""
    if out.size > FOLDED_TERMS:  # halve its outermost axis, so that the sums so far stay in the processor's cache
        axis = max(range(3), key=lambda axis: out.strides[axis] * (out.shape[axis] > 1))
        for half in slice(out.shape[axis] // 2), slice(out.shape[axis] // 2, None):
            batch, rows, columns = [half if other == axis else slice(None) for other in range(3)]
            _folded_product(times, plus, x[batch, rows], y[batch, :, columns], out[batch, rows, columns])
        return
    width = max(1, max(x.size, y.size, FOLDED_TERMS) // out.size)
    x, y = x.transpose(2, 0, 1)[..., None], y.transpose(1, 0, 2)[:, :, None]
    plus.reduce(times(x[:width], y[:width]), out=out)
    for start in range(width, len(x), width):
        terms = times(x[start : start + width], y[start : start + width])
        plus(out, terms[0] if width == 1 else plus.reduce(terms), out=out)


def _range(logs: Array, axis: int) -> tuple[Array, float]:
    """Return the maxima along `axis`, and the farthest that any finite entry lies below its maximum."""
    top = logs.max(axis, keepdims=True)
    top[top == -np.inf] = 0
    return top, -(logs - top).min(where=logs > -np.inf, initial=0)


def _shifted_exp(logs: Array, top: Array) -> Array:
    shifted = logs - top
    return np.exp(shifted, out=shifted)


def maximising(semiring: Semiring) -> Semiring:
    """Return the arithmetic that stores numbers in the same way, but takes maxima in place of sums."""

    def product(x: Array, y: Array, out: Array) -> Call:
        if x.shape[2] == 1:
            return partial(semiring.times, x, y, out)
        return partial(_folded_product, semiring.times, np.maximum, x, y, out)

    return replace(semiring, plus=np.maximum, product=product, temporaries=max(semiring.temporaries, 3))


LINEAR = Semiring(np.asarray, 0.0, np.multiply, np.divide, np.add, _product, temporaries=0)
LOG = Semiring(
    np.log,
    -np.inf,
    np.add,
    np.subtract,
    np.logaddexp,
    lambda x, y, out: partial(_log_product, x, y, out),
    temporaries=4,
)
