"""Scenes: the kinds of decision in a game. A policy may keep one small network for each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Scene:
    """`sees` and `does` are how the names of its observed fields and of its actions start."""

    name: str
    when: str  # An observed field that is not 0 in this scene. The first scene that fits is the one.
    sees: tuple[str, ...]
    does: tuple[str, ...]
    seat: int = 0  # Whose scene it is, in a game with roles.
