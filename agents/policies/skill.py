"""Difficulty: a strong agent that has lapses, in which it makes a beginner's mistakes."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np

from ...envs.core import Context, Game, GameConfig, Stream, UserError, mix, scratch, start, uniform
from ...envs.core.adapters.learner import Learner
from ...envs.core.assets import read_table
from ...envs.core.engine.driver import STEP, layouts, stand_in
from ...envs.core.errors import echo, unknown
from ...envs.core.jit.calls import call_at
from ...envs.core.jit.compiling import kernel, kernel_factory
from ...envs.core.jit.vectors import aligned, whole_lines
from ..bot import Bot
from ..compiled import CompiledAgent, Keys
from .policy import Policy

DIFFICULTIES = {
    "easy": 0.3,
    "normal": 0.6,
    "hard": 0.85,
}  # Their skills in a game that has not calibrated them.
IDLES_BELOW, MOST_IDLING = 0.2, 0.35
_TABLES, _STEPS = 16, 300  # Of the house's play, in which the clock is looked for.
_LAPSES = 7  # Salts the keys, which are also the beginner's own chance.
# A weakened agent's words start with these, and the strong one's follow at `_HEAD`.
_STRONG, _BEGINNER, _SKILL, _IDLING, _HEAD = 0, 1, 2, 3, 8


def difficulties(game: Game, seat: int = 0) -> dict[str, float]:
    """The skills of `easy`, `normal` and `hard` in a seat of the game's version.

    What a version or a seat leaves out of `Assets.difficulties` is as in the version before, or in seat 0.
    """
    seats = [f"seat_{number}" for number in range(1, game.most_seats)]
    versions = [f"v{number}" for number in game.versions[1:]]
    first = _checked(read_table(game.assets.difficulties), [*versions, *seats], seats)
    tables = [first, *(first.get(version, {}) for version in versions[: game.version])]
    skills = dict(DIFFICULTIES)
    for table in [*tables, *(table.get(f"seat_{seat}", {}) for table in tables)]:
        skills |= {name: table[name] for name in DIFFICULTIES if name in table}
    return skills


def _checked(table: Any, inner: list[str], seats: list[str]) -> dict[str, Any]:
    """A table of skills with its keys in lower case. It may hold the tables that `inner` names."""
    if not isinstance(table, Mapping):
        raise UserError(f"Assets.difficulties has {echo(table)} where it takes a table of skills.")
    checked = {}
    for written, value in table.items():
        key = str(written).strip().lower()
        if key in inner:
            checked[key] = _checked(value, [] if key in seats else seats, seats)
        elif key not in DIFFICULTIES:
            raise unknown("key in Assets.difficulties:", key, [*DIFFICULTIES, *inner])
        elif not _is_share(value):
            raise UserError(f"In Assets.difficulties, {key} is a skill from 0 to 1, not {echo(value)}.")
        else:
            checked[key] = float(value)
    return checked


def idle_share(skill: Any) -> Any:
    """The share of ticks that go by at a skill, or at each of many. It is negative above `IDLES_BELOW`."""
    return MOST_IDLING * (1 - skill / IDLES_BELOW)


def _is_share(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and 0 <= float(value) <= 1


def check_skill(skill: Any, game: Game, seat: int = 0) -> float:
    """A skill as a number from 0 to 1, from that or from a difficulty's name. Anything else is refused."""
    if isinstance(skill, str) and skill.strip().lower() in DIFFICULTIES:
        return difficulties(game, seat)[skill.strip().lower()]
    if not _is_share(skill):
        raise UserError(f"Skill is a number from 0 to 1, or one of {', '.join(DIFFICULTIES)}, not {skill!r}.")
    return float(skill)


@lru_cache(maxsize=16)
def _clock_of(game: Game, config: GameConfig) -> tuple[int | None, float]:
    """The observed field that changes just when the clock moves, if any, and the decisions in a tick."""
    learner, house = Learner(game, config, _TABLES, 0, None), Bot(game, game.house, config)
    observations, masks = learner.reset(np.arange(_TABLES), np.arange(_TABLES))
    clocks, decisions, ticks = learner.batch.states["episode"]["clock"], 0, 0
    follows = np.ones(observations.shape[1], bool)
    for _ in range(_STEPS):
        before, then = observations, clocks.copy()
        learner.batch.tasks[:], learner.batch.actions[:, 0] = STEP, house.choose(before, masks, None)
        observations, masks = learner.advance()
        going_on = learner.slots["ending"] == 0
        ticked = (clocks != then)[going_on]
        follows &= ((observations != before)[going_on] == ticked[:, None]).all(axis=0)
        decisions, ticks = decisions + len(ticked), ticks + int(ticked.sum())
    return int(follows.argmax()) if ticks and follows.any() else None, max(decisions / max(ticks, 1), 1)


