"""Endings, the score, and what must hold over whole runs."""

import json

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from freebooter.agents import load_agent
from freebooter.envs import load_game
from freebooter.envs.core import NOBODY
from freebooter.envs.core.config.settings_files import leaves
from freebooter.envs.core.secrecy import find_leaks
from freebooter.envs.sectors.kinds import (
    Boon,
    Ending,
    Good,
    Happening,
    Hazard,
    Phase,
    Upgrade,
    WarpEffect,
    Weapon,
)
from freebooter.envs.sectors.rules.galaxy import hazard_in
from support.tables import any_legal, make, play

GAME = load_game("sectors")
ENDS = {
    key: [getattr(note, end) for note in field.metadata for end in ("ge", "le") if hasattr(note, end)]
    for key, field, value in leaves(GAME.configure())
    if isinstance(value, int | float) and not key.endswith(".start")
} | {"ship.hold": [30, 400], "ship.shields_events": [False, True]}


def worth_of(at, credits):
    at.stock(spice=0, gruel=0, fuel=0, munitions=0)
    at.hold.credits = credits


def test_net_worth_is_credits_and_the_resale_value_of_cargo_relics_and_upgrades(position):
    at = position(run__resale=0.5, market__spice__price=20, upgrades__drive__price=100, run__target=1000)
    worth_of(at, 250)
    at.stock(spice=10)
    at.relic(value=300)
    at.ship.levels[Upgrade.DRIVE] = 2
    info = at.play("retire")
    assert (info["worth"], info["score"], info["ending"]) == (250 + (200 + 300 + 300) / 2, 0.65, "retired")


@pytest.mark.parametrize(("credits", "success"), [(999, False), (1000, True)])
def test_success_is_retiring_with_the_target_worth(position, credits, success):
    at = position(run__target=1000)
    worth_of(at, credits)
    assert at.play("retire")["is_success"] is success


def test_the_last_day_ends_the_run_and_a_bad_end_forfeits_most_of_the_score(position):
    at = position(run__days=3, run__target=1000, run__forfeit=0.75)
    worth_of(at, 2000)
    at.play("depart", "wait", "wait")
    assert at.look().status.days_left == 0
    assert "retire" in at.legal()
    info = at.play("wait")
    assert (info["ending"], info["score"], info["is_success"]) == ("out_of_time", 0.5, False)


@pytest.mark.parametrize(
    ("station", "fuel", "ending"), [(False, 1, "stranded"), (True, 1, None), (False, 9, None)]
)
def test_a_ship_with_no_fuel_and_no_station_is_stranded(position, station, fuel, ending):
    at = position()
    at.chart(5).station = station
    at.stock(fuel=fuel)
    assert at.play("jump_1").get("ending") == ending
    assert ending or ("retire" in at.legal()) == station


def test_an_illegal_action_flees_declines_departs_or_waits(position):
    at = position(combat__raider__escape=1)
    at.env.strict = False
    for arrange, action, fallback in (
        (lambda: None, "wait", "depart"),
        (lambda: None, "flee", "wait"),
        (lambda: at.meet(boon=Boon.TOMB), "wait", "decline"),
        (lambda: at.meet(Hazard.RAIDER), "retire", "flee"),
    ):
        arrange()
        assert at.play(action)["illegal_action"]
        assert at.env.view()["last_actions"] == [fallback]


@pytest.mark.slow
@given(
    config=st.fixed_dictionaries(
        {}, optional={key: st.sampled_from(ends) for key, ends in ENDS.items()}
    ).filter(
        lambda config: (
            any(config.get(f"warp.{name}.weight", 1) for name in WarpEffect.names())
            and any(config.get(f"boons.{name}.weight", 1) for name in Boon.names())
        )
    ),
    seed=st.integers(0, 10_000),
)
@pytest.mark.bulk
def test_under_any_rules_stocks_stay_in_bounds_and_every_run_ends(config, seed):
    config |= {"run.days": min(config.get("run.days", 20), 20), "banned": ["retire"]}
    envs, rng = gym.make_vec("freebooter/Sectors-v0", 16, config=config), np.random.default_rng(seed)
    expert, runs = load_agent(GAME, "expert", config=config), envs.learner.batch.states["run"]
    obs, info = envs.reset(seed=seed)
    ended = np.zeros(16, bool)
    for _ in range(5000):
        mask = info["action_mask"]
        actions = np.where(np.arange(16) < 8, expert.act(obs, mask), any_legal(rng, mask))
        actions[0] = rng.integers(mask.shape[1])
        obs, rewards, over, _, info = envs.step(actions)
        stock = runs["hold"]["stock"]
        assert min(stock.min(), runs["hold"]["credits"].min(), runs["ship"]["charge"].min() - 0.1) >= 0
        assert (stock.sum(axis=1) <= runs["hold"]["capacity"]).all()
        assert obs in envs.observation_space
        assert np.isfinite(rewards).all()
        if (ended := ended | over).all():
            return
    pytest.fail("A run went on for 5,000 steps.")


