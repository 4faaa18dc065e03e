"""Exported source under real compilers. C# and GDScript run where Mono and Godot 3 are installed."""

import re
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Annotated

import numpy as np
import pytest

from freebooter.agents import Network, Policy, export
from freebooter.agents.policies.formats.languages import LANGUAGES
from freebooter.agents.policies.formats.lapses import unfitted
from freebooter.agents.policies.formats.source import to_source
from freebooter.envs import load_game
from freebooter.envs.core import Record, Seen
from support.engines import ENGINES, failures, run
from support.manual import ROOT, blocks

pytestmark = pytest.mark.slow
each_language = pytest.mark.parametrize("language", LANGUAGES)


def need(language):
    if language in ("csharp", "gdscript") and not ENGINES[language].is_installed:
        pytest.skip(f"Nothing here runs {language}.")


def small_policy(name, activation, samples):
    game, rng = load_game(name), np.random.default_rng(0)
    networks = [Network.of(game, scene) for scene in game.assets.scenes] or [Network.whole(game)]
    for network in networks:
        for shape in pairwise([len(network.fields), 7, 5, len(network.actions)]):
            network.layers.append((rng.normal(0, 0.7, shape), rng.normal(0.3, 0.3, shape[1])))
    return Policy(game, networks, activation, {}, {}, samples=samples)


@pytest.fixture(scope="module", params=[("sailing", "relu", False), ("sectors", "tanh", True)], ids=str)
def spoilt(request, tmp_path_factory):
    """An export whose vectors have CRLF, a wrong action, a logit that is one bit off, and a short line."""
    folder = tmp_path_factory.mktemp("export")
    vectors = export(
        small_policy(*request.param), list(LANGUAGES), out=folder, name="bot", temperature=3
    ).vectors
    lines = [line.split() for line in vectors.read_text().splitlines()]
    assert len([line for line in lines if line[0] != "#"]) == 250
    assert len({line[0] for line in lines}) > 5
    lines[10][0] = str(int(lines[10][0]) ^ 1)
    lines[11][-1] = f"{np.nextafter(np.float32(lines[11][-1]), np.float32(np.inf)):.9g}"
    del lines[12][-1]
    vectors.write_text("".join(" ".join(line) + "\n" for line in lines), newline="\r\n")
    return folder


@each_language
def test_it_passes_every_vector_but_the_three_that_were_spoilt(spoilt, language):
    need(language)
    assert failures(language, spoilt, "bot") == 3


class Awkward(Record):
    names: Annotated[float, Seen("Ends a comment */ or a line \\", 0, 10)]
    pi: Annotated[float, Seen('Breaks\nout\u2028of it ??/ """', -0.1, 0.1)]
    größe: Annotated[float, Seen("Größe </script> {{ 1 / 0 }}", 0, np.inf, typical=4)]


