"""Findings about the game as a whole, and how one finding silences those that follow from it."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np

from ...agents.bot import random
from ..stats.intervals import share_of
from .claims import Claim, Figures, names_of, typical
from .evidence import Evidence
from .study import Played, Study

_HOPELESS = 0.01  # A success rate.
_TRIVIAL = 0.6  # Random play's success rate. Against an equal opponent it is a half at most.
_NEED_AN_OPPONENT = {
    *("dominant_action", "free_action", "habit", "dead_action", "unused_action"),
    *("dominant_strategy", "leading_style", "overpowered", "slight_benefit"),
}
_NEED_A_JUDGE = {
    *("seat_advantage", "stalemate", "weak_stalemate", "no_skill", "unclear_skill", "unchosen", "unwinnable")
}
_NEED_NO_WINS = {"unwinnable", "gain_loop", "exploit", "no_benefit", "no_clock"}
_OF_NO_USE = {"dead_action", "unused_action", "no_benefit"}
_TOO_GOOD = {"dominant_action", "free_action", "overpowered"}


def about_winning(study: Study, ladder: Sequence[Played]) -> Iterator[Claim]:
    """Find a game that no agent wins, or one that random play mostly does."""
    # A win by the house, in a seat like the agent's, also shows that the game can be won.
    wins = [played.pooled("successes")[:, study.seats].any(axis=1) for played in ladder]
    if all(not own.any() or share_of(own.astype(float)).below(_HOPELESS) for own in wins):
        best, figures = ladder[0], Figures()
        seat, results = best.first
        won, played = sum(int(own.sum()) for own in wins), sum(own.size for own in wins)
        text = (
            f"The game {'can hardly' if won else 'cannot'} be won: all the agents together succeed in "
            f"{figures.add('episodes won', won, ',')} of "
            f"{figures.add('episodes played', played, ',')} episodes. "
            "Mend that first, since play says little else until somebody can win."
        )
        evidence = Evidence(best.entrant, int(results.seeds[np.argmax(results.scores[:, seat])]), seat)
        yield Claim("unwinnable", study.game.name, text, names_of(ladder), evidence, figures)
    for played in ladder:
        rate, figures = played.samples["success_rate"].estimate(), Figures()
        if played.entrant.name.lower() == "random" and rate.above(_TRIVIAL):
            shown = figures.add("success of random play", rate, ".1%")
            text = f"The game is trivial: random play succeeds in {shown} of episodes."
            yield Claim("trivial", study.game.name, text, names_of([played]), typical(played), figures)


def supported(study: Study, judges: Sequence[Played], claims: Sequence[Claim]) -> list[Claim]:
    """Drop the claims that would rest on a house that plays at random, and say that they were left open.

    Any action may beat a random choice, or a random opponent, in a game that is perfectly sound.
    """
    best = judges[0]
    if study.is_random_house(best.entrant):
        dropped, judged = (
            _NEED_AN_OPPONENT | _NEED_A_JUDGE,
            "Actions, seats, stalls, skill and difficulty were",
        )
    elif study.game.house is random and study.config.seats > 1:
        dropped, judged = _NEED_AN_OPPONENT, "Actions and styles were"
    else:
        return list(claims)
    text = f"{judged} not judged, because the house plays at random. Give the game a rule `house`."
    remark = Claim("random_house", "house", text, ["house"], typical(best))
    return [remark, *(claim for claim in claims if claim.kind not in dropped)]


def without_consequences(claims: Sequence[Claim], needed: Collection[str]) -> list[Claim]:
    """Drop the claims that only follow from another, and those that would be bad advice.

    `needed` are the actions that are at times the only legal one. They are not dead, however seldom chosen.
    """
    kinds = {claim.kind for claim in claims}
    if "unwinnable" in kinds:
        claims = [claim for claim in claims if claim.kind in _NEED_NO_WINS]
    in_loops = {name for claim in claims if claim.kind == "gain_loop" for name in claim.subject.split()}
    useless = {claim.subject for claim in claims if claim.kind == "no_benefit"}
    return [
        claim
        for claim in claims
        if not (claim.kind in _OF_NO_USE | _TOO_GOOD and claim.subject in in_loops)
        and not (claim.kind in _OF_NO_USE - {"no_benefit"} and claim.subject in {*useless, *needed})
        and not (claim.kind == "no_skill" and "trivial" in kinds)
    ]
