"""Runs a whole playtest."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from pydantic import Field

from ...agents.loader import bots
from ...agents.seating import AgentLike, labelled
from ...configs import EVALUATION_SEED
from ...envs.core import ConfigLike, Game, Settings, UserError, load_game, setting
from ...envs.core.assets import read_table
from ...envs.core.chance import seed_range
from ...envs.core.config.settings_files import build_settings
from ...envs.core.errors import true_or_false, whole_number
from ..analysis import findings, headlines
from ..analysis.claims import Claim
from ..analysis.content import Item, items_of
from ..analysis.evidence import Evidence, record_evidence
from ..analysis.examination import Examination, examine
from ..analysis.luck import measure_luck
from ..analysis.study import Entrant, Played, Study
from ..drama.forecasts import Forecasts
from ..films import Chances
from ..learning.exploits import train_learner
from ..learning.learner import LEARNER, Coach
from ..reporting.report import FLAWS, Finding, ItemReport, Mirror, Playtest, Rung, Use
from ..reporting.rules import rules_tested
from ..running.matches import Results
from ..running.playing import PAID
from ..running.replays import Replay
from ..running.workers import Match, Progress, Workers
from ..stats.intervals import bonferroni, difference_of, mean_of, share_of
from ..stats.metrics import win_shares

MIN_EPISODES, MAX_EPISODES = 20, 1_000_000


class Plan(Settings):
    """How much a game's playtest plays by default. Its `Assets.playtest` sets it."""

    episodes: int = setting(1000, MIN_EPISODES, MAX_EPISODES, "Episodes for each agent on the ladder.")
    trial_share: float = setting(1.0, 0.01, 1, "The share of those that each ban or forcing plays.")
    search: str = Field(default="", description="The search agent that joins the ladder, if any.")
    search_share: float = setting(0.1, 0.001, 1, "The share of the episodes that a planning agent plays.")
    has_goal: bool = Field(default=True, description="False if only the score counts, and nobody succeeds.")


def plan_of(game: Game) -> Plan:
    """The game's own plan, laid over the default one."""
    return build_settings(Plan(), read_table(game.assets.playtest))


def playtest(
    game: str | Game,
    agents: Sequence[AgentLike] | Mapping[str, AgentLike] | None = None,
    *,
    extra: Sequence[AgentLike] = (),
    styles: Sequence[AgentLike] = (),
    episodes: int | None = None,
    seed: int = EVALUATION_SEED,
    config: ConfigLike = None,
    seat: int = 0,
    learn: float | None = None,
    jobs: int = 1,
    cluster: str | None = None,
    progress: Progress | None = None,
    replays: bool = True,
    drama: bool = True,
) -> Playtest:
    """Look for flaws in a game's rules, such as gain loops, dead actions and unfair seats.

    Agents play against the house, in every seat.

    Args:
        game: A built-in game's name, `module:attr`, or a `Game`.
        agents: A list of agents or their names, or a mapping from labels to them. By default, the game's
            bots.
        extra: Agents that join those.
        styles: Agents that join as ways to play, and are compared with the game's personalities.
        episodes: The episodes for each agent. By default, as many as the game's plan says.
        seed: The first episode's seed. The others count up from it.
        config: The rules: a preset's name, a TOML file, a dict of overrides or a config. `None` gives the
            defaults.
        seat: Where seats have roles, the only one that is played.
        learn: Minutes in which an agent is trained under these rules, to look for exploits. It joins the
            ladder as `learner`, and needs the `train` extra.
        jobs: How many processes play, or -1 for one a core. The results do not depend on it.
        cluster: The address of a Dask scheduler to play on.
        progress: Called with a stage's name, its episodes done, and its episodes in all.
        replays: Whether to record a replay for each finding.
        drama: Whether to measure comebacks and early decisions, on which no finding rests.

    Returns:
        The findings, each with a replay, and the numbers behind them.
    """
    game = load_game(game)
    rules = game.configure(config, seat=seat)
    whole_number("The seat", seat, 0, rules.seats - 1)
    true_or_false("replays", replays)
    true_or_false("drama", drama)
    plan = plan_of(game)
    count = whole_number(
        "episodes", plan.episodes if episodes is None else episodes, MIN_EPISODES, MAX_EPISODES
    )
    agents = [*bots(game), *filter(None, [plan.search])] if agents is None else agents
    coach = None if learn is None else Coach(learn, progress)
    with Workers(jobs, cluster, progress) as workers:
        study = Study(game, rules, seat, seed, workers)
        own_styles = dict(labelled(list(styles)))
        named = _each_once([*labelled(agents), *labelled(list(extra)), *labelled(list(styles))])
        if coach and LEARNER in map(str.lower, named):
            raise UserError(f"The agent that learn trains is called {LEARNER}. Give yours another label.")
        entrants = [study.enter(name, agent, name in own_styles) for name, agent in named.items()]
        if not any(entrant.is_judge for entrant in entrants):
            raise UserError(
                "A playtest needs an agent other than random and the planning ones, such as expert."
            )
        ladder = _ladder(study, entrants, count, int(count * plan.search_share))
        judges = [played for played in ladder if played.entrant.is_judge]
        trial_count = int(count * plan.trial_share)
        variance = measure_luck(study, [played.entrant for played in judges], trial_count)
        mirrors = _mirrors(study, judges, count)
        learner = train_learner(study, coach, ladder, count) if coach else None
        everyone = learner.joining(ladder) if learner else ladder
        claims = list(headlines.about_winning(study, everyone)) if plan.has_goal else []
        is_hopeless = any(claim.kind == "unwinnable" for claim in headlines.supported(study, judges, claims))
        measured = examine(study, ladder, trial_count, with_trials=not is_hopeless)
    claims += [
        *findings.about_styles(ladder),
        *findings.about_seats(mirrors),
        *findings.about_skill(ladder),
        *findings.about_luck(variance, judges),
        *measured.claims(study, ladder),
        *findings.about_stalemates(judges),
        *findings.about_content(study, ladder),
    ]
    ladder, claims = everyone, learner.revised(claims) if learner else claims
    claims = headlines.without_consequences(headlines.supported(study, judges, claims), measured.needed)
    claims.sort(key=lambda claim: FLAWS.index(claim.kind) if claim.kind in FLAWS else len(FLAWS))
    forecasts = Forecasts(study, ladder, count)
    told, recorded, chances = _told(study, claims, forecasts if replays else None)
    return Playtest(
        game=game.versioned_name,
        seed=seed,
        seats=list(study.seats),
        findings=told,
        ladder=[_rung(played, below) for played, below in zip(ladder, [*ladder[1:], None], strict=True)],
        variance=variance,
        mirrors=[mirror for mirror, _, _ in mirrors],
        items=[_item_report(index, item, ladder, measured) for index, item in enumerate(items_of(game))],
        rules=rules_tested(game, config, rules, seat),
        drama=forecasts.drama() if drama else [],
        learning=learner.numbers if learner else None,
        config=rules.model_dump(mode="json"),
        illegal_actions=workers.illegal_actions,
        cut_off=workers.cut_off,
        replays=recorded,
        chances=chances,
        tested=game,
    )


