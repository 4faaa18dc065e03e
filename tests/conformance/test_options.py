"""What a user hands to an env takes effect, or is refused by name, in every adapter."""

import copy
import dataclasses
import pickle

import gymnasium as gym
import numpy as np
import pettingzoo
import pytest
from gymnasium.error import ResetNeeded

from freebooter.envs import env_id, load_game
from freebooter.envs.core import UserError
from freebooter.envs.core.adapters.event_log import LOG_LINES
from freebooter.envs.core.adapters.views import table_view
from support.tables import GAMES, any_legal, brief, make, mid_game, play, trace

KINDS = ["single", "vector", "sb3", "parallel", "aec"]
each_kind = pytest.mark.parametrize("kind", KINDS)
each_game = pytest.mark.parametrize("game", GAMES)
SAILING = env_id("sailing")


class Adapter:
    """One way to reset and step the first seat of the first table, whatever the kind of env."""

    def __init__(self, kind, game="sailing", limit=None, **options):
        self.kind = kind
        if kind == "single":
            self.env = gym.make(env_id(game), limit, **options)
        elif kind == "vector":
            self.env = gym.make_vec(env_id(game), 2, max_episode_steps=limit, **options)
        elif kind == "sb3":
            from freebooter.train import make_vec_env

            self.env = make_vec_env(game, 2, max_episode_steps=limit, exact_seeds=True, **options)
        else:
            self.env = pettingzoo.make(kind, env_id(game), max_cycles=limit, **options)
        self.inner = self.env.unwrapped

    def reset(self, seed=None, options=None):
        """The first observation."""
        if self.kind == "sb3":
            self.env.set_options(options)
            if seed is not None:
                self.env.seed(seed)
            return self.env.reset()[0].tolist()
        shown = self.env.reset(seed=seed, options=options)
        if self.kind == "aec":
            return self.env.last()[0].tolist()
        first = {"single": ..., "vector": 0}.get(self.kind, next(iter(shown[0])))
        return shown[0][first].tolist()

    def step(self, action):
        """Whether the episode was cut short, and the info."""
        if self.kind == "single":
            return self.env.step(action)[3:]
        if self.kind == "vector":
            *_, cut, infos = self.env.step(np.full(2, action))
            return cut[0], {key: infos[key][0] for key in infos if key[0] != "_" and infos[f"_{key}"][0]}
        if self.kind == "sb3":
            info = self.env.step(np.full(2, action))[3][0]
            return info["TimeLimit.truncated"], info
        if self.kind == "aec":
            self.env.step(action)
            return self.env.last()[3:]
        return tuple(part["ship_0"] for part in self.env.step({"ship_0": action})[3:])

    def mask(self):
        masks = self.inner.action_masks()
        return masks["ship_0"] if isinstance(masks, dict) else np.atleast_2d(masks)[0]


@each_kind
def test_bad_reset_options_are_refused_by_name_and_change_nothing(kind):
    env, twin = Adapter(kind), Adapter(kind)
    assert env.reset(1) == twin.reset(1)
    for options, says in [
        ({"stream": {"map": 1}}, "option 'stream'. Did you mean 'streams'"),
        ({"options": 2}, "option 'options'"),
        ({"config": "short", "seat": 1}, "option 'seat'"),
        ({"config": "short", "streams": {"maps": 1}}, "stream 'maps'"),
        ({"config": "shortt", "streams": {"map": 1}}, "preset 'shortt'"),
        ("short", "options are a dict"),
    ]:
        with pytest.raises(UserError, match=says):
            env.reset(options=options)
    assert env.reset() == twin.reset()


@each_kind
def test_a_resets_config_holds_from_that_episode_on(kind):
    env, short = Adapter(kind), Adapter(kind, config="short")
    assert env.reset(3) != short.reset(3)
    assert env.reset(options={"config": "short"}) == short.reset()
    assert env.inner.config == short.inner.config
    assert env.reset(5) == short.reset(5)
    assert env.reset(5, {"config": None}) == Adapter(kind).reset(5)


@each_game
def test_whole_episodes_after_a_change_of_rules_equal_those_of_a_new_env(game):
    env, new = make(game, record=True), make(game, brief(game), record=True)
    env.reset(seed=0)
    env.reset(options={"config": brief(game)})
    np.testing.assert_equal(list(play(copy.deepcopy(env), 1, "random")), list(play(new, 1, "random")))


def test_other_seats_are_filled_anew_or_refused():
    asked = []

    def rival(obs, mask, context):
        asked.append((int(context.seats[0]), context.config.seats))
        return int(mask.argmax())

    env = make("sailing", {"seats": 2}, seat=1, opponents=rival)
    env.reset(seed=0, options={"config": {"seats": 3}})
    for _ in range(30):
        env.step(int(env.game.fallbacks[-1]))
    assert set(asked) == {(0, 3), (2, 3)}
    with pytest.raises(UserError, match="seat"):
        env.reset(options={"config": {"seats": 1}})
    assert env.config.seats == len(env.view()["endings"]) == 3
    for kind in ("parallel", "aec"):
        with pytest.raises(UserError, match="seats = 4"):
            Adapter(kind).reset(options={"config": "regatta"})


