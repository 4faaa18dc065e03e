"""What an env's info holds, as columns that have a value for each slot."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..game import Game


def last_info(game: Game, slots: Any) -> dict[str, np.ndarray]:
    """What the last info adds, for an array of slots whose seats have ended.

    Earlier infos have `is_success` too, as false, since a wrapper may cut an episode short at any step.
    """
    summary, ending = slots["summary"], game.ending_names[slots["ending"]]
    columns = {"score": slots["score"], "is_success": slots["success"], "ending": ending}
    return columns | {name: summary[name] for name in summary.dtype.names}


def last_row(game: Game, slots: Any, index: int) -> dict[str, Any]:
    """One slot's `last_info` as plain values, in a fraction of the time."""
    summary, ending = slots["summary"], game.ending_names[slots["ending"].item(index)]
    row = {"score": slots["score"].item(index), "is_success": slots["success"].item(index), "ending": ending}
    return row | dict(zip(summary.dtype.names, summary.item(index), strict=True))


def standing_info(game: Game, slots: Any) -> dict[str, np.ndarray]:
    """What `last_info` tells, at any moment and in new arrays. A seat's summary is 0 until it has ended.

    All of it is numbers, as TorchRL needs, so `ending_number` stands for `ending`.
    """
    columns = {key: values.copy() for key, values in last_info(game, slots).items() if key != "ending"}
    for name in slots["summary"].dtype.names:
        columns[name][slots["ending"] == 0] = 0
    return columns | {"ending_number": slots["ending"].astype(np.int64)}


def reward_split(slots: Any) -> dict[str, np.ndarray]:
    """The two parts of the last step's reward."""
    shaping = slots["potential"] - slots["potential_before"]
    return {"score": slots["score"] - slots["score_before"], "shaping": shaping}


def info_rows(columns: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Columns of info, which may be nested, as one dict of plain Python values for each row."""
    lists = (info_rows(column) if type(column) is dict else column.tolist() for column in columns.values())
    return [dict(zip(columns, row, strict=True)) for row in zip(*lists, strict=True)]


def spread(present: np.ndarray, columns: Mapping[str, Any]) -> dict[str, Any]:
    """Columns in the form of a Gymnasium vector env: blank where not `present`, each with a `_key` mask."""
    infos, everywhere = {}, present.all()
    for key, values in columns.items():
        here = present.reshape(present.shape + (1,) * (np.ndim(values) - present.ndim))
        if type(values) is dict:
            infos[key] = spread(present, values)
        elif everywhere:
            infos[key] = values.copy()
        else:
            infos[key] = np.where(here, values, None if values.dtype.hasobject else values.dtype.type(0))
        infos[f"_{key}"] = present.copy()
    return infos


def take_out(infos: Mapping[str, Any], rows: np.ndarray) -> dict[str, Any]:
    """Move the envs at `rows` out of a vector env's infos, into new ones that are blank for all the rest."""
    taken = {}
    for key, values in infos.items():
        if isinstance(values, dict):
            taken[key] = take_out(values, rows)
        else:
            objects = values.dtype.hasobject  # An empty array of them holds None.
            taken[key] = (np.empty if objects else np.zeros)(values.shape, values.dtype)
            taken[key][rows], values[rows] = values[rows], None if objects else 0
    return taken
