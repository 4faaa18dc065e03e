"""Keeps each rule's IR on disk, so that after an edit only that rule and its callers are compiled.

A rule's key is a hash of all that it reaches, of its arguments' types and of the compiler. The key also names
its symbol, so IR from different processes can be linked together: the same name is always the same code.
"""

import hashlib
import os
import pickle
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from numba import types

from .kernel_cache import RULES, cache_folder

_PLAIN = (types.Number, types.Boolean, types.NoneType, types.Record, types.StringLiteral)
_CHECKSUM_BYTES = 32

_known: dict[Path, "RuleCode"] = {}


@dataclass(eq=False)
class RuleCode:
    """One rule, compiled for one set of argument types.

    Attributes:
        bitcode: Its own IR.
        callees: The rules that it calls.
        others: The libraries of Numba's that it calls, unless they are in `bitcode`.
        result: The type that it returns.
        key: What it is stored under, or None if it is not.
    """

    bitcode: bytes
    callees: list["RuleCode"]
    others: list[Any] = field(default_factory=list)
    result: Any = None
    key: str | None = None


def describe(kind: Any) -> str | None:
    """Text that tells a type from all others in any process, or None if it is not of a sort that has one."""
    if isinstance(kind, types.BaseTuple):
        members = [describe(member) for member in getattr(kind, "types", [None])]
        named = getattr(kind, "instance_class", tuple)
        title = (type(kind).__name__, named.__module__, named.__qualname__, getattr(named, "_fields", ()))
        return None if None in members else f"{title}{members}"
    if isinstance(kind, types.Omitted):
        return f"omitted {kind.value!r}" if type(kind.value) in (bool, int, float, type(None)) else None
    if isinstance(kind, types.Array):
        return kind.name if type(kind) in (types.Array, types.NestedArray) and describe(kind.dtype) else None
    if isinstance(kind, types.TypeRef):
        return kind.name if describe(kind.instance_type) else None
    return kind.name if isinstance(kind, _PLAIN) else None


def load(key: str) -> RuleCode | None:
    """The rule that is stored under a key, or None unless it and all that it calls are there and whole."""
    path = _path(key)
    if path not in _known:
        try:
            stored = path.read_bytes()
            checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if checksum != _checksum(key, content):
                return None
            bitcode, keys, result, described = pickle.loads(content)
        except (OSError, ImportError, AttributeError):  # The class that it returns may have moved.
            return None
        callees = [callee for callee in map(load, keys) if callee]
        if len(callees) < len(keys) or describe(result) != described:
            return None
        with suppress(OSError):
            os.utime(path)  # For `prune`.
        _known[path] = RuleCode(bitcode, callees, [], result, key)
    return _known[path]


def store(key: str, code: RuleCode) -> None:
    """Keep a rule, if it needs nothing but rules that are kept. If it cannot be, it is compiled next time."""
    keys, described = [callee.key for callee in code.callees], describe(code.result)
    if code.others or None in keys or described is None:
        return
    path = _path(key)
    with suppress(OSError, pickle.PicklingError, AttributeError):  # A class in a function has no pickle.
        content = pickle.dumps((code.bitcode, keys, code.result, described))
        code.key, _known[path] = key, code
        path.parent.mkdir(parents=True, exist_ok=True)
        # Whoever writes this file writes the same rule, and the checksum tells a reader if it is not whole.
        path.write_bytes(_checksum(key, content) + content)


def forget_loaded() -> None:
    """Read each rule from disk again, since the class that it returns may have been defined anew."""
    _known.clear()


def _path(key: str) -> Path:
    return cache_folder() / RULES / f"{key}.rule"


def _checksum(key: str, content: bytes) -> bytes:
    return hashlib.sha256(key.encode() + content).digest()
