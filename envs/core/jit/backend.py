"""Picks how rules are compiled. `FREEBOOTER_STOCK_NUMBA=1` asks for `stock`; the default is `tuned`.

The two modules have the same functions. Only the chosen one is imported, so `stock` still works when a
release of Numba has moved what `tuned` needs.
"""

import os
from typing import Any

import numba

from ..errors import UserError

NUMBA_CONFIG: Any = numba.config  # pyright: ignore[reportPrivateImportUsage]
_switch = os.environ.get("FREEBOOTER_STOCK_NUMBA", "").strip()
if _switch not in ("", "0", "1"):
    raise UserError(f"FREEBOOTER_STOCK_NUMBA must be 1 or 0, not {_switch!r}.")
STOCK = _switch == "1" or bool(NUMBA_CONFIG.DISABLE_JIT)

if STOCK:
    from . import stock as backend
else:
    from . import tuned as backend

__all__ = ["NUMBA_CONFIG", "STOCK", "backend"]
