"""`freebooter export`: saves a policy for a game engine."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..options import Json, check_out
from ..terminal import output_result, say


def command(
    policy: Annotated[
        str, Argument(help="A policy file, a run folder, sb3:model.zip, or a game for its champion.")
    ],
    onnx: Annotated[bool, Option("--onnx", help="As ONNX, which is the one format so far.")] = True,
    game: Annotated[
        str | None, Option(metavar="GAME", help="The game that it plays, if that is your own.")
    ] = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="[default: POLICY.onnx]")] = None,
    as_json: Json = False,
) -> None:
    """Save a policy for a game engine, with masking inside the graph."""
    from ...agents.policies.export import default_export, export_onnx, input_names

    out = out or default_export(policy)
    check_out(out, (".onnx",))
    path = export_onnx(policy, out, game)
    inputs = input_names(path)
    note = f"Inputs: {', '.join(inputs)}, as float32 with a batch axis. Outputs: action and logits."
    if "random" in inputs:
        note += "\nThis policy samples: give random a fresh number from 0 to 1 at each decision."
    output_result({"file": str(path), "inputs": inputs}, as_json, None, lambda: say(f"Saved {path}\n{note}"))
