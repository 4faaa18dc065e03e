"""Scenes: the kinds of decision in a game. A policy may keep one small network for each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Scene:
    """A kind of decision, such as trading or fighting, with the fields and actions that matter to it.

    Attributes:
        name: One word.
        when: An observed field that is not 0 in this scene. A decision belongs to the first scene that fits.
        sees: How the names of its observed fields start.
        does: How the names of its actions start.
        seat: Whose scene it is, in a game with roles.
    """

    name: str
    when: str
    sees: tuple[str, ...]
    does: tuple[str, ...]
    seat: int = 0
