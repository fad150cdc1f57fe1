"""A store that is bounded in bytes and in entries, and safe to share between threads."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, Protocol, TypeVar

# Enough for a class, with a few questions each. Small values would take thousands of edits to fill a budget.
MAX_ENTRIES = 256


class Weighed(Protocol):
    @property
    def nbytes(self) -> int: ...


Value = TypeVar("Value", bound=Weighed)


class Cache(Generic[Value]):
    """Keeps the values that were used last, as long as they fit in `budget` bytes. One alone may take `largest`."""

    def __init__(self, budget: int, largest: int = 0) -> None:
        self.budget, self.largest = budget, largest
        self.nbytes = 0
        self._values: OrderedDict[Hashable, Value] = OrderedDict()
        self._lock = threading.Lock()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._values

    def get(self, key: Hashable, make: Callable[..., Value], *arguments: object) -> Value:
        """Return the value at `key`, or else `make(*arguments)`, during which other threads carry on."""
        with self._lock:
            if (value := self._values.get(key)) is not None:
                self._values.move_to_end(key)
                return value
        self.put(key, value := make(*arguments))
        return value

    def take(self, key: Hashable) -> Value | None:
        """Remove the value at `key` and return it, for the caller's sole use."""
        with self._lock:
            if (value := self._values.pop(key, None)) is not None:
                self.nbytes -= value.nbytes
            return value

    def put(self, key: Hashable, value: Value) -> None:
        """Keep `value`, unless it is too large or another thread has filled its place."""
        with self._lock:
            if value.nbytes <= max(self.budget, self.largest) and key not in self._values:
                self._values[key] = value
                self.nbytes += value.nbytes
                while len(self._values) > (1 if self.nbytes > self.budget else MAX_ENTRIES):
                    self.nbytes -= self._values.popitem(last=False)[1].nbytes
