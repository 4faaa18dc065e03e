"""Turns a playtest's numbers into sentences. Each says for whom it holds, and which episode shows it."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

import numpy as np

from ..reporting.report import Mirror
from ..running.matches import Results
from ..running.playing import CHOSEN, OFFERED
from ..stats.intervals import Estimate, bonferroni, difference_of
from ..stats.metrics import win_shares
from .claims import Claim, Figures, banning, forcing, names_of, offering, typical
from .content import Item, items_of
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
from .worth import NO_BENEFIT, Reliance, Worth

_ENOUGH_OFFERS = 30  # Episodes, before an unused item counts as dead and not as rare.
_SEAT_EDGE = 0.02  # Of win share beyond even, which the whole interval must pass.
_STYLE_EDGE = 2  # Times every other style's success rate.
_LEAST_SKILL = 2  # Small effects. All of an agent's choices together should be worth so many.
_STALEMATES = 0.05  # Of episodes.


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
    top, bottom = names = names_of([best, worst])
    if gap.above(0):
        success, figures = best.samples["success_rate"].estimate(), Figures()
        text = (
            f"Skill pays: {top} scores {figures.add(f'score of {top} less {bottom}', gap, '.3f')} more than "
            f"{bottom}, and succeeds in {figures.add(f'success of {top}', success, '.1%')}."
        )
        yield Claim("skill", top, text, names, typical(best), figures)
    elif chance:
        margin = _LEAST_SKILL * small_effect(best)
        if all(hardly_beats(played, chance, margin) for played in ladder if played is not chance):
            kind, text = "no_skill", "Skill does not pay: no agent gains on random play by enough to matter."
        else:
            kind, text = "unclear_skill", "More episodes would show whether any agent beats random play."
        yield Claim(kind, top, text, names_of(ladder), typical(best))


def about_luck(variance: dict[str, Estimate], judges: Sequence[Played]) -> Iterator[Claim]:
    """Say how the variance in score divides among skill, seat, map and dice."""
    order = sorted(variance, key=lambda source: -variance[source].mean)
    figures = Figures()
    parts = ", ".join(
        f"{source} {figures.add(f'share of the variance from {source}', variance[source], '.0%')}"
        for source in order
        if variance[source].high
    )
    if parts:
        text = f"What decides the score: {parts}."
        yield Claim("luck", order[0], text, names_of(judges), typical(judges[0]), figures)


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
        second, figures = styles[rival].entrant.name, Figures()
        text = (
            f"One style {verdict}: {name} succeeds in {figures.add(f'success of {name}', rates[0], '.1%')}, "
            f"over twice as often as any other. The next is {second}, with "
            f"{figures.add(f'success of {second}', rates[rival], '.1%')}."
        )
        yield Claim(kind, name, text, names_of(styles), typical(styles[0]), figures)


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
                figures, agents = Figures(), [own[0].agent for own in held]
                text = (
                    f"Seat {seat} has {word}: with {mirror.agent} in every seat it wins "
                    f"{figures.add('share of wins', mirror.win_shares[seat], '.1%')}, where "
                    f"{figures.add('an even share', even, '.1%')} is even."
                )
                seed = int(results.seeds[np.argmax(sign * win_shares(results.scores)[:, seat])])
                evidence = Evidence(played.entrant, seed, seat, everywhere=True)
                yield Claim("seat_advantage", f"seat {seat}", text, agents, evidence, figures)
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
        figures, agents = Figures(), names_of([own for own, _ in stuck])
        share = figures.add("share of episodes that stall", rate, ".1%")
        text = f"Play stalls: in {share} of {name}'s episodes no score changes for half the game."
        kind = "stalemate" if played is judges[0] else "weak_stalemate"
        yield Claim(kind, name, text, agents, Evidence(played.entrant, seed, seat), figures)


def about_loops(study: Study, loops: Sequence[Loop], explorer: Played) -> Iterator[Claim]:
    """Describe each gain loop."""
    for loop in loops:
        names, figures = [study.game.action_names[action] for action in loop.cycle], Figures()
        runs = [(name, len(list(run))) for name, run in groupby(names)]
        cycle = " then ".join(
            name if times == 1 else f"{name} {figures.add(f'plays of {name}', times, ',')} times"
            for name, times in runs
        )
        text = (
            f"A gain loop: {cycle} adds {figures.add('gain in one round', loop.gain, '.3g')} to the "
            f"{'score' if loop.in_score else 'currencies or the shaped reward'} while the clock "
            "stands still, "
            f"{figures.add('rounds that gained', loop.repeats, ',')}{' or more' * (loop.repeats == ENDLESS)} "
            "times running."
        )
        script = (*loop.path, *loop.cycle * loop.repeats)
        evidence = Evidence(
            explorer.entrant,
            loop.seed,
            study.seats[0],
            script=script,
            moment=len(loop.path),
            condition="loop forced",
        )
        yield Claim("gain_loop", " ".join(dict.fromkeys(names)), text, ["any agent"], evidence, figures)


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
        first, evidence, figures = tried[0], forcing(offering(best, index, item), item), Figures()
        held = [trial.agent for trial in tried if is_dominant(trial, margin)]
        if name in held and 2 * len(held) > len(tried):
            why = "it costs nothing" if first.is_free else "it beats the agents' own judgement"
            text = (
                f"{item.name} is no decision: {why}, and taking it at every chance gives {name} "
                f"{figures.add('score when forced less when banned', first.stakes, '+.3f')} in score over "
                "never taking it."
            )
            yield Claim("dominant_action", item.name, text, held, evidence, figures)
        elif is_free_lunch(first):
            text = (
                f"{item.name} costs nothing, and taking it at every chance does {name} no clear harm "
                f"({figures.add('change in score when forced', first.forced, '+.3f')}). More episodes "
                "would show whether it is a decision at all."
            )
            yield Claim("free_action", item.name, text, [name], evidence, figures)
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
    name, worst, figures = best.entrant.name, costs[0][1], Figures()
    listed = ", ".join(
        f"{item.name} {figures.add(f'change in score with {item.name} banned', cost, '+.3f')}"
        for cost, item in costs
    )
    text = f"The bans that cost {name} the most score: {listed}."
    return Claim("bans", worst.name, text, [name], banning(study, typical(best), worst), figures)


def _if_dead(
    ladder: Sequence[Played], index: int, item: Item, tried: Sequence[Trial], margin: float
) -> Iterator[Claim]:
    offered = [
        own for own in ladder if own.entrant.name.lower() != "random" and own.usage.episodes[index, OFFERED]
    ]
    episodes = sum(int(own.usage.episodes[index, OFFERED]) for own in offered)
    better_without = [one.agent for one in tried if one.banned and one.banned.above(0)]
    users = names_of([own for own in offered if uses(own, index)])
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
        figures = Figures()
        text = (
            f"{item.name} {state}: it was on offer in {figures.add('episodes that offer it', episodes, ',')} "
            f"episodes, and {fate} it over. Taking it at every chance changes {tried[0].agent}'s score by "
            f"{figures.add('change in score when forced', tried[0].forced, '+.3f')}."
        )
        yield Claim(kind, item.name, text, names_of(offered), offering(offered[0], index, item), figures)


def about_useless(study: Study, useless: Mapping[str, int], players: Sequence[Played]) -> Iterator[Claim]:
    """Describe the purchases that do nothing. `useless` has the pairs of twins that showed it for each."""
    for index, item in enumerate(items_of(study.game)):
        if not item.is_content and item.actions[0] in useless:
            figures = Figures()
            text = (
                f"{item.name} has no measurable benefit: it does nothing. In "
                f"{figures.add('pairs of games', useless[item.actions[0]], ',')} pairs of games, a copy that "
                "paid for it and got nothing fared the same as the one that got it, at every step."
            )
            buyer = next((own for own in players if own.usage.episodes[index, OFFERED]), None)
            evidence = forcing(offering(buyer, index, item) if buyer else typical(players[0]), item)
            yield Claim("no_benefit", item.name, text, names_of(players), evidence, figures)


def about_worth(worths: Mapping[Item, Worth], best: Played) -> Iterator[Claim]:
    """List the content that does something, but too little to show in the score."""
    slight = {item: one for item, one in worths.items() if one.verdict == NO_BENEFIT and not one.does_nothing}
    if slight:
        names, agents = (
            [item.full_name for item in slight],
            dict.fromkeys(one.agent for one in slight.values()),
        )
        text = f"No measurable benefit, once the price is paid: {', '.join(names)}."
        yield Claim("slight_benefit", " ".join(names), text, list(agents), typical(best))


def about_reliance(study: Study, reliances: Sequence[Reliance], best: Played) -> Iterator[Claim]:
    """Describe each item that carries the best agent's result."""
    name = best.entrant.name
    for one in reliances:
        item, figures = one.item, Figures()
        subject = item.actions[0] if len(item.actions) == 1 else item.full_name
        text = (
            f"{subject} is overpowered: it adds {figures.add('score that it adds', one.cost, '+.3f')} to "
            f"{name}'s score. Without it, its lead over random play is "
            f"{figures.add('lead over random play without it', one.lead_left, '+.3f')}, and it succeeds in "
            f"{figures.add('success without it', one.success_without, '.1%')}."
        )
        yield Claim("overpowered", subject, text, [name], banning(study, typical(best), item), figures)


