"""Turns a playtest's numbers into sentences. Each says for whom it holds, and which episode shows it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ...agents.bot import random
from ..reporting.report import Mirror
from ..running.matches import Results
from ..running.playing import CHOSEN, OFFERED
from ..stats.intervals import Estimate, bonferroni, difference_of
from ..stats.metrics import win_shares
from .content import ACTION, Item, items_of
from .evidence import Evidence
from .loops import ENDLESS, Loop
from .study import Played, Study
from .trials import (
    Trial,
    hardly_beats,
    hardly_helps,
    is_dominant,
    is_free_lunch,
    is_sure_thing,
    small_effect,
    uses,
)

_ENOUGH_OFFERS = 30  # Episodes, before an unused item counts as dead and not as rare.
_SEAT_EDGE = 0.02  # Of win share beyond even, which the whole interval must pass.
_STYLE_EDGE = 2  # Times every other style's success rate.
_LEAST_SKILL = 2  # Small effects. All of an agent's choices together should be worth so many.
_STALEMATES = 0.05  # Of episodes.
_NEED_AN_OPPONENT = {
    *("dominant_action", "free_action", "habit", "dead_action", "unused_action"),
    *("dominant_strategy", "leading_style"),
}
_NEED_A_JUDGE = {"seat_advantage", "stalemate", "weak_stalemate", "no_skill", "unclear_skill", "unchosen"}


@dataclass(frozen=True)
class Claim:
    """A finding whose replay is not recorded yet. `Finding` describes the fields."""

    kind: str
    subject: str
    text: str
    agents: list[str]
    evidence: Evidence


def _names(played: Sequence[Played]) -> list[str]:
    return [own.entrant.name for own in played]


def _typical(played: Played) -> Evidence:
    """The episode with the median score."""
    seat, results = played.first
    return Evidence(
        played.entrant, int(results.seeds[np.argsort(results.scores[:, seat])[len(results.seeds) // 2]]), seat
    )


def _offering(
    played: Played, index: int, item: Item, column: int = OFFERED, forced: bool = False
) -> Evidence:
    seat, results = min(played.by_seat.items(), key=lambda pair: pair[1].usage.example[index, column])
    seed = int(results.usage.example[index, column])
    return Evidence(played.entrant, seed, seat, only=item.actions if forced else (), moment=item.actions)


def about_skill(ladder: Sequence[Played]) -> Iterator[Claim]:
    """Say how much the best agent gains on the worst, that none gains on random play, or that it is open."""
    if len(ladder) == 1:
        return
    chance = next((played for played in ladder if played.entrant.name.lower() == "random"), None)
    worst, others = chance or ladder[-1], len(ladder) - 1
    confidence = bonferroni(others if chance else len(ladder) * others // 2)  # Pairs that could be picked.

    def lead(played: Played) -> Estimate:
        count = min(len(played.scores), len(worst.scores))
        return difference_of(played.scores[:count], worst.scores[:count], confidence)

    # A planner may top the ladder on too few episodes to be sure of, while the next agent's lead is clear.
    best = next((played for played in ladder if lead(played).above(0)), ladder[0])
    gap = lead(best)
    top, bottom = names = _names([best, worst])
    if gap.above(0):
        success = best.samples["success_rate"].estimate()
        text = (
            f"Skill pays: {top} scores {gap.text('.3f')} more than {bottom}, "
            f"and succeeds in {success.text('.1%')}."
        )
        yield Claim("skill", top, text, names, _typical(best))
    elif chance:
        margin = _LEAST_SKILL * small_effect(best)
        if all(hardly_beats(played, chance, margin) for played in ladder if played is not chance):
            kind, text = "no_skill", "Skill does not pay: no agent gains on random play by enough to matter."
        else:
            kind, text = "unclear_skill", "More episodes would show whether any agent beats random play."
        yield Claim(kind, top, text, _names(ladder), _typical(best))


def about_luck(variance: dict[str, Estimate], judges: Sequence[Played]) -> Iterator[Claim]:
    """Say how the variance in score divides among skill, seat, map and dice."""
    order = sorted(variance, key=lambda source: -variance[source].mean)
    parts = ", ".join(f"{source} {variance[source].text('.0%')}" for source in order if variance[source].high)
    if parts:
        yield Claim(
            "luck", order[0], f"What decides the score: {parts}.", _names(judges), _typical(judges[-1])
        )


def about_styles(ladder: Sequence[Played]) -> Iterator[Claim]:
    """Find a dominant style: one that far outdoes the others, and that all-round play hardly beats."""
    styles = [played for played in ladder if played.entrant.is_style]
    best = next(played for played in ladder if played.entrant.is_judge)
    if len(styles) < 2 or difference_of(styles[0].scores, best.scores).below(0):
        return
    rates = [played.samples["success_rate"].estimate(bonferroni(len(styles))) for played in styles]
    rival = max(range(1, len(styles)), key=lambda index: rates[index].mean)
    if rates[0].above(_STYLE_EDGE * (rates[rival].high or 0)):
        name = styles[0].entrant.name
        settled = best is styles[0] or hardly_beats(best, styles[0], _LEAST_SKILL * small_effect(best))
        kind, verdict = ("dominant_strategy", "dominates") if settled else ("leading_style", "may dominate")
        text = (
            f"One style {verdict}: {name} succeeds in {rates[0].text('.1%')}, over {_STYLE_EDGE} "
            f"times as often as any other. The next is {styles[rival].entrant.name}, with "
            f"{rates[rival].text('.1%')}."
        )
        yield Claim(kind, name, text, _names(styles), _typical(styles[0]))


def about_seats(mirrors: Sequence[tuple[Mirror, Played, Results]]) -> Iterator[Claim]:
    """Find seats that win more or less than their share when one agent takes them all.

    A seat that lags is named only if none leads, since one that leads makes the rest lag.
    """
    seats = range(len(mirrors[0][0].win_shares) if mirrors else 0)
    even = 1 / max(len(seats), 1)
    for sign, word in ((1, "an advantage"), (-1, "a handicap")):
        found = False
        for seat in seats:
            shares = [(own, own[0].win_shares[seat]) for own in mirrors]
            held = [
                own
                for own, share in shares
                if (share.above(even + _SEAT_EDGE) if sign > 0 else share.below(even - _SEAT_EDGE))
            ]
            if held:
                found, (mirror, played, results) = True, held[0]
                text = (
                    f"Seat {seat} has {word}: with {mirror.agent} in every seat it wins "
                    f"{mirror.win_shares[seat].text('.1%')}, where {even:.1%} is even."
                )
                seed = int(results.seeds[np.argmax(sign * win_shares(results.scores)[:, seat])])
                evidence = Evidence(played.entrant, seed, seat, everywhere=True)
                yield Claim("seat_advantage", f"seat {seat}", text, [own[0].agent for own in held], evidence)
        if found:
            return


def about_stalemates(judges: Sequence[Played]) -> Iterator[Claim]:
    """Find the best agent whose episodes often stall, with no score changing.

    A weak agent may stall by itself, so it is a flaw of the rules only if the best one does.
    """
    rates = [(played, played.samples["stalemate_rate"].estimate()) for played in judges]
    stuck = [(played, rate) for played, rate in rates if rate.above(_STALEMATES)]
    if stuck:
        played, rate = stuck[0]
        seat, results = max(played.by_seat.items(), key=lambda pair: pair[1].stalls.max())
        name, seed = played.entrant.name, int(results.seeds[results.stalls.argmax()])
        text = f"Play stalls: in {rate.text('.1%')} of {name}'s episodes no score changes for half the game."
        kind = "stalemate" if played is judges[0] else "weak_stalemate"
        yield Claim(kind, name, text, _names([own for own, _ in stuck]), Evidence(played.entrant, seed, seat))


def about_loops(study: Study, loops: Sequence[Loop], explorer: Played) -> Iterator[Claim]:
    """Describe each gain loop, leaving out those that only contain a shorter one."""
    alone = {loop.cycle[0] for loop in loops if len(set(loop.cycle)) == 1}
    for loop in loops:
        if len(set(loop.cycle)) > 1 and alone & set(loop.cycle):
            continue
        names = [study.game.action_names[action] for action in loop.cycle]
        cycle = f"{names[0]} twice" if names[0] == names[1] else " then ".join(names)
        times = f"{loop.repeats}{' or more' if loop.repeats == ENDLESS else ''} times running"
        text = (
            f"A gain loop: {cycle} adds {loop.gain:.3g} to the score while the clock stands still, {times}."
        )
        script = (*loop.path, *loop.cycle * loop.repeats)
        evidence = Evidence(explorer.entrant, loop.seed, study.seats[0], script=script, moment=len(loop.path))
        yield Claim("gain_loop", " ".join(dict.fromkeys(names)), text, ["any agent"], evidence)


def about_actions(study: Study, ladder: Sequence[Played], trials: dict[Item, list[Trial]]) -> Iterator[Claim]:
    """Find dead, dominant and free actions, those nearly always worth their price, and the costliest bans."""
    best = next(played for played in ladder if played.entrant.is_judge)
    name, margin, habits, costs = best.entrant.name, small_effect(best), [], []
    for index, item in enumerate(items_of(study.game)):
        tried = trials.get(item, [])
        if tried:
            yield from _if_dead(ladder, index, item, tried, margin)
        if not tried or tried[0].agent != name:
            continue
        first, evidence = tried[0], _offering(best, index, item, forced=True)
        held = [trial.agent for trial in tried if is_dominant(trial, margin)]
        if name in held and 2 * len(held) > len(tried):
            why = "it costs nothing" if first.is_free else "it beats the agents' own judgement"
            text = (
                f"{item.name} is no decision: {why}, and taking it at every chance gives {name} "
                f"{first.stakes.text('+.3f')} in score over never taking it."
            )
            yield Claim("dominant_action", item.name, text, held, evidence)
        elif is_free_lunch(first):
            text = (
                f"{item.name} costs nothing, and taking it at every chance does {name} no clear harm "
                f"({first.forced.text('+.3f')}). More episodes would show whether it is a decision at all."
            )
            yield Claim("free_action", item.name, text, [name], evidence)
        elif is_sure_thing(first, margin) and len(item.actions) == 1:
            habits.append((item, evidence))
        if first.banned and first.banned.below(0):
            costs.append((first.banned, item))
    if habits:
        listed = ", ".join(item.name for item, _ in habits)
        text = (
            f"Nearly always worth the price: {listed}. Taken at every chance, each costs little or no score."
        )
        yield Claim("habit", habits[0][0].name, text, [name], habits[0][1])
    if costs:
        yield _costliest_bans(study, best, sorted(costs, key=lambda pair: pair[0].mean)[:3])


def _costliest_bans(study: Study, best: Played, costs: Sequence[tuple[Estimate, Item]]) -> Claim:
    name, worst = best.entrant.name, costs[0][1]
    listed = ", ".join(f"{item.name} {cost.text('+.3f')}" for cost, item in costs)
    rest = [action for action in study.game.actions if action not in worst.actions]
    evidence = replace(_typical(best), only=rest, moment=worst.actions)
    return Claim("bans", worst.name, f"The bans that cost {name} the most score: {listed}.", [name], evidence)


def _if_dead(
    ladder: Sequence[Played], index: int, item: Item, tried: Sequence[Trial], margin: float
) -> Iterator[Claim]:
    offered = [
        own for own in ladder if own.entrant.name.lower() != "random" and own.usage.episodes[index, OFFERED]
    ]
    episodes = sum(int(own.usage.episodes[index, OFFERED]) for own in offered)
    better_without = [one.agent for one in tried if one.banned and one.banned.above(0)]
    users = _names([own for own in offered if uses(own, index)])
    if (
        episodes >= _ENOUGH_OFFERS
        and set(users) <= set(better_without)
        and not any(one.forced.above(0) for one in tried)
    ):
        fate = (
            f"{', '.join(users)} would score more without it, and the rest pass"
            if users
            else "every agent passes"
        )
        settled = all(hardly_helps(one, margin) for one in tried)
        kind, state = ("dead_action", "is dead") if settled else ("unused_action", "may be dead")
        text = (
            f"{item.name} {state}: it was on offer in {episodes:,} episodes, and {fate} it over. Taking it "
            f"at every chance changes {tried[0].agent}'s score by {tried[0].forced.text('+.3f')}."
        )
        yield Claim(kind, item.name, text, _names(offered), _offering(offered[0], index, item))


def supported(study: Study, judges: Sequence[Played], claims: Sequence[Claim]) -> list[Claim]:
    """Drop the claims that would rest on a house that plays at random, and say that they were left open.

    Any action may beat a random choice, or a random opponent, in a game that is perfectly sound.
    """
    best = judges[0]
    if study.is_random_house(best.entrant):
        dropped, judged = _NEED_AN_OPPONENT | _NEED_A_JUDGE, "Actions, seats, stalls and skill were"
    elif study.game.house is random and study.config.seats > 1:
        dropped, judged = _NEED_AN_OPPONENT, "Actions and styles were"
    else:
        return list(claims)
    text = f"{judged} not judged, because the house plays at random. Give the game a rule `house`."
    remark = Claim("random_house", "house", text, ["house"], _typical(best))
    return [remark, *(claim for claim in claims if claim.kind not in dropped)]


def about_no_clock(best: Played) -> Claim:
    """Say that gain loops mean nothing in a game whose clock never moves."""
    text = "Gain loops were not looked for, because the clock never moves. Call `tick` after each turn."
    return Claim("no_clock", "clock", text, ["any agent"], _typical(best))


def about_content(study: Study, ladder: Sequence[Played]) -> Iterator[Claim]:
    """Find content that is offered but never chosen, and items that are never offered."""
    judges, unseen = [played for played in ladder if played.entrant.is_judge], []
    for index, item in enumerate(items_of(study.game)):
        name = item.name if item.group == ACTION else f"{item.name} ({item.group})"
        offered = [played for played in judges if played.usage.episodes[index, OFFERED]]
        episodes = sum(int(played.usage.episodes[index, OFFERED]) for played in offered)
        if not any(played.usage.times[index].any() for played in ladder):
            unseen.append(name)
        elif (
            item.group != ACTION
            and episodes >= _ENOUGH_OFFERS
            and not any(own.usage.times[index, CHOSEN] for own in judges)
        ):
            text = f"{name} was on offer in {episodes:,} episodes, and never chosen."
            yield Claim("unchosen", item.name, text, _names(offered), _offering(offered[0], index, item))
    if unseen:
        yield Claim(
            "unseen", unseen[0], f"Never on offer: {', '.join(unseen)}.", _names(ladder), _typical(ladder[0])
        )
