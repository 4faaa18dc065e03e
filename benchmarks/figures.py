"""What the benchmarks share: the seeds that they report on, and Markdown tables."""

from collections.abc import Iterable, Sequence

from freebooter.envs.core.chance import FAMILY

UNSEEN = 2000 * FAMILY  # A family of seeds, and so a pool of worlds, that training and tuning never met.


def table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = (heads, ["---"] * len(heads), *rows)
    return "".join("| " + " | ".join(map(str, line)) + " |\n" for line in lines)


def print_table(heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(table(heads, rows), flush=True)


def rounded(rate: float) -> str:
    return f"{float(f'{rate:.3g}'):,.0f}"
