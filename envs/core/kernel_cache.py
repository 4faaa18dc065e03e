"""Numba's disk cache, made to say when it compiles, and to outlive a full disk and a power cut."""

import sys
from collections.abc import Callable
from importlib import import_module
from pickle import UnpicklingError
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.runtime.nrt import rtsys


class KernelCache(FunctionCache):
    def __init__(self, function: Callable[..., Any], notice: str) -> None:
        super().__init__(function)
        self._notice = notice

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        """Numba adds a pickle of the closure, whose bytes vary between runs. The folder's name covers it."""
        return sig, codegen.magic_tuple()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """Numba first imports all that it can compile. Loading needs only the symbols of two parts."""
        rtsys.initialize(target_context)
        import_module("numba.cpython.hashing")
        loaded = None
        try:
            with self._guard_against_spurious_io_errors():
                loaded = self._load_overload(sig, target_context)
        except (EOFError, UnpicklingError):  # Numba does not wait for its files to reach the disk.
            say(f"compiling again, since a file in {self.cache_path} is cut off")
            self.flush()
            return None
        if loaded is None:
            say(self._notice)
        return loaded

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except OSError as error:
            say(f"compiled, but cannot keep it in {self.cache_path}: {error}")


def say(words: str) -> None:
    print(f"freebooter: {words}", file=sys.stderr)
