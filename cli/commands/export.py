"""`freebooter export`: saves a policy for a game engine."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from ..options import Config, Json
from ..terminal import output_result, say


def command(
    policy: Annotated[
        str, Argument(help="A policy file, a run folder, sb3:model.zip, or a game for its champion.")
    ],
    to: Annotated[
        list[str] | None,
        Option(metavar="LANGUAGES", help="As source with no dependency: any of c,csharp,gdscript,js."),
    ] = None,
    onnx: Annotated[
        bool, Option("--onnx", help="As an ONNX graph, which is the default without --to.")
    ] = False,
    game: Annotated[
        str | None, Option(metavar="GAME", help="The game that it plays, if that is your own.")
    ] = None,
    out: Annotated[
        Path | None,
        Option(metavar="PATH", help="A file, or with --to a folder. [default: POLICY.onnx or POLICY-export]"),
    ] = None,
    name: Annotated[
        str | None,
        Option(help="What source files and their identifiers are named after. [default: the game]"),
    ] = None,
    config: Config = None,
    temperature: Annotated[
        float | None, Option(help="How loosely source plays in a lapse, from 1 to inf. [default: fitted]")
    ] = None,
    as_json: Json = False,
) -> None:
    """Save a policy for a game engine, as source code or as an ONNX graph."""
    from ...agents.policies.export import ONNX, export

    result = export(
        policy,
        [*(to or ()), *[ONNX] * (onnx or not to)],
        game=game,
        out=out,
        name=name,
        config=config,
        temperature=temperature,
    )
    lines = [f"Saved {path}" for path in (*result.files.values(), result.vectors) if path]
    if result.inputs:
        lines.append(
            f"Inputs: {', '.join(result.inputs)}, as float32 with a batch axis. Outputs: action and logits."
        )
    if result.vectors:
        lapses = f"sample at temperature {result.temperature:g}" if result.temperature else "are random play"
        lines.append(f"At lower skills, its lapses {lapses}.")
        lines.append(
            "The top of a source file shows how to call it, and its check function takes the vectors."
        )
    if result.samples:
        luck = " or ".join(["luck"] * bool(result.vectors) + ["random"] * bool(result.inputs))
        lines.append(f"This policy samples: give {luck} a fresh number from 0 to 1 at each decision.")
    output_result(result.as_dict(), as_json, None, lambda: say("\n".join(lines)))