def _each_once(agents: Sequence[tuple[str, AgentLike]]) -> dict[str, AgentLike]:
    named = dict(agents)
    for name, agent in agents:
        if named[name] != agent:
            raise UserError(f"Two agents are called {name}. Give them labels, as in {{'bold': agent}}.")
    return named


def _ladder(study: Study, entrants: Sequence[Entrant], episodes: int, slow_episodes: int) -> list[Played]:
    requests = [
        (one, study.seeds(slow_episodes if one.slow else episodes), {"counting": True}) for one in entrants
    ]
    return sorted(study.play("Skill ladder", requests), key=lambda played: -played.scores.mean())


def _rung(played: Played, below: Played | None) -> Rung:
    count = min(len(played.scores), len(below.scores)) if below else 0
    return Rung(
        name=played.entrant.name,
        episodes=len(played.pooled("seeds")),
        metrics={name: sample.estimate() for name, sample in played.samples.items()},
        over_next=difference_of(played.scores[:count], below.scores[:count]) if below else None,
        clock_deciles=np.quantile(played.pooled("clocks"), np.linspace(0, 1, 11)).tolist(),
    )


def _mirrors(study: Study, judges: Sequence[Played], episodes: int) -> list[tuple[Mirror, Played, Results]]:
    """The best agent in every seat, and the house in every seat."""
    seats = len(study.seats)
    if seats == 1:
        return []
    houses = [played for played in judges[1:] if played.entrant.name.lower() == "house"]
    chosen = [judges[0], *(played for played in houses if not study.is_random_house(played.entrant))]
    seeds, found = seed_range(study.seed, episodes), []
    matches = [
        Match(study.game, study.config, [own.entrant.agent] * seats, seeds, counting=True) for own in chosen
    ]
    for played, results in zip(chosen, study.workers.play(matches, "Seats"), strict=True):
        shares = [
            share_of(column, bonferroni(seats * len(chosen))) for column in win_shares(results.scores).T
        ]
        found.append(
            (Mirror(played.entrant.name, episodes, shares, mean_of(results.lead_changes)), played, results)
        )
    return found


def _told(
    study: Study, claims: Sequence[Claim], forecasts: Forecasts | None
) -> tuple[list[Finding], dict[str, Replay], dict[str, Chances]]:
    """The claims as findings and, given forecasts, their replays and curves. An episode is played once."""
    told, replays, chances, shown = [], {}, {}, list[Evidence]()
    for number, claim in enumerate(claims, 1):
        name, step, evidence = f"{number:02}-{claim.kind}.json" if forecasts else "", 0, claim.evidence
        if forecasts and evidence in shown:
            same = told[shown.index(evidence)]
            replays[name], chances[name], step = replays[same.replay], chances[same.replay], same.step
        elif forecasts:
            replays[name], step = record_evidence(study, evidence)
            chances[name] = forecasts.chances(evidence, replays[name])
        about = claim.kind, claim.kind in FLAWS, claim.subject, claim.text, claim.agents
        told.append(Finding(*about, name, step, evidence.condition, list(claim.figures)))
        shown.append(evidence)
    return told, replays, chances


def _item_report(index: int, item: Item, ladder: Sequence[Played], measured: Examination) -> ItemReport:
    use: dict[str, Any] = {
        played.entrant.name: Use(
            *played.usage.times[index, :PAID].tolist(), *played.usage.episodes[index, :PAID].tolist()
        )
        for played in ladder
    }
    return ItemReport(item.group, item.name, use, measured.trials.get(item, []), measured.worths.get(item))
