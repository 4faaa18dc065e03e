"""Writes settings as commented TOML."""

import textwrap
from itertools import groupby

import tomli_w

from .settings import Settings
from .settings_files import allowed, leaves


def toml_value(value: object) -> str:
    """A setting's value as it is written in TOML."""
    if isinstance(value, tuple):
        return f"[{', '.join(map(toml_value, value))}]"
    return tomli_w.dumps({"v": value}, multiline_strings=True).removeprefix("v = ").strip()


def commented_toml(settings: Settings) -> str:
    """Every setting with its description and range, ready to edit and read back."""
    lines = []
    by_table = sorted(leaves(settings), key=lambda leaf: "." in leaf[0])
    order = list(dict.fromkeys(key.rpartition(".")[0] for key, _, _ in by_table))
    by_table.sort(key=lambda leaf: order.index(leaf[0].rpartition(".")[0]))
    for table, members in groupby(by_table, lambda leaf: leaf[0].rpartition(".")[0]):
        if table:
            lines += [f"[{table}]"]
        for key, field, value in members:
            comment = f"{field.description} ({allowed(field)})".removesuffix(" ()")
            lines += textwrap.wrap(comment, 100, initial_indent="# ", subsequent_indent="# ")
            lines += [f"{key.rpartition('.')[2]} = {toml_value(value)}", ""]
    return "\n".join(lines)
