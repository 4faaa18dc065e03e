"""Numba's disk cache, made to outlive a full disk and a power cut."""

import sys
from pickle import UnpicklingError
from typing import Any

from numba.core.caching import FunctionCache


class KernelCache(FunctionCache):
    def load_overload(self, sig: Any, target_context: Any) -> Any:
        try:
            return super().load_overload(sig, target_context)
        except (EOFError, UnpicklingError):  # Numba does not wait for its files to reach the disk.
            print(
                f"freebooter: compiling again, since a file in {self.cache_path} is cut off", file=sys.stderr
            )
            self.flush()
            return None

    def save_overload(self, sig: Any, data: Any) -> None:
        try:
            super().save_overload(sig, data)
        except OSError as error:
            print(f"freebooter: compiled, but cannot keep it in {self.cache_path}: {error}", file=sys.stderr)
