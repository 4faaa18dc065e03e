"""Level sets, rows of episodes and groups of runs."""

import csv
import json
import shutil
import tracemalloc
from dataclasses import replace
from pathlib import Path

import gymnasium as gym
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import trim_mean

from freebooter.agents import load_agent
from freebooter.configs import CHAMPIONS, EVALUATION_SEED
from freebooter.envs import env_id, game_names, load_game
from freebooter.envs.core import UserError
from freebooter.envs.core.chance import FAMILY, TRAINING_SEEDS
from freebooter.envs.voyage.world.pool import atlas_of
from freebooter.playtest import Results, evaluate
from freebooter.playtest.running.episode_rows import write_csv
from freebooter.playtest.running.level_sets import levels_text, parse_levels, unseen_levels

SEEDS = st.integers(0, 50) | st.integers(EVALUATION_SEED - FAMILY, EVALUATION_SEED + 3 * FAMILY)
LEVELS = st.lists(SEEDS, min_size=1).map(tuple) | st.builds(
    lambda first, count, step: range(first, first + count * step, step), SEEDS, *[st.integers(1, 9)] * 2
)


def make_run(folder, seed=0, levels=None):
    folder = Path(folder)
    folder.mkdir(parents=True)
    shutil.copy(CHAMPIONS / "sailing.safetensors", folder / "best.safetensors")
    (folder / "run.json").write_text(json.dumps({"format_version": 1, "seed": seed, "levels": levels}))
    return folder


def read_rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


@given(LEVELS)
def test_a_level_set_survives_as_text(levels):
    assert list(parse_levels(levels_text(levels))) == list(levels)


