"""Rates agents against each other."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from scipy.sparse.csgraph import shortest_path

from ...agents.loader import bots
from ...agents.seating import AgentLike, around, labelled
from ...configs import EVALUATION_SEED
from ...envs.core import ConfigLike, Game, GameConfig, UserError, load_game
from ...envs.core.chance import seed_range
from ...envs.core.errors import whole_number
from ..running.workers import Match, Progress, Workers
from ..stats.intervals import CONFIDENCE, Estimate, bonferroni, share_of
from ..stats.metrics import win_shares
from ..stats.ratings import ratings

MAX_AGENTS = 16
MAX_GAMES = 1_000_000
_MOST_TABLES = 60
_LEAST_SEEDS = 10  # For each table.


@dataclass(frozen=True)
class Standing:
    """One agent's result in a tournament: its rating on Elo's scale, and its share of wins."""

    name: str
    rating: Estimate
    win_share: Estimate  # Of each seat that it took.
    games: int


@dataclass(frozen=True)
class Tournament:
    """What `tournament` returns: ratings, and how each pair of agents fared.

    Attributes:
        game: The game's name.
        seed: The first seed.
        games: How many were played.
        even_share: The share of wins that each of equal agents would get.
        standings: Each agent's `name`, `rating`, `win_share` and `games`, best first.
        head_to_head: By two agents' names, how often the first scores more than the second.
        cycles: Lists of agents in which each beats the next, and the last beats the first.
        config: The rules that were played.
        illegal_actions: How many each agent chose, for those that chose any.
        cut_off: How many episodes the step limit ended.
    """

    game: str
    seed: int
    games: int
    even_share: float
    standings: list[Standing]
    head_to_head: dict[str, dict[str, Estimate]]
    cycles: list[list[str]]
    config: dict[str, Any]
    illegal_actions: dict[str, int]
    cut_off: int

    def as_dict(self) -> dict[str, Any]:
        """Convert the tournament to plain data.

        Returns:
            What `--json` prints.
        """
        return asdict(self)


@dataclass(frozen=True)
class _Games:
    """One row a game, and one column a seat."""

    players: np.ndarray
    scores: np.ndarray
    seeds: np.ndarray

    def by_seed(self, parts: np.ndarray, wholes: np.ndarray, confidence: float = CONFIDENCE) -> Estimate:
        """A share, with the games of one seed as one sample."""
        seed_of = np.unique(self.seeds, return_inverse=True)[1]
        parts, wholes = np.bincount(seed_of, parts), np.bincount(seed_of, wholes)
        return share_of(parts[wholes > 0] / wholes[wholes > 0], confidence)

    def outscores(self, first: int, second: int, confidence: float = CONFIDENCE) -> Estimate:
        """How often the first player scores more than the second when they meet. A tie counts half."""
        met = (self.players == first)[:, :, None] & (self.players == second)[:, None, :]
        points = (1 + np.sign(self.scores[:, :, None] - self.scores[:, None, :])) / 2
        return self.by_seed((met * points).sum(axis=(1, 2)), met.sum(axis=(1, 2)), confidence)


def tournament(
    game: str | Game,
    agents: Sequence[AgentLike] | Mapping[str, AgentLike] | None = None,
    *,
    episodes: int = 2000,
    seed: int = EVALUATION_SEED,
    config: ConfigLike = None,
    seat: int = 0,
    jobs: int = 1,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Tournament:
    """Rate agents by playing them against each other.

    Where seats are alike, agents share tables and take each seat in turn on the same seeds. Otherwise each
    plays `seat` on the same seeds, and they are placed by score.

    Args:
        game: A built-in game's name, `module:attr`, or a `Game`.
        agents: From 2 to 16 agents or their names, or a mapping from labels to them. By default, the game's
            bots.
        episodes: About how many games to play in all.
        seed: The first episode's seed. The others count up from it.
        config: The rules: a preset's name, a TOML file, a dict of overrides or a config. `None` gives the
            defaults.
        seat: The seat that all play, where seats differ.
        jobs: How many processes play, or -1 for one a core. The results do not depend on it.
        cluster: The address of a Dask scheduler to play on.
        progress: Called with a stage's name, its episodes done, and its episodes in all.

    Returns:
        Ratings on Elo's scale with 95% intervals, and the results of each pair.
    """
    game = load_game(game)
    rules = game.configure(config, seat=seat)
    names, entrants = _entrants(list(bots(game)) if agents is None else agents)
    whole_number("episodes", episodes, 1, MAX_GAMES)
    with Workers(jobs, cluster, progress) as workers:
        if game.seats_alike(rules):
            games = _at_shared_tables(game, rules, entrants, episodes, seed, workers)
        else:
            seeds = seed_range(seed, max(episodes, _LEAST_SEEDS))
            played = workers.play(
                [Match(game, rules, around(one, None, seat, rules.seats), seeds) for one in entrants]
            )
            scores = np.column_stack([results.scores[:, seat] for results in played])
            games = _Games(np.tile(np.arange(len(names)), (len(seeds), 1)), scores, seeds)

    wins, standings = win_shares(games.scores), []
    for player, rating in enumerate(ratings(games.players, games.scores, games.seeds)):
        sat = games.players == player
        share = games.by_seed((wins * sat).sum(axis=1), sat.sum(axis=1))
        standings.append(Standing(names[player], rating, share, int(sat.any(axis=1).sum())))
    standings.sort(key=lambda standing: -standing.rating.mean)
    ranked, beats = [names.index(standing.name) for standing in standings], np.zeros((len(names),) * 2, bool)
    for first, second in itertools.permutations(ranked, 2):
        beats[first, second] = games.outscores(first, second, bonferroni(math.comb(len(names), 2))).above(0.5)
    return Tournament(
        game=game.versioned_name,
        seed=seed,
        games=len(games.seeds),
        even_share=1 / games.players.shape[1],
        standings=standings,
        head_to_head={names[a]: {names[b]: games.outscores(a, b) for b in ranked if b != a} for a in ranked},
        cycles=[[names[player] for player in cycle] for cycle in cycles(beats)],
        config=rules.model_dump(mode="json"),
        illegal_actions=workers.illegal_actions,
        cut_off=workers.cut_off,
    )


def _entrants(agents: Any) -> tuple[list[str], list[AgentLike]]:
    pairs = labelled(agents)
    names = [name for name, _ in pairs]
    if not 2 <= len(names) <= MAX_AGENTS:
        raise UserError(f"A tournament takes 2 to {MAX_AGENTS} agents, not {len(names)}.")
    if len(set(names)) < len(names):
        raise UserError(f"Each agent enters once, and {max(names, key=names.count)} is there twice.")
    return names, [agent for _, agent in pairs]


def tables_for(players: int, seats: int) -> list[list[int]]:
    """Who sits together. Every pair meets, and all take equally many seats."""
    if players < seats:
        return [[(first + seat) % players for seat in range(seats)] for first in range(players)]
    if math.comb(players, seats) <= _MOST_TABLES:
        return [list(table) for table in itertools.combinations(range(players), seats)]
    # Turn a few tables around the ring of players, one with each distance between two of them.
    rng, tables = np.random.default_rng(0), []
    for apart in range(1, players // 2 + 1):
        rest = rng.permutation([player for player in range(1, players) if player != apart])[: seats - 2]
        tables += [[(player + turn) % players for player in (0, apart, *rest)] for turn in range(players)]
    return tables


def _at_shared_tables(
    game: Game, rules: GameConfig, entrants: list[AgentLike], episodes: int, seed: int, workers: Workers
) -> _Games:
    tables = tables_for(len(entrants), rules.seats)
    each = max(math.ceil(episodes / len(tables) / rules.seats), _LEAST_SEEDS)
    seeds = seed_range(seed, each * len(tables)).reshape(len(tables), each)
    seatings = [
        (np.roll(table, turn), own)
        for table, own in zip(tables, seeds, strict=True)
        for turn in range(rules.seats)
    ]
    played = workers.play(
        [Match(game, rules, [entrants[one] for one in table], own) for table, own in seatings]
    )
    return _Games(
        np.repeat([table for table, _ in seatings], each, axis=0),
        np.concatenate([results.scores for results in played]),
        np.concatenate([results.seeds for results in played]),
    )


def cycles(beats: np.ndarray) -> list[list[int]]:
    """The shortest cycle through each edge that is on one."""
    lengths, before = shortest_path(beats, unweighted=True, return_predecessors=True)
    found = set()
    for winner, loser in np.argwhere(beats & np.isfinite(lengths.T)).tolist():
        cycle = [winner]
        while cycle[0] != loser:
            cycle.insert(0, int(before[loser, cycle[0]]))
        start = cycle.index(min(cycle))
        found.add((*cycle[start:], *cycle[:start]))
    return sorted(map(list, found))