@pytest.mark.slow
@pytest.mark.bulk
def test_the_foes_cell_and_uncharted_sectors_never_leak():
    """Hidden parts are overwritten here, not resampled, so that a gap in `resample` cannot hide a leak."""
    env, twin = (make("sectors", render_mode="ansi") for _ in range(2))
    rng, fights = np.random.default_rng(0), 0
    for seed in range(2):
        for obs, _, over, info in play(env, seed, "hunter", slips=0):
            twin.restore(env.snapshot())
            run, sectors = twin.table.run, twin.table.run.galaxy.sectors
            hidden = ~sectors["charted"]
            for field in ("x", "y", "world", "danger", "desires", "scorns", "station"):
                sectors[field][hidden] = rng.integers(3, size=hidden.sum())
            for field in ("hazard", "boon", "hazard_roll", "boon_roll"):
                sectors[field] = rng.integers(8)
            run.fight.cell = rng.integers(16)
            fights += run.phase == Phase.COMBAT
            seen, more = twin.restore(twin.snapshot())
            np.testing.assert_equal((seen, more["action_mask"]), (obs, info["action_mask"]))
            assert over or twin.view() == env.view()
    assert fights > 50


@pytest.mark.slow
@pytest.mark.bulk
def test_resampling_redraws_the_foes_cell_and_uncharted_sectors_within_what_is_known(position):
    at = position()
    fight = at.meet(Hazard.RAIDER)
    fight.possible, fight.cell = 0b1011, 0
    runs = np.concatenate([at.env.context().states(draw)["run"] for draw in range(60)])
    assert set(runs["fight"]["cell"]) == {0, 1, 3}
    sectors, charted = runs["galaxy"]["sectors"][:, :30], at.galaxy.sectors["charted"][:30]
    here = np.arange(30) == at.galaxy.here  # In a fight, no route has been read yet.
    for field, known in (("x", charted), ("world", here), ("desires", here)):
        assert ((sectors[field] == sectors[field][0]).all(axis=0) == known).all()
    assert (sectors["hazard"] != sectors["hazard"][0]).any(axis=0).all()
    distance = np.hypot(sectors["x"] - at.sector.x, sectors["y"] - at.sector.y)
    assert ((distance <= 18) == charted).all()


@pytest.mark.slow
@pytest.mark.bulk
def test_resampling_redraws_the_boon_behind_a_hazard_and_the_counters_not_yet_seen(position):
    at = position(hazards__odds=[1] * 3, boons__odds=0.5, boons__madness=0, archeotech__on_offer=1)
    at.env.reset(seed=0)

    def redrawn():
        return np.concatenate([at.env.context().states(draw)["run"] for draw in range(100)])

    for offers, candidates in ((True, True), (False, True), (False, False), (False, False)):
        port = redrawn()["port"]
        assert (port["offers"] != at.run.port.offers).any() == offers
        assert (port["candidates"] != at.run.port.candidates).any() == candidates
        at.play("next_counter")
    at.play("depart", "jump_1")
    assert set(redrawn()["encounter"]["boon"]) == {NOBODY, *Boon}


def test_two_rule_sets_meet_the_same_map_on_one_seed():
    first, second = (
        make("sectors"),
        make("sectors", {"run.credits": 5, "hazards.severity": 3, "crew.members": 6}),
    )
    for env in (first, second):
        env.reset(seed=4)
    assert first.table.run.galaxy.sectors.tobytes() == second.table.run.galaxy.sectors.tobytes()