@given(SEEDS, st.lists(LEVELS, max_size=3))
def test_unseen_levels_share_no_family_with_seen_ones_or_with_training(first, seen):
    unseen = unseen_levels(first + np.arange(5), seen)
    assert not set(unseen // FAMILY) & {level // FAMILY for levels in seen for level in levels}
    assert len(set(unseen)) == 5
    assert unseen.max() < TRAINING_SEEDS


@pytest.mark.parametrize(
    "text", ["", ",", "a", "-3", "3-", "9-3", "1.5", "3,,4", "0:9", "200", "0-" + "9" * 19]
)
def test_bad_levels_are_refused_by_name(cli, text):
    status, out, error = cli("eval", "sailing", "random", f"--levels={text}")
    assert (status, out, "--levels" in error) == (2, "", True)


@pytest.mark.parametrize("levels", [[], range(0), "0-9", 5, [-1], range(2**62)])
def test_bad_levels_are_refused_in_python(levels):
    with pytest.raises(UserError, match="levels"):
        evaluate("sailing", "random", levels=levels)


@pytest.mark.slow
@pytest.mark.parametrize("game", game_names())
def test_an_episode_under_levels_is_the_envs(game):
    rows = list(evaluate(game, "random", levels=[3, 9], episodes=3, seed=7).rows())
    assert [row["level_set"] for row in rows] == ["seen"] * 3 + ["unseen"] * 3
    agent = load_agent(game, "random")
    for row in rows:
        env = gym.make(env_id(game), levels=[3, 9] if row["level_set"] == "seen" else [row["level"]])
        (obs, info), over = env.reset(seed=row["seed"]), False
        while not over:
            action = agent.act(obs, info["action_mask"], env.unwrapped.context())
            obs, _, terminated, truncated, info = env.step(action)
            over = terminated or truncated
        shared = info.keys() & row.keys()
        assert shared > {"level", "score", "ending"}
        if (
            env.unwrapped.context().steps[0] < row["steps"]
        ):  # The other seats played on, and changed the world.
            shared = {"level", "score", "ending"}
        assert {key: info[key] for key in shared} == {key: row[key] for key in shared}


@pytest.mark.slow
def test_jobs_change_nothing_under_levels():
    one, two = (evaluate("sailing", "novice", levels=range(4), episodes=600, jobs=jobs) for jobs in (1, 2))
    assert one == two
    assert list(one.rows()) == list(two.rows())


@pytest.mark.slow
def test_voyages_unseen_levels_are_in_other_worlds():
    rules = load_game("voyage").configure({"history": {"pool": 2}})
    rows = list(evaluate("voyage", "random", config=rules, levels=[0, 1], episodes=6, seed=100).rows())
    seen, unseen = ({id(atlas_of(rules, row["level"])) for row in part} for part in (rows[:6], rows[6:]))
    assert not seen & unseen


@pytest.mark.parametrize("file", ["", "best.safetensors"])
def test_a_runs_own_levels_are_its_seen_ones_and_never_unseen(tmp_path, file):
    run = make_run(tmp_path / "run", levels="0-9") / file
    result = evaluate("sailing", ["random", run], episodes=8, seed=0)
    random, trained = result.agents
    assert (random.generalisation, trained.generalisation.levels) == (None, "0-9")
    assert trained.score == trained.generalisation.unseen.score
    assert all((row["level"] < 10) == (row["level_set"] == "seen") for row in result.rows())
    elsewhere = evaluate("sailing", run, episodes=8, seed=0, levels=[5 * FAMILY])
    assert min(row["level"] for row in elsewhere.rows()) > FAMILY
    assert elsewhere.agents[0].score == elsewhere.agents[0].generalisation.seen.score


def test_the_rows_means_are_the_reports(cli):
    line = (
        "eval sailing novice random --config regatta --seat 1 --episodes 30 --levels 0-4 --json --out a.CSV"
    )
    report, rows = json.loads(cli(*line.split())[1]), read_rows("a.CSV")
    assert len(rows) == 2 * 2 * 30
    for agent in report["agents"]:
        for level_set in ("unseen", "seen"):
            own = [row for row in rows if (row["agent"], row["level_set"]) == (agent["name"], level_set)]
            assert [(int(row["seed"]) - report["seed"], row["seat"]) for row in own] == [
                (place, "1") for place in range(30)
            ]
            scores = agent["generalisation"][level_set]
            means = {"score": scores["score"]["mean"], "success": scores["success_rate"]["mean"]}
            for key, mean in (means | (agent["means"] if level_set == "seen" else {})).items():
                assert np.mean([float(row[key]) for row in own]) == pytest.approx(mean, abs=1e-12)
        assert all(sum(row["ending"] == key for row in own) == n for key, n in agent["endings"].items())


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    names = ["=1+1", "+1", "-1", "@x", "\t=1", " =1", "a;=1", 'b,"c"\n=1', "søn-1"]
    result = evaluate("sailing", dict.fromkeys(names, "random"), episodes=1)
    result.save_csv(tmp_path / "a.csv")
    saved = [row["agent"] for row in read_rows(tmp_path / "a.csv")]
    assert saved == ["'=1+1", "'+1", "'-1", "'@x", "'\t'=1", "' =1", "a;'=1", 'b,"c"\n\'=1', "søn-1"]
    assert [row["agent"] for row in result.rows()] == names


def test_a_csv_never_takes_the_place_of_a_stored_file(cli):
    shutil.copy(CHAMPIONS / "sailing.safetensors", "a.csv")
    status, out, error = cli("eval", "sailing", "random", "--out", "a.csv")
    assert (status, out, "holds a policy" in error) == (2, "", True)
    with pytest.raises(UserError, match="holds a policy"):
        evaluate("sailing", "random", episodes=1).save_csv("a.csv")


@pytest.mark.slow
def test_writing_rows_takes_no_more_memory_for_more_of_them(tmp_path, monkeypatch):
    monkeypatch.setattr("freebooter.playtest.running.episode_rows._CHUNK", 100)
    [played], peaks = evaluate("sailing", "random", episodes=100)._played, []
    for copies in (5, 100):
        many = replace(
            played, results=Results.joined([played.results] * copies), levels=np.arange(100 * copies)
        )
        tracemalloc.start()
        write_csv(tmp_path / f"{copies}.csv", [many])
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert [int(row["episode"]) for row in read_rows(tmp_path / "100.csv")] == list(range(10_000))
    assert peaks[1] < 1.5 * peaks[0]


def test_groups_have_interquartile_means_and_are_compared():
    groups = {"weak": [f"champion:0.{n}" for n in range(5)], "strong": ["expert", "hard", "champion"]}
    result = evaluate("sailing", "random", groups=groups, episodes=100)
    scores, (weak, strong) = [agent.score.mean for agent in result.agents], result.groups
    assert weak.score.mean == pytest.approx(trim_mean(scores[1:6], 0.25))
    assert (weak.minus_first, weak.gap, weak.runs) == (None, None, groups["weak"])
    assert strong.minus_first.score.mean == pytest.approx(strong.score.mean - weak.score.mean)
    assert strong.minus_first.score.above(0)
    assert strong.success_rate.high <= 1
    assert {row["group"] for row in result.rows()} == {"", "weak", "strong"}


@pytest.mark.parametrize("runs", ["runs/ppo-*", "runs", "runs/ppo-0,runs/ppo-1,runs/ppo-2"])
def test_a_group_is_a_pattern_a_folder_or_a_list(cli, runs):
    for seed in range(3):
        make_run(f"runs/ppo-{seed}", seed, "0-4")
    Path("runs/ppo-0.log").touch()
    line = "eval", "sailing", "--group", f"ppo={runs}", "--episodes=10"
    [group] = json.loads(cli(*line, "--json")[1])["groups"]
    assert group["runs"] == [f"runs/ppo-{seed}" for seed in range(3)]
    assert all(one["low"] < one["high"] for one in (group["score"], group["gap"]["score"]))
    assert "Interquartile" in cli(*line)[1]


@pytest.mark.parametrize(
    ("groups", "says"),
    [
        (["a=runs/one"], "two runs or more"),
        (["a=runs/none-*"], "no runs in"),
        (["a=runs"], "both trained with seed 0"),
        (["a=expert,expert"], "the same agent"),
        (["runs"], "NAME=RUNS"),
        (["a="], "NAME=RUNS"),
        (["a=runs", "a=runs"], "twice"),
        ([], "at least one agent"),
    ],
)
def test_a_group_that_has_no_honest_interval_is_refused(cli, groups, says):
    make_run("runs/one")
    make_run("runs/two")
    status, out, error = cli("eval", "sailing", *(f"--group={group}" for group in groups))
    assert (status, out, says in error) == (2, "", True), error
