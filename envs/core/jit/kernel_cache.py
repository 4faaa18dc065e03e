"""The disk cache of compiled kernels. It says when it compiles, prunes itself, and outlives a full disk."""

import os
import re
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import platformdirs
from numba.core.caching import CompileResultCacheImpl, FunctionCache, _CacheLocator
from numba.core.runtime.nrt import rtsys

from .fingerprints import Fingerprint
from .notices import announce, say

KEPT_DAYS = 30
KEPT_BYTES = 512 << 20
RULES = "rules"  # The folder, in the cache, of `rule_cache`.
_ENTRY = re.compile(r".+-[0-9a-f]{16}")
_RULE = re.compile(r"[0-9a-f]{32}\.rule")


def cache_folder() -> Path:
    """Where compiled kernels are kept, one folder each: `FREEBOOTER_CACHE`, or the user's cache."""
    return Path(os.environ.get("FREEBOOTER_CACHE") or platformdirs.user_cache_dir("freebooter")).expanduser()


class _Locator(_CacheLocator):
    """Tells Numba a kernel's folder. Its name covers all the code, so the source's date is ignored."""

    def __init__(self, function: Any, file: str) -> None:
        self._folder, self._py_file = vars(function)["cache_entry"], file

    def get_cache_path(self) -> str:  # pyright: ignore[reportIncompatibleMethodOverride]
        return str(self._folder)

    def get_source_stamp(self) -> None:
        return None

    def get_disambiguator(self) -> str:  # pyright: ignore[reportIncompatibleMethodOverride]
        return "0"

    @classmethod
    def from_function(cls, py_func: Any, py_file: str) -> Any:
        with suppress(OSError):
            locator = cls(py_func, py_file)
            locator.ensure_cache_path()
            return locator


class _Files(CompileResultCacheImpl):
    _locator_classes = [_Locator]  # noqa: RUF012


class KernelCache(FunctionCache):
    """One kernel's entry in the disk cache.

    Args:
        function: The kernel's Python function.
        name: The first part of the entry's name.
        reached: The kernel's fingerprint, whose digest is the rest.

    Raises:
        RuntimeError: If the cache cannot be written.
    """

    _impl_class = _Files

    def __init__(self, function: Callable[..., Any], name: str, reached: Fingerprint) -> None:
        self._kernel, self._reached = name, reached
        self._entry = vars(function)["cache_entry"] = cache_folder() / f"{name}-{reached.digest}"
        super().__init__(function)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        """What tells a kernel's compiled forms apart: the arguments' types and the processor.

        Numba adds a pickle of the closure, whose bytes vary between runs. The folder's name covers it.
        """
        return sig, codegen.magic_tuple()

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        """The kernel as compiled for the types in `sig`, or None if it has to be compiled.

        Numba's own first imports all that it can compile. Loading needs only the symbols of two parts.
        """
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
            announce(self._kernel, self._entry.parent)
        with suppress(OSError):
            os.utime(self._entry)  # For `prune`.
        return loaded

    def save_overload(self, sig: Any, data: Any) -> None:
        """Store a newly compiled kernel and prune the cache. A failure is told, and play goes on."""
        if not self._reached.holds():  # It was edited before it compiled, so the entry's name is not its own.
            return
        try:
            prune(self._entry.parent)
            super().save_overload(sig, data)
        except OSError as error:
            say(f"compiled, but cannot keep it in {self.cache_path}: {error}")


def prune(folder: Path) -> None:
    """Delete the entries that went unused for `KEPT_DAYS`, and the least recently used past `KEPT_BYTES`."""
    entries = []
    for entry in folder.iterdir():
        with suppress(OSError):  # Another process may be pruning too.
            if _ENTRY.fullmatch(entry.name) and entry.is_dir():
                files = [path for path in entry.rglob("*") if path.is_file()]
                if all({".nbi", ".nbc"} & set(path.suffixes) for path in files):  # Else it is not ours.
                    entries.append(
                        (entry.stat().st_mtime, sum(path.stat().st_size for path in files), str(entry))
                    )
    with suppress(OSError), os.scandir(folder / RULES) as rules:
        for file in rules:
            if _RULE.fullmatch(file.name):
                entries.append((file.stat().st_mtime, file.stat().st_size, file.path))
    total = 0
    for used, size, entry in sorted(entries, reverse=True):
        total += size
        if total > KEPT_BYTES or time.time() - used > KEPT_DAYS * 86_400:
            with suppress(OSError):
                (shutil.rmtree if os.path.isdir(entry) else os.remove)(entry)