ACTIONS = [
    "class",
    "go on",
    "go_on",
    "GoOn",
    "2",
    '"; exit(1); //',
    "*/ \\",
    "??/",
    "攻撃",
    "a\nb",
    "é🙂",
    "inf",
]
# Each prints the actions' names as UTF-8 in hex, then the choices for: `names` at 9, at 1, at 11 and at NaN,
# no scene, nothing legal, a skill of 2, and a lapse. At full skill the lapse is 1, as Godot's can be.
PROGRAMS = {
    "c": """#include <math.h>
#include <stdio.h>
#include "POLICY"
static void play(float names, float pi, bool open, double skill) {
    float fields[GAME_3_D_FIELDS] = {0};
    bool legal[GAME_3_D_ACTIONS] = {0};
    fields[GAME_3_D_FIELD_NAMES] = names, fields[GAME_3_D_FIELD_PI] = pi;
    legal[GAME_3_D_ACTION_CLASS] = legal[GAME_3_D_ACTION_GO_ON_2] = legal[GAME_3_D_ACTION_INF] = open;
    printf("%d\\n", STEM_choose_with_skill(fields, legal, skill, skill < 1 ? 0.9 : 1, 0.9));
}
int main(void) {
    for (int action = 0; action < GAME_3_D_ACTIONS; action++, puts(""))
        for (const char *at = STEM_action_names[action]; *at; at++) printf("%02x", *at & 255);
    play(9, 0.1f, 1, 1), play(1, 0.1f, 1, 1), play(11, 0.1f, 1, 1), play(NAN, 0.1f, 1, 0.5);
    play(9, 0, 1, 1), play(9, 0.1f, 0, 1), play(9, 0.1f, 1, 2), play(1, 0.1f, 1, 0.5);
}
""",
    "csharp": """using System;
class Program {
    static void Play(float names, float pi, bool open, double skill) {
        var fields = new float[TYPE.FieldCount];
        var legal = new bool[TYPE.ActionCount];
        fields[(int)TYPE.Field.Names] = names; fields[(int)TYPE.Field.Pi] = pi;
        legal[(int)TYPE.Action.Class] = legal[(int)TYPE.Action.GoOn_2] = legal[(int)TYPE.Action.Inf] = open;
        try { Console.WriteLine((int)TYPE.ChooseWithSkill(fields, legal, skill, skill < 1 ? 0.9 : 1, 0.9)); }
        catch (ArgumentException) { Console.WriteLine(-1); }
    }
    static void Main() {
        foreach (var bytes in Array.ConvertAll(TYPE.ActionNames, System.Text.Encoding.UTF8.GetBytes))
            Console.WriteLine(BitConverter.ToString(bytes).Replace("-", ""));
        Play(9, 0.1f, true, 1); Play(1, 0.1f, true, 1); Play(11, 0.1f, true, 1);
        Play(float.NaN, 0.1f, true, 0.5);
        Play(9, 0, true, 1); Play(9, 0.1f, false, 1); Play(9, 0.1f, true, 2); Play(1, 0.1f, true, 0.5);
    }
}
""",
    "gdscript": """extends SceneTree
const Policy = preload("res://POLICY")
func play(names, pi, open, skill):
	var policy = Policy.new()
	var fields = policy.new_fields()
	var legal = policy.new_legal()
	fields[Policy.Field.NAMES] = names
	fields[Policy.Field.FIELD_PI] = pi
	for action in [Policy.Action.CLASS, Policy.Action.GO_ON_2, Policy.Action.ACTION_INF]:
		legal[action] = open
	print(policy.choose_with_skill(fields, legal, skill, 0.9 if skill < 1 else 1, 0.9))
func _init():
	for name in Policy.ACTION_NAMES:
		print(name.to_utf8().hex_encode())
	play(9, 0.1, true, 1); play(1, 0.1, true, 1); play(11, 0.1, true, 1); play(NAN, 0.1, true, 0.5)
	play(9, 0, true, 1); play(9, 0.1, false, 1); play(9, 0.1, true, 2); play(1, 0.1, true, 0.5)
	quit()
""",
    "js": """import * as policy from "./POLICY";
function play(names, pi, open, skill) {
  const fields = policy.newFields(), legal = policy.newLegal(), { Field, Action } = policy;
  fields[Field.NAMES] = names, fields[Field.PI] = pi;
  legal[Action.CLASS] = legal[Action.GO_ON_2] = legal[Action.INF] = open;
  try { console.log(policy.chooseWithSkill(fields, legal, skill, skill < 1 ? 0.9 : 1, 0.9)); }
  catch (error) { console.log(error instanceof RangeError ? -1 : error); }
}
for (const name of policy.ACTION_NAMES) console.log(Buffer.from(name).toString("hex"));
play(9, 0.1, true, 1), play(1, 0.1, true, 1), play(11, 0.1, true, 1), play(NaN, 0.1, true, 0.5);
play(9, 0, true, 1), play(9, 0.1, false, 1), play(9, 0.1, true, 2), play(1, 0.1, true, 0.5);
""",
}


def write(policy, language, folder, stem):
    text = to_source(policy, LANGUAGES[language], stem, unfitted(policy.game, np.inf))
    (folder / LANGUAGES[language].file_name(stem)).write_text(text, encoding="utf-8")


@each_language
def test_names_stay_text_fields_are_in_the_games_units_and_bad_input_is_refused(language, tmp_path):
    need(language)
    actions = {name: name for name in ACTIONS}
    game = replace(
        load_game("sailing"), name="3d\n*/", observation=Awkward, actions=actions, resignations=(11,)
    )
    # `class` wins while `names` is below 5. Action 1 would beat it, and is never legal.
    layer = np.array([[0, 0, 16.0]]), np.array([5, 99, 0.0])
    write(
        Policy(game, [Network("*/", 1, [0], [0, 1, 2], [layer])], "relu", {}, {}),
        language,
        tmp_path,
        "game_3_d",
    )
    printed = run(language, tmp_path, "game_3_d", PROGRAMS[language]).split()
    assert [bytes.fromhex(name).decode() for name in printed[: len(ACTIONS)]] == ACTIONS
    assert list(map(int, printed[len(ACTIONS) :])) == [2, 0, -1, -1, -1, -1, -1, 2]


def test_the_how_to_plays_pig_in_godot(tmp_path):
    """A policy that holds at 20 is as good as the script's other player, until it has lapses."""
    need("gdscript")
    game = load_game(str(ROOT / "examples/pig.py"))
    at_risk, layer = game.layout.names.index("at_risk"), (np.array([[16.0, 0]]), np.array([0, 19.5]))
    write(
        Policy(game, [Network("all", None, [at_risk], [0, 1], [layer])], "relu", {}, {}),
        "gdscript",
        tmp_path,
        "pig",
    )
    (script,) = (one for one in blocks(ROOT / "docs/how-to/agents/godot.md") if one.title == "table.gd")
    Path(tmp_path, script.title).write_text(script.text)
    main = 'extends SceneTree\nfunc _init():\n\troot.add_child(load("res://table.gd").new())\n\tquit()\n'
    easy, normal, hard, full = map(int, re.findall(r"wins (\d+)", run("gdscript", tmp_path, "pig", main)))
    assert easy < normal < full
    assert easy < hard
    assert 80 < full < 120