@each_kind
def test_pinned_streams_stay_until_a_seed_or_other_streams_are_given(kind):
    env, other, pin = Adapter(kind), make("sailing"), {"streams": {"map": 5}}
    other.reset(seed=1)
    later = [other.reset()[1]["seed"] for _ in range(3)]

    def start(seed, options=None):
        return make("sailing").reset(seed=seed, options=options)[0].tolist()

    assert env.reset(1, pin) == start(1, pin) != start(1)
    assert env.reset() == start(later[0], pin)
    assert env.reset(options={"config": "short"}) == start(later[1], pin | {"config": "short"})
    assert env.reset(options={"streams": {}, "config": None}) == start(later[2])
    env.reset(1, pin)
    assert env.reset(2) == start(2)


@each_kind
def test_attributes_that_cannot_change_are_refused_by_name(kind):
    env = Adapter(kind)
    own = {"single": ["record"], "vector": ["record", "num_envs", "autoreset_mode"], "sb3": []}
    for name in ["game", "config", *([*own[kind], "seat", "opponents"] if kind in own else ["record"])]:
        before = getattr(env.inner, name)
        with pytest.raises(UserError, match=f"{name} cannot be assigned"):
            setattr(env.inner, name, 1)
        assert getattr(env.inner, name) is before


def test_the_libraries_own_setters_reach_the_env():
    single, sb3 = Adapter("single", limit=9), Adapter("sb3")
    sync = gym.make_vec(SAILING, 2, "sync")
    for setter in (single.env.set_wrapper_attr, sb3.env.set_attr, sync.set_attr):
        with pytest.raises(UserError, match="Assign next_config"):
            setter("config", "short")
    with pytest.raises(UserError, match="share one strict"):
        sb3.env.set_attr("strict", True, indices=0)
    with pytest.raises(AttributeError, match="colour"):
        sb3.env.set_attr("colour", 1)
    sb3.env.set_attr("max_episode_steps", 1)
    sb3.reset(0)
    assert sb3.step(int(sb3.mask().argmax()))[0]


@each_kind
def test_illegal_actions_are_reported_alike_and_raise_once_strict_is_assigned(kind):
    env = Adapter(kind)
    env.reset(0)
    assert not env.step(int(env.mask().argmax()))[1]["illegal_action"]
    assert env.step(int(env.mask().argmin()))[1]["illegal_action"]
    env.inner.strict = True
    illegal = int(env.mask().argmin())
    with pytest.raises(UserError, match=f"{env.inner.action_names[illegal]} is illegal"):
        env.step(illegal)


@pytest.mark.parametrize("kind", ["single", "vector", "parallel", "aec"])
def test_an_assigned_render_mode_takes_effect(kind):
    env, born = Adapter(kind), Adapter(kind, render_mode="ansi")
    with pytest.raises(UserError, match="render mode 'text'"):
        env.inner.render_mode = "text"
    env.inner.render_mode = "ansi"
    for each in (env, born):
        each.reset(0)
        each.step(int(each.mask().argmax()))
    assert env.env.render() == born.env.render() is not None


@pytest.mark.parametrize("kind", ["vector", "sb3", "parallel", "aec"])
def test_an_assigned_step_limit_takes_effect(kind):
    env, name = Adapter(kind, limit=-1), "max_episode_steps" if kind in ("vector", "sb3") else "max_cycles"
    with pytest.raises(UserError, match=name):
        setattr(env.env, name, 0)
    setattr(env.env, name, 2)
    env.reset(0)
    assert [env.step(int(env.mask().argmax()))[0] for _ in range(2)] == [False, True]


@pytest.mark.parametrize("kind", ["single", "vector"])
def test_an_assigned_generator_gives_the_next_seeds(kind):
    envs = [Adapter(kind), Adapter(kind)]
    for seed, env in enumerate(envs):
        env.reset(seed)
        env.env.np_random = np.random.default_rng(9)
    assert envs[0].reset() == envs[1].reset()


@each_kind
def test_an_episode_that_is_cut_short_is_no_success(kind):
    env = Adapter(kind, limit=1)
    env.reset(0)
    cut, info = env.step(int(env.mask().argmax()))
    assert (cut, info["is_success"], "ending" in info) == (True, False, False)


