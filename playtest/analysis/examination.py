"""Examines a game's actions and content: the searches from real positions, then the bans and forcings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from ...agents.seating import seated_outside
from ...envs.core.chance import seed_range
from . import findings
from .claims import Claim
from .content import Item
from .loops import Loop, find_loops
from .positions import Tables, walk
from .purchases import find_useless, watch_prices
from .study import Played, Study
from .trials import Trial, is_missed, try_actions
from .worth import Reliance, Worth, find_overpowered, weigh_content

_WALKS = 32  # Episodes whose positions the searches start from.
_TWIN_PLAYERS = 3  # The best agents, which each test whether a purchase does anything.


@dataclass(frozen=True)
class Examination:
    """What was measured about the actions and the content.

    Attributes:
        loops: The gain loops, or `None` if the clock never moves.
        needed: The actions that are at times the only legal one.
        useless: The purchases that do nothing, with the pairs of twins that showed it.
        trials: Each action's bans and forcings.
        worths: What each piece of content adds to the score.
        reliances: The items that carry the best agent's result.
    """

    loops: list[Loop] | None
    needed: list[str]
    useless: dict[str, int]
    trials: dict[Item, list[Trial]] = field(default_factory=dict)
    worths: dict[Item, Worth] = field(default_factory=dict)
    reliances: list[Reliance] = field(default_factory=list)

    def claims(self, study: Study, ladder: Sequence[Played]) -> Iterator[Claim]:
        """The findings that these numbers give."""
        judges = [played for played in ladder if played.entrant.is_judge]
        if self.loops is None:
            yield findings.about_no_clock(judges[0])
        yield from findings.about_loops(study, self.loops or [], judges[0])
        yield from findings.about_actions(study, ladder, self.trials)
        yield from findings.about_reliance(study, self.reliances, judges[0])
        yield from findings.about_useless(study, self.useless, judges[:_TWIN_PLAYERS])
        yield from findings.about_worth(self.worths, judges[0])


def examine(study: Study, ladder: Sequence[Played], episodes: int, with_trials: bool) -> Examination:
    """Search the best agent's positions and, `with_trials`, play so many episodes for each ban or forcing."""
    game, seat, judges = study.game, study.seats[0], [own for own in ladder if own.entrant.is_judge]
    tables, explorer = (
        Tables(game, study.config, seat),
        seated_outside(game, study.config, judges[0].entrant.agent, seat),
    )
    sample = walk(tables, explorer, seed_range(study.seed, _WALKS))
    prices, players = watch_prices(tables, sample.positions), [own.entrant for own in judges[:_TWIN_PLAYERS]]
    found = Examination(
        find_loops(tables, sample) if any(played.pooled("clocks").any() for played in ladder) else None,
        [game.action_names[action] for action in sample.positions.only_choices()],
        find_useless(study, tables, sample.positions, prices, players),
    )
    if not with_trials:
        return found
    trials = try_actions(study, judges, episodes, prices.spenders)
    useless = {name: pairs for name, pairs in found.useless.items() if not is_missed(trials, name)}
    worths = weigh_content(study, judges, trials, prices, useless, episodes)
    reliances = find_overpowered(study, judges[0], trials, worths, prices, episodes)
    return replace(found, useless=useless, trials=trials, worths=worths, reliances=reliances)