@kernel_factory
def _weakened_kernel(game: Game) -> Callable[..., None]:
    width, count, stand_ins = len(game.layout.names), len(game.actions), game.stand_ins

    def choose(
        observations: Any,
        masks: Any,
        keys: Any,
        tick_keys: Any,
        salt: int,
        lenient: int,
        setups: Any,
        data: Any,
        room: Any,
        chosen: Any,
    ) -> None:
        dice, shares = scratch(Stream), data.view(np.float64)
        for row in range(len(chosen)):
            # One number decides both kinds of lapse, so more skill only ever takes mistakes away.
            start(dice, mix(tick_keys[row], _LAPSES))
            luck, mask = uniform(dice), masks[row * count : (row + 1) * count]
            if luck >= max(shares[_SKILL], 1 - shares[_IDLING]):
                chosen[row] = stand_in(mask, stand_ins)
                continue
            seen, one, own = (
                observations[row * width : (row + 1) * width],
                slice(row, row + 1),
                min(row, len(setups) - 1),
            )
            agent, setup = data[_STRONG if luck < shares[_SKILL] else _BEGINNER], setups[own : own + 1]
            call_at(
                agent,
                (
                    seen,
                    mask,
                    keys[one],
                    tick_keys[one],
                    salt,
                    lenient,
                    setup,
                    data[_HEAD:],
                    room,
                    chosen[one],
                ),
            )

    return kernel(choose, f"{game.name}-weakened", *layouts(game))


class Weakened(CompiledAgent):
    """Plays a share `skill` of the clock's ticks as `strong` would, and the others as `beginner` would.

    A lapse lasts a whole round, day or turn, so each stretch of play follows one plan. At the lowest skills
    it also lets some ticks go by, with the game's fallback: it carries on, leaves or passes.
    """

    def __init__(self, game: Game, strong: Policy, beginner: Bot, skill: float, seed: int) -> None:
        super().__init__(f"A {game.name} agent", game)
        self.strong, self.beginner, self.skill = strong, beginner, skill
        self.room, self._salt = max(strong.room, beginner.room), mix(seed, _LAPSES)
        self._calls, self._linked_to = 0, ()
        self._clocks, self._held = np.zeros(0), np.zeros(0, np.int64)  # By row, where there is no context.

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"data": None, "_linked_to": ()}  # Addresses hold for one process.

    def shares(self) -> tuple[float, float, float]:
        """The shares of ticks that the strong agent plays, that the beginner plays, and that go by."""
        idling = max(idle_share(self.skill), 0.0)
        return self.skill, 1 - self.skill - idling, idling

    def kernel(self) -> Callable[..., None]:
        """The kernel that hands each row to the strong agent or the beginner, whose addresses it notes."""
        if (kernels := (self.strong.kernel(), self.beginner.kernel())) != self._linked_to:
            head = whole_lines([self.strong.address(), self.beginner.address()])
            head.view(np.float64)[[_SKILL, _IDLING]] = self.shares()[::2]
            self.data, self._linked_to = aligned(np.concatenate([head, self.strong.data])), kernels
        return _weakened_kernel(self.game)

    def keys(self, observations: np.ndarray, masks: np.ndarray, context: Context | None) -> Keys:
        """The beginner's keys, and one for each row's tick. Without a context, that is read from the row."""
        keys, _, *rest = self.beginner.keys(observations, masks, context)
        return keys, self._tick_keys(observations, keys) if context is None else context.tick_keys, *rest  # pyright: ignore[reportReturnType]

    def _tick_keys(self, observations: np.ndarray, keys: np.ndarray) -> np.ndarray:
        field, decisions = _clock_of(self.game, self.beginner.config)  # pyright: ignore[reportArgumentType]
        clocks = np.full(len(keys), self._calls // decisions) if field is None else observations[:, field]
        ticks = keys ^ self._salt
        if len(clocks) == len(self._clocks):
            ticks = np.where(clocks == self._clocks, self._held, ticks)
        self._clocks, self._held, self._calls = clocks.copy(), ticks, self._calls + 1
        return ticks