@each_kind
def test_the_games_own_step_limit_truncates_and_gives_a_last_info(kind):
    env = Adapter(kind)
    env.reset(0)
    tables = env.inner.learner.batch.states if kind in ("vector", "sb3") else env.inner.table
    tables["episode"]["steps"] = 10**8
    cut, info = env.step(int(env.mask().argmax()))
    assert (cut, info["is_success"], info["ending"]) == (True, False, env.inner.game.ending_names[-1])


def test_opponents_by_name_follow_new_rules_and_a_restore_takes_their_memory_back():
    class Counting:
        def reset(self):
            self.count = 0

        def act(self, obs, mask):
            self.count += 1
            return int(np.flatnonzero(mask)[self.count**2 // 3 % mask.sum()])

    rules = {"base": "short", "seats": 3}
    env, new = (make("sailing", config, opponents=[Counting(), "novice"]) for config in ({"seats": 3}, rules))
    env.reset(seed=0, options={"config": rules})
    mask = mid_game(env, steps=6)[1]["action_mask"]
    snapshot = env.snapshot()
    future = trace(env, mask)
    for target in (env, new):
        target.restore(snapshot)
        assert trace(target, mask) == future


@each_kind
def test_everything_needs_a_reset_first(kind):
    env = Adapter(kind, **({} if kind == "sb3" else {"render_mode": "ansi", "record": True}))
    agent = ["ship_0"] if kind in ("parallel", "aec") else []
    names = ["action_masks", "render", "events", "view", "snapshot", "state", "last", "agent_iter"]
    calls = [getattr(env.inner, name) for name in names if hasattr(env.inner, name)]
    for call in (*calls, lambda: env.step(0), lambda: env.inner.context(*agent)):
        with pytest.raises(ResetNeeded):
            call()


def test_make_vec_takes_what_make_takes(monkeypatch):
    shown = []
    monkeypatch.setattr("freebooter.envs.core.canvas.window.show", lambda frame, *_: shown.append(frame))
    for options in ({"disable_env_checker": True}, {"disable_env_checker": False}, {"render_mode": "human"}):
        env = Adapter("vector", limit=-1, **options)
        assert env.reset(0) == Adapter("single").reset(0)
        assert not env.step(0)[0]
    assert len(shown) == 2


def test_lean_infos_are_dicts_of_their_own_and_hide_no_illegal_action():
    env = Adapter("sb3", lean_infos=True)
    env.reset(0)
    masks = env.env.action_masks()
    infos = env.env.step(masks.argmax(axis=1))[3]
    infos[0]["mine"] = 1
    assert copy.deepcopy(infos) == [{"mine": 1}, {}]
    assert env.step(int(env.mask().argmin()))[1]["illegal_action"] is True


@pytest.mark.slow
def test_snapshots_and_pickles_are_refused_once_the_world_file_is_saved_over(tmp_path):
    from freebooter.envs.backstory import simulate

    path = tmp_path / "world.json"
    simulate(seed=1).save(path)
    env = make("voyage", {"world": str(path)})
    first = env.reset(seed=0)[0]
    snapshot, pickled = env.snapshot(), pickle.dumps(env)
    simulate(seed=2).save(path)
    for go_back in (env.restore, make("voyage", env.config).restore, lambda _: pickle.loads(pickled)):
        with pytest.raises(UserError, match="a file that the config names has changed"):
            go_back(snapshot)
    simulate(seed=1).save(path)
    np.testing.assert_array_equal(env.restore(snapshot)[0], first)


def test_events_are_never_given_in_part():
    plain, recording = make("sailing"), make("sailing", record=True)
    plain.reset(seed=0)
    recording.restore(plain.snapshot())
    with pytest.raises(UserError, match="without record=True"):
        recording.events()
    recording.reset()
    assert len(recording.events()) == recording.table.episode.events > 0


@pytest.mark.slow
@each_game
def test_the_log_is_the_last_events_told_however_seldom_it_is_read(game):
    recorded, shown, rng = make(game, record=True), make(game, render_mode="ansi"), np.random.default_rng(0)
    for step, _ in enumerate(zip(play(recorded, 2, steps=150), play(shown, 2, steps=150), strict=True)):
        if rng.random() < 0.05 or step == 150:
            lines = [
                recorded.game.tell(event, recorded.table, recorded.config) for event in recorded.events()
            ]
            assert recorded.view()["log"] == shown.view()["log"] == list(filter(None, lines))[-LOG_LINES:]


def test_a_long_silence_is_read_through_once():
    env, asked = make("sailing", record=True), []
    env.reset(seed=0)
    env.step(any_legal(np.random.default_rng(0), env.action_masks()))
    silent = dataclasses.replace(load_game("sailing"), tell=lambda event, *_: asked.append(event) or "")
    heard = []
    for _ in range(100):
        heard.append(env.events()[:1])
        table_view(silent, env.table, env.config, heard)
    assert len(asked) <= 2 * 100  # As the newest event, and once more.
