"""`collect`, and Minari's own collector over our envs."""

import json
import os
from pathlib import Path

import gymnasium as gym
import minari
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

from freebooter.envs import env_id, game_names
from freebooter.envs.core import UserError
from freebooter.envs.core.adapters.presentation import part_of
from freebooter.playtest import collect, evaluate


def stored_files():
    root = Path(os.environ["MINARI_DATASETS_PATH"])
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


def assert_replays(dataset):
    """Each episode's actions, from its seed, give all else that it holds."""
    env = dataset.recover_environment()
    assert env.observation_space == dataset.observation_space
    cards = list(dataset.storage.get_episode_metadata(dataset.episode_indices))
    for episode, card in zip(dataset, cards, strict=True):
        obs, info = env.reset(seed=card["seed"])
        for step in range(len(episode) + 1):
            if step:
                obs, *results, info = env.step(episode.actions[step - 1])
                stored = episode.rewards, episode.terminations, episode.truncations
                assert results == [column[step - 1] for column in stored]
            assert data_equivalence(obs, part_of(episode.observations, step), exact=True)
            assert np.array_equal(info["action_mask"], episode.infos["action_mask"][step])
            assert info.get("illegal_action", False) == episode.infos["illegal_action"][step]
        assert all(info[key] == card[key] for key in info.keys() & card.keys() - {"seed"})
        assert "ending" in info or info["ending_number"] > 0
    return cards


@pytest.mark.slow
@pytest.mark.parametrize("game", game_names())
@pytest.mark.parametrize("observation", ["flat", "raw"])
def test_a_dataset_of_any_game_replays(game, observation):
    result = collect(game, "random", episodes=3, observation=observation)
    dataset = minari.load_dataset(f"freebooter/{game}/random-v0")
    assert (dataset.total_episodes, dataset.total_steps) == (3, result.steps)
    assert_replays(dataset)


@pytest.mark.slow
def test_every_option_reaches_the_dataset_and_its_env(monkeypatch):
    monkeypatch.setattr("freebooter.playtest.datasets.TABLES", 4)  # So the last batch is not full.
    options = {"config": "regatta", "seat": 2, "opponents": ["novice", None, "random"], "levels": range(5, 8)}
    options |= {"episodes": 10, "seed": 40}
    result = collect("sailing", "novice", "race-v1", mask_in_observation=True, **options)
    cards = assert_replays(minari.load_dataset("race-v1"))
    rows = [row for row in evaluate("sailing", "novice", **options).rows() if row["level_set"] == "seen"]
    keys = "seed", "level", "score", "ending"
    assert [[card[key] for key in keys] for card in cards] == [[row[key] for key in keys] for row in rows]
    assert result.score.mean == pytest.approx(np.mean([row["score"] for row in rows]))


def test_illegal_actions_are_kept_and_counted_and_an_agent_cannot_spoil_the_data():
    def vandal(obs, mask):
        action = int(mask.argmin())
        obs[:], mask[:] = 0, 0
        return action

    result = collect("sailing", vandal, episodes=2)
    dataset = minari.load_dataset(result.dataset_id)
    assert_replays(dataset)
    assert result.illegal_actions == {"vandal": sum(one.infos["illegal_action"].sum() for one in dataset)}


def test_the_default_seeds_are_not_those_of_an_evaluation():
    assert (
        collect("sailing", "random", episodes=1).seed + 10**7 < evaluate("sailing", "random", episodes=1).seed
    )


def test_the_command_saves_once_and_never_replaces(cli):
    status, out, _ = cli("collect", "sailing", "expert", "--episodes=2", "--levels=3,9", "--json")
    assert (status, list(minari.list_local_datasets())) == (0, [json.loads(out)["dataset_id"]])
    before = stored_files()
    status, _, error = cli("collect", "sailing", "expert", "--episodes=3")
    assert (status, "already" in error, stored_files()) == (2, True, before)
    assert (
        "inside another" in cli("collect", "sailing", "expert", "--id=freebooter/sailing/expert-v0/x-v0")[2]
    )


def test_the_command_takes_a_grid_size(cli):
    line = "collect sailing expert --id small-v0 --episodes 2 --observation raw --grid-size"
    assert cli(*line.split(), "4x4")[0] == 2
    assert cli(*line.split(), "40x41")[0] == 0
    dataset = minari.load_dataset("small-v0")
    assert dataset[0].observations["grid"].shape[2:] == (40, 41)
    assert_replays(dataset)


def test_a_failure_leaves_nothing():
    def broken(obs, mask):
        raise RuntimeError("no")

    broken.batched, broken.reset = True, lambda: None
    with pytest.raises(UserError, match="broken failed"):
        collect("sailing", broken, episodes=2)
    assert os.listdir(os.environ["MINARI_DATASETS_PATH"]) == []


@pytest.mark.parametrize(
    ("options", "says"),
    [
        *(
            ({"dataset_id": name}, "dataset's id")
            for name in ("", "plain", "../up-v0", "/top-v0", "data/x-v0")
        ),
        ({"levels": []}, "levels is empty"),
        ({"levels": range(10**9)}, "at most"),
        ({"episodes": 0}, "episodes"),
        ({"observation": "pixels"}, "observation"),
        ({"config": "regatta", "opponents": lambda obs, mask: 0}, "is an object"),
    ],
)
def test_bad_input_is_refused_by_name(options, says):
    with pytest.raises(UserError, match=says):
        collect("sailing", "random", **options)
    assert stored_files() == {}


def test_a_missing_extra_is_named(cli, monkeypatch):
    monkeypatch.setattr("freebooter.envs.core.errors.find_spec", lambda name: None)
    assert "needs the offline extra" in cli("collect", "sailing", "random")[2]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:`.*` is set to None", "error:.*is not in .* space", "error:env_spec")
@pytest.mark.parametrize("game", game_names())
@pytest.mark.parametrize("observation", ["flat", "raw"])
def test_minaris_own_collector_records_infos(game, observation, monkeypatch):
    monkeypatch.setattr("secrets.randbits", lambda bits: 2**bits - 5)  # Its seed when `reset` has none.
    env = gym.make(env_id(game), constant_info=True, observation=observation)
    env = minari.DataCollector(env, record_infos=True)
    endings = []
    for seed in (1, None):
        (_, info), over = env.reset(seed=seed), False
        while not over:
            *_, terminated, truncated, info = env.step(info["action_mask"].argmax())
            over = terminated or truncated
        endings.append(info["ending_number"])
    dataset = env.create_dataset("own-v0")
    assert [episode.infos["ending_number"][-1] for episode in dataset] == endings
    assert_replays(dataset)
