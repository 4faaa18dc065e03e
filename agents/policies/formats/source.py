"""A policy as one source file. Each template has the forward pass of `inference.py`, step for step."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ....envs.core import UserError
from ..inference import NEVER
from ..policy import Policy
from ..skill import IDLES_BELOW, MOST_IDLING
from .languages import Language, pascal, remark
from .lapses import Lapses

_WIDTH = 100  # Of a line of numbers.


def to_source(policy: Policy, language: Language, stem: str, lapses: Lapses) -> str:
    """The text of the policy's file in `language`. It is named after `stem`."""
    game, layout = policy.game, policy.game.layout
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters |= {
        "number": language.number,
        "string": language.string,
        "remark": remark,
        "pascal": pascal,
        "listed": _listed,
    }
    most = np.finfo(np.float32).max
    lows, highs = (np.clip(bound * layout.scales, -most, most) for bound in (layout.low, layout.high))
    fields = [
        f"{name}, {seen.low:.9g} to {seen.high:.9g}: {seen.meaning}" for name, seen in layout.fields.items()
    ]
    actions = [f"{name}: {meaning}" for name, meaning in game.actions.items()]
    scenes = language.members("scene", [network.scene for network in policy.networks])
    return templates.get_template(f"{language.name}.jinja").render(
        game=game.name,
        stem=stem,
        file=language.file_name(stem),
        fields=list(zip(language.members("field", layout.names), fields, strict=True)),
        field_names=layout.names,
        scales=layout.scales.tolist(),
        lows=lows.tolist(),
        highs=highs.tolist(),
        actions=list(zip(language.members("action", game.action_names), actions, strict=True)),
        action_names=game.action_names,
        fallbacks=game.stand_ins,
        resignations=[int(action in game.resignations) for action in range(len(actions))],
        networks=_networks(policy, scenes),
        widest=max(max(weights.shape) for network in policy.networks for weights, _ in network.layers),
        tanh=policy.card.activation == "tanh",
        samples=policy.card.samples,
        never=NEVER,
        sharpness=1 / lapses.temperature,
        levels=_levels(lapses),
        idles_below=IDLES_BELOW,
        most_idling=MOST_IDLING,
    )


def _levels(lapses: Lapses) -> dict[str, float]:
    """The skill of each difficulty. Those of other roles are named after their seats, as in `seat_1_easy`."""
    return {
        f"seat_{seat}_{name}" if seat else name: skill
        for seat, skills in lapses.skills.items()
        for name, skill in skills.items()
    }


def _networks(policy: Policy, scenes: list[str]) -> list[dict[str, Any]]:
    """What a template needs of each network. A layer is a row of biases, then a row for each input."""
    names, described = policy.game.layout.names, []
    for scene, network in zip(scenes, policy.networks, strict=True):
        layers = [np.vstack([biases, weights]) for weights, biases in network.layers]
        if not all(np.isfinite(layer).all() for layer in layers):
            raise UserError("This policy has weights that are not finite.")
        when = "Any decision" if network.when is None else f"While {names[network.when]} is not 0"
        described.append(
            {
                "scene": scene,
                "about": when,
                "sign": -1 if network.when is None else network.when,
                "fields": network.fields,
                "actions": network.actions,
                "widths": [len(network.fields), *(layer.shape[1] for layer in layers)],
                "layers": [layer.tolist() for layer in layers],
            }
        )
    return described


def _listed(items: Iterable[object], indent: str = "    ") -> str:
    """The items with commas, on as many indented lines as they need. No item is split."""
    lines = [""]
    for item in items:
        if lines[-1] and len(lines[-1]) + len(str(item)) > _WIDTH:
            lines.append("")
        lines[-1] += f"{item}, "
    return "\n".join(indent + line.rstrip() for line in lines)
