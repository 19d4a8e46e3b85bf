"""The one cache of stored runs, and of all that is worked out from them."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from harness.core.records import Run
from harness.store.run_table import RunTable

T = TypeVar("T")
MOST_LARGE = 72  # entries; a run on the page takes three


@dataclass
class RunCache:
    """What was read from a store in one state. Nothing in it is updated: a change needs a new one.

    Readers with different options, and threads, may share it.
    """

    runs: list[Run] = field(default_factory=list)
    tables: dict[int, RunTable] = field(default_factory=dict)  # by run
    version: str = "empty"  # tells the live page that the state has changed
    _small: dict[Hashable, Any] = field(default_factory=dict)
    _large: dict[Hashable, Any] = field(default_factory=dict)  # the latest used is last

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        """The value of `make`, called once. `key` must hold every option that it depends on."""
        if key not in self._small:
            self._small[key] = make()
        return cast(T, self._small[key])

    def get_large(self, key: Hashable, make: Callable[[], T]) -> T:
        """The same for a value with an object for each case. Only the latest used are kept."""
        value = self._large.pop(key, None)
        self._large[key] = value = make() if value is None else value
        for old in list(self._large)[:-MOST_LARGE]:
            self._large.pop(old, None)
        return cast(T, value)
