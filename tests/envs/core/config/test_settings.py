import pytest

from freebooter.envs import game_names, load_game
from freebooter.envs.core import UserError
from freebooter.envs.core.config.settings_files import allowed, leaves
from freebooter.envs.core.config.settings_text import commented_toml

SAILING = load_game("sailing")


@pytest.mark.parametrize("game", game_names())
def test_every_setting_is_described_and_each_preset_reads_back_from_its_toml(game, tmp_path):
    game, path = load_game(game), tmp_path / "rules.toml"
    for key, field, value in leaves(game.configure()):
        assert field.description, key
        assert allowed(field) or isinstance(value, str), key
    for preset in game.presets():
        path.write_text(commented_toml(game.configure(preset)), encoding="utf-8")
        assert game.configure(path) == game.configure(preset)


def test_layers_go_base_then_file_then_assignments():
    config = SAILING.configure({"base": "short", "board": {"islands": 0, "marks": 3}}, ["board.marks=5"])
    assert (config.board.width, config.board.islands, config.board.marks) == (18, 0, 5)


def test_a_file_saved_on_windows_and_typed_in_capitals_reads_the_same(tmp_path):
    path = tmp_path / "rules.toml"
    path.write_bytes(b'\xef\xbb\xbfBase = "Short"\r\n\r\n[WIND]\r\nDirection = "North_East"\r\n')
    assert SAILING.configure(path) == SAILING.configure(
        {"base": "short", "wind": {"direction": "north_east"}}
    )


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"board": {"ilands": 1}}, "Did you mean 'board.islands'"),
        ({"islands": 1}, "Did you mean 'board.islands'"),
        ({"board": {"islands": 99}}, "board.islands must be a whole number from 0 to 40, not 99"),
        ({"board": {"islands": True}}, "board.islands must be a whole number"),
        ({"wind": {"shift_chance": float("nan")}}, "wind.shift_chance must be from 0 to 1"),
        ({"wind": {"multipliers": [1, 1]}}, "wind.multipliers must be a list of 4"),
        ({"wind": 3}, "wind is a group"),
        ({"seats": 2, "SEATS": 3}, "seats is given twice"),
        ({"banned": ["mvoe"]}, "Did you mean 'move'"),
        ("regata", "Did you mean 'regatta'"),
        ("missing.toml", "no file at missing.toml"),
        (3, "not a int"),
    ],
)
def test_a_mistake_is_named(config, message):
    with pytest.raises(UserError, match=message):
        SAILING.configure(config)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"seats = ", "not valid TOML"),
        ("seats = 2".encode("utf-16"), "not UTF-8"),
        (b"#" * 2**21, "limit of 1 MB"),
    ],
    ids=["cut off", "utf-16", "huge"],
)
def test_an_unreadable_file_is_named(tmp_path, content, message):
    (tmp_path / "rules.toml").write_bytes(content)
    with pytest.raises(UserError, match=message):
        SAILING.configure(tmp_path / "rules.toml")