def about_no_clock(best: Played) -> Claim:
    """Say that gain loops mean nothing in a game whose clock never moves."""
    text = "Gain loops were not looked for, because the clock never moves. Call `tick` after each turn."
    return Claim("no_clock", "clock", text, ["any agent"], typical(best))


def about_content(study: Study, ladder: Sequence[Played]) -> Iterator[Claim]:
    """Find content that is offered but never chosen, and items that are never offered."""
    judges, unseen = [played for played in ladder if played.entrant.is_judge], []
    for index, item in enumerate(items_of(study.game)):
        name = item.full_name
        offered = [played for played in judges if played.usage.episodes[index, OFFERED]]
        episodes = sum(int(played.usage.episodes[index, OFFERED]) for played in offered)
        if not any(played.usage.times[index].any() for played in ladder):
            unseen.append(name)
        elif (
            item.is_content
            and episodes >= _ENOUGH_OFFERS
            and not any(own.usage.times[index, CHOSEN] for own in judges)
        ):
            figures = Figures()
            count = figures.add("episodes that offer it", episodes, ",")
            text = f"{name} was on offer in {count} episodes, and never chosen."
            yield Claim("unchosen", name, text, names_of(offered), offering(offered[0], index, item), figures)
    if unseen:
        yield Claim(
            "unseen", unseen[0], f"Never on offer: {', '.join(unseen)}.", names_of(ladder), typical(ladder[0])
        )
