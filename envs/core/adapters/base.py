"""What every adapter shares: the attributes and reset options that choose the rules and levels."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..engine.batch import stream_seeds
from ..engine.levels import Levels, check_levels
from ..errors import UserError, true_or_false
from ..game import Game
from .learner import ConfigsLike, Learner
from .options import checked, fixed


class EnvBase:
    """A mixin for an env over a `Learner`.

    Attributes:
        game: The game that is played.
        action_names: The name of each action, by its number.
        observation_names: The name of each element of the flat observation.
    """

    game: Game = fixed()
    observation: str = fixed()
    mask_in_observation: bool = fixed()
    grid_size: tuple[int, ...] | None = fixed()
    constant_info: bool = fixed()
    strict: bool = checked(true_or_false)
    reward_parts: bool = checked(true_or_false)

    def _adopt(self, learner: Learner, constant_info: bool) -> None:
        game, shown = learner.game, learner.presentation
        self.learner, self.game, self._begun = learner, game, False
        self.constant_info = true_or_false("constant_info", constant_info)
        self.action_names, self.observation_names = game.action_names, game.layout.names
        self.observation, self.mask_in_observation = "raw" if shown.raw else "flat", shown.with_mask
        self.grid_size = shown.grid_shape and shown.grid_shape[1:]

    def _refresh(self) -> None:
        """For a subclass that keeps shortcuts: the learner's batch or levels may have changed."""

    @property
    def config(self) -> Any:
        """The rules in play. Where a vector env's envs differ, it is a tuple with the config of each."""
        rules = self.learner.batch.rules
        if len(rules.configs) == 1 or (rules.now == rules.now[0]).all():
            return rules.configs[rules.now[0]]
        return tuple(rules.configs[place] for place in rules.now)

    @config.setter
    def config(self, _: Any) -> None:
        raise UserError(
            "An env's config cannot be assigned, since an episode keeps its rules. Assign next_config, "
            'or reset with options={"config": ...}.'
        )

    @property
    def next_config(self) -> Any:
        """The rules of the episodes to come. Assign a config, or a list with one for each env."""
        rules = self.learner.batch.rules
        if rules.coming is None:
            return self.config
        each = tuple(rules.configs[place] for place in rules.coming)
        return each[0] if (rules.coming == rules.coming[0]).all() else each

    @next_config.setter
    def next_config(self, config: ConfigsLike) -> None:
        self.learner.change_rules(config, resetting=False)

    @property
    def levels(self) -> Levels | None:
        """The seeds that episodes to come draw their map from, or `None` for all. It may be assigned."""
        return self.learner.batch.levels

    @levels.setter
    def levels(self, levels: Any) -> None:
        self.learner.refuse_in_a_fork("levels")
        self.learner.batch.levels = levels
        self._refresh()

    def _take_options(
        self, options: Mapping[str, Any], rows: np.ndarray | None = None
    ) -> dict[str, int] | None:
        """Apply a reset's `config` and `levels` to the envs at `rows`, and return its checked `streams`."""
        streams, levels = stream_seeds(options), check_levels(options.get("levels"))
        if streams is not None:
            self.learner.refuse_in_a_fork("streams")
        if "levels" in options and rows is not None and len(rows) < self.learner.count:
            raise UserError("All the envs share one level set, so new levels cannot go with a reset_mask.")
        if "config" in options:
            self.learner.change_rules(options["config"], rows)
            self._refresh()
        if "levels" in options:
            self.levels = levels
        return streams