@pytest.mark.slow
@pytest.mark.bulk
def test_every_hazard_boon_warp_effect_weapon_and_ending_occurs_in_play():
    env, events = make("sectors", {"banned": ["retire"]}, record=True), []
    for seed in range(60):
        list(play(env, seed, ("house", "hunter")[seed % 2], slips=0.3 * (seed % 3)))
        events.append(env.events())
    env = make("sectors", record=True)
    list(play(env, 0, "house", slips=0))
    events = np.concatenate([*events, env.events()])
    for kind, subjects in (
        (Happening.HAZARD_MET, Hazard),
        (Happening.BOON_TAKEN, Boon),
        (Happening.WARPED, WarpEffect),
        (Happening.FIRED, Weapon),
        (Happening.SOLD, Good),
        (Happening.ENDED, set(Ending) - {Ending.PLAYING}),
    ):
        assert set(events["subject"][events["kind"] == kind]) == set(subjects)
    told = {event.kind for event in events.view(np.recarray)[::3] if GAME.tell(event, env.table, env.config)}
    counted = {
        "HAZARD_FACED",
        "BOON_TAKEN",
        "WEAPON_READY",
        "UPGRADE_OFFERED",
        "RELIC_OFFERED",
        "RECRUIT_OFFERED",
    }
    assert {kind.name for kind in set(Happening) - told} == counted


@pytest.mark.slow
@pytest.mark.bulk
def test_every_screen_fits_80_by_24_and_each_phase_has_its_own():
    env, headings = make("sectors", render_mode="ansi"), set()
    for seed, bot in enumerate(("house", "scavenger", "hunter", "novice")):
        for _ in play(env, seed, bot, slips=0.02):
            lines = env.render().splitlines()
            assert len(lines) <= 23, lines
            assert max(map(len, lines)) < 80, lines
            assert "".join(lines).isascii()
            headings |= {word.strip(":") for word in lines[4].split() if word.isupper()}
    assert headings >= {"CHART", "MARKET", "ARCHEOTECH", "CREW", "HAZARD", "BOON", "COMBAT", "RETIRED"}


def test_the_archeotech_menu_shows_each_pieces_image_and_details(position):
    at = position(market__spread=0)
    at.relic(2, strength=3, curse=1, value=321)
    at.play("next_counter")
    relic, screen = at.env.view()["vault"][2], at.env.render()
    for words in (
        "sell_relic_3 for 321",
        relic["name"],
        "scout +3",
        "cursed: whispers",
        "sacred",
        *relic["image"],
    ):
        assert words in screen


@pytest.mark.slow
@pytest.mark.bulk
def test_every_phase_and_every_ending_can_be_drawn_and_stored():
    env, drawn = make("sectors", {"banned": ["retire"]}), {}
    for seed in range(25):
        for _, _, over, _ in play(env, seed, "house", slips=0.5):
            key = int(env.table.run.phase), int(env.table.run.ending)
            if key not in drawn:
                view = json.loads(json.dumps(env.view()))
                drawn[key] = GAME.picture(view).tobytes()
                assert ("Score" in GAME.text(view)) == over
    assert len(set(drawn.values())) == len(drawn) >= 10


@pytest.mark.slow
@pytest.mark.bulk
def test_a_planner_cannot_tell_a_false_blank_scan_from_a_true_one():
    env = make("sectors", {"crew.sanity": 15, "run.credits": 5000})
    met = {True: [], False: []}
    for seed in range(40):
        env.reset(seed=seed)
        for name in ("upgrade_scanner", "depart"):
            env.step(env.action_names.index(name))
        run = env.table.run
        copies = np.concatenate(
            [env.context().states(draw)["run"]["galaxy"]["sectors"] for draw in range(20)]
        )
        for route in run.chart.routes[: run.chart.count]:
            guessed = [hazard_in(sector, 15, env.config) for sector in copies[:, route.sector]]
            if route.hazard != NOBODY:
                assert set(guessed) == {route.hazard}
            elif route.boon == NOBODY:
                lurks = hazard_in(run.galaxy.sectors[route.sector], 15, env.config) != NOBODY
                met[lurks].append(np.mean(np.array(guessed) != NOBODY))
    really = len(met[True]) / (len(met[True]) + len(met[False]))
    assert np.mean(met[True]) == pytest.approx(np.mean(met[False]), abs=0.05)
    assert np.mean(met[True] + met[False]) == pytest.approx(really, abs=0.1)


@pytest.mark.bulk
def test_nothing_leaks_through_false_readings():
    assert find_leaks(make("sectors").game, {"crew.sanity": 30, "run.credits": 5000}) == []
