"""The dialogue of `freebooter play`, without a terminal."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from freebooter.envs import load_game
from freebooter.envs.core import Room
from freebooter.playtest import Replay, record_replay
from freebooter.playtest.console import Session, new_game, resumed_game
from freebooter.playtest.console.layout import LEAST_ROOM, frame
from freebooter.playtest.console.menus import menu_of, spellings
from support.tables import GAMES, fullest


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def said(console, line):
    console.enter(line)
    return " ".join(" ".join(console.screen()).split())


def played(console):
    return [action for step in console.session.replay().steps if (action := step.actions[0])]


def wander(game, config, seat, seed, steps):
    """Yields the console at each decision of the house, which often slips."""
    console = new_game(game, config=config, seat=seat, seed=seed, hints="house")
    session, rng = console.session, np.random.default_rng(seed)
    for _ in range(steps):
        if session.over:
            return
        yield console
        slips = [option.action for option in console.menu.options if not option.refusal]
        action = slips[rng.integers(len(slips))]
        session.play(action if rng.random() < 0.15 and action != "retire" else session.advice(console._hints))
        console.menu = menu_of(session)


WANDERS = [(game, fullest(game), 0, 5) for game in GAMES] + [
    ("voyage", None, 1, 3),
    ("backstory", None, 2, 1),
]


@pytest.mark.slow
@pytest.mark.parametrize(("game", "config", "seat", "seed"), WANDERS)
def test_each_screen_fits_shows_every_key_and_keeps_secrets(game, config, seat, seed):
    for count, console in enumerate(wander(game, config, seat, seed, 100)):
        session, interface = console.session, console.session.game.interface
        legal = {name for name, allowed in zip(session.game.actions, session.mask, strict=True) if allowed}
        own = interface.menu(session.state, seat, session.config)
        assert {option.action for option in own.options if not option.refusal} == legal
        keys = [key for option in own.shown() for key in (option.key, *option.aliases)]
        assert len(set(keys)) == len(keys)
        assert not spellings(session.game, own).keys() & {"?", "h", "u", "q", *console._commands}

        lines = frame(session, console.menu, ["News. " * 9] * 9, "A message.", LEAST_ROOM)
        assert len(lines) <= LEAST_ROOM.height
        assert [line for line in lines if len(line) > LEAST_ROOM.width] == []
        unshown = [option.key for option in own.shown() if not option.refusal]
        assert [key for key in unshown if " " not in key and f"[{key}]" not in "".join(lines)] == []

        if count % 20 == 0:
            redrawn = session.context.states(draw=count)[0]
            # Names are public, but are looked up by a key that would give the world away, so it is redrawn.
            if game == "backstory":
                redrawn["name_key"] = session.state["name_key"]
            elif game == "voyage":
                redrawn["realm"]["seed"] = session.state["realm"]["seed"]
            shown = [
                (
                    interface.screen(state, seat, session.config, console.menu, Room(79, 18)),
                    [page(state, seat, session.config) for page in interface.pages.values()],
                )
                for state in (session.state, redrawn)
            ]
            assert shown[0] == shown[1]


@pytest.mark.slow
def test_the_price_on_the_screen_is_the_price_paid():
    paid = set()
    for count, console in enumerate(wander("sectors", None, 0, 2, 60)):
        session, hold = console.session, console.session.state.run.hold
        for option in console.menu.options if count % 3 == 0 and "counter" in console.menu.scene else ():
            if not option.refusal and option.action not in ("retire", "depart"):
                before = int(hold.credits)
                session.play(option.action)
                assert before - hold.credits == option.price.get("credits", 0)
                session.undo()
                paid.add(option.action.partition("_")[0])
    assert paid >= {"buy", "sell", "upgrade", "hire", "train", "shore"}


def test_a_person_who_takes_every_hint_plays_the_bots_episode():
    console = new_game("sailing", config="short", opponents="novice", seed=4)
    console.enter("auto*")
    wanted = record_replay("sailing", ["expert", "novice"], seed=4, config=console.session.config)
    assert console.session.replay().steps == wanted.steps


@pytest.mark.parametrize(
    ("line", "actions"),
    [
        ("+ + e", ["raise_sail", "raise_sail", "end_turn"]),
        ("++", ["raise_sail"] * 2),
        ("+*3", ["raise_sail"] * 3),
        ("+*", ["raise_sail"] * 4),
        ("Turn Left turn_right", ["turn_left", "turn_right"]),
        ("+ m e", ["raise_sail"]),
        ("+ oops e", ["raise_sail"]),
        ("+ l u", ["raise_sail"]),
        ("+ " * 501, []),
    ],
)
def test_a_line_plays_until_something_is_refused(line, actions):
    console = new_game("sailing", seed=3)
    console.enter(line)
    assert played(console) == actions


def test_a_repeat_stops_short_of_a_collision():
    console = new_game("sailing", seed=3, config={"board": {"islands": 0}})
    assert any("Stopped short" in said(console, "+*4") + said(console, "e m*") for _ in range(9))
    assert console.session.state.racers[0].ship.hull == 15
    assert "hits the edge" in said(console, "m")
    assert console.session.state.racers[0].ship.hull < 15


def test_shots_are_typed_as_cells():
    console = new_game("sectors", seed=3, hints="house")
    assert any("COMBAT" in said(console, "auto") for _ in range(300))
    assert "Type a cell from A1 to D4" in said(console, "E5")
    for line, action in [("B3", "plasma_b3"), ("b c2", "beam_c2"), ("a1", "beam_a1"), ("beam D4", "beam_d4")]:
        console.enter(line)
        assert played(console)[-1] == action


def test_a_ban_and_another_scenes_action_are_explained():
    console = new_game("sectors", seed=3, config={"banned": ["buy_fuel"]})
    assert "The config bans it." in said(console, "b3")
    assert "not on offer at the market counter" in said(console, "flee")
    assert "Did you mean depart?" in said(console, "deprat")


def test_a_long_page_is_paged():
    console = new_game("voyage", seed=3)
    assert said(console, "rules").endswith("-- Enter shows more, q goes back --")
    assert "MARKET" in said(console, "q")
    assert not console.left


@pytest.mark.slow
@given(st.lists(st.text() | st.text("mleru+-*?h 0129"), max_size=4))
def test_nothing_typed_breaks_a_game_and_undo_takes_it_all_back(lines):
    console = new_game("sailing", config="short", seed=1)
    start = console.session.state.tobytes()
    for line in lines:
        console.enter(line)
        assert len(console.screen()) <= LEAST_ROOM.height
    while console.session.undo():
        pass
    assert console.session.state.tobytes() == start


def test_a_move_that_is_interrupted_is_not_half_kept():
    def interrupted(obs, mask):
        if before:
            raise KeyboardInterrupt
        return int(mask.argmax())

    game, before = load_game("sailing"), None
    session = Session(game, game.configure({"seats": 2}), [interrupted, None], 1, 3)
    session.play("raise_sail")
    before = session.state.tobytes(), session.replay()
    with pytest.raises(KeyboardInterrupt):
        session.play("end_turn")
    assert (session.state.tobytes(), session.replay()) == before


def test_a_game_whose_view_keeps_the_last_actions_back_still_saves_them(monkeypatch):
    game = load_game("sailing")
    view = game.view
    monkeypatch.setitem(
        vars(game), "view", lambda state, config: view(state, config) | {"last_actions": [None]}
    )
    session = Session(game, game.configure(), [None], 0, 3)
    session.play("raise_sail")
    assert (session.replay().steps[1].actions, session.undo()) == (["raise_sail"], "raise_sail")


def test_two_sessions_never_write_over_each_other():
    first, second = (new_game("sailing", seed=3) for _ in range(2))
    first.enter("+")
    assert "this game is in saves/sailing-3-2.json" in said(second, "l")
    third = resumed_game(first.saves.path)
    third.enter("r")
    first.enter("+")
    kept = {path.name: played(resumed_game(path)) for path in Path("saves").iterdir()}
    assert kept == {
        "sailing-3.json": ["raise_sail", "turn_right"],
        "sailing-3-2.json": ["turn_left"],
        "sailing-3-3.json": ["raise_sail", "raise_sail"],
    }


def test_a_named_copy_stays_as_it_was_and_replaces_no_other_file():
    Path("notes.json").write_text("mine")
    console = new_game("sailing", seed=3)
    assert "Saved a copy as before the mark.json" in said(console, "+ save before the mark")
    assert "exists already" in said(console, "l save notes")
    assert "Not saved" in said(console, "save notes.json/inside")
    assert Path("notes.json").read_text() == "mine"
    assert len(Replay.load("before the mark.json").steps) == 2


def test_a_game_is_kept_elsewhere_if_its_folder_cannot_be_made(monkeypatch, tmp_path):
    monkeypatch.setattr("platformdirs.user_data_path", lambda name: tmp_path / name)
    Path("saves").touch()
    console = new_game("sailing", seed=3)
    assert "this game is in" in said(console, "+")
    assert played(resumed_game(tmp_path / "freebooter/sailing-3.json")) == ["raise_sail"]


def test_paths_may_be_strings():
    new_game("sailing", seed=1, out="mine.json").enter("auto")
    assert resumed_game("mine.json", out="copy.json").session.seed == 1
