"""The limits on the memory and the time of exact answers."""

import contextlib
import threading
from collections.abc import Iterator

from bn_core.errors import TooLarge

MAX_BYTES = 2 * 10**9  # for one answer, and for all the heavy ones that are under way at once
LIGHT_BYTES = 8 * 10**6  # a job this small never waits
MAX_COMPARISONS = 10**10  # maxima have no BLAS, so they can take minutes in little memory

_held: dict[int, int] = {}  # by thread, in the order of their turns
_released = threading.Condition()
_AT_ONCE = contextlib.nullcontext()


def too_large() -> TooLarge:
    return TooLarge(
        f"An exact answer would need more than {MAX_BYTES / 10**9:g} GB of memory. "
        "The nodes are too densely connected: try fewer arcs, or fewer states."
    )


def reserved(nbytes: int) -> contextlib.AbstractContextManager[None]:
    """Hold memory for a job, waiting while other threads hold too much. Refuse a job that is past the limit alone."""
    if nbytes > MAX_BYTES:
        raise too_large()
    return _AT_ONCE if nbytes <= LIGHT_BYTES else _turn(nbytes)


@contextlib.contextmanager
def _turn(nbytes: int) -> Iterator[None]:
    thread = threading.get_ident()
    with _released:
        # Nested jobs could each wait for what the other holds, so the thread that has held memory longest never waits.
        _released.wait_for(lambda: next(iter(_held), thread) == thread or sum(_held.values()) + nbytes <= MAX_BYTES)
        before = _held.get(thread, 0)
        _held[thread] = before + nbytes
    try:
        yield
    finally:
        with _released:
            _held[thread] = before
            if not before:
                del _held[thread]
            _released.notify_all()
