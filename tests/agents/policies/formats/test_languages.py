import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from freebooter.agents.policies.formats.languages import LANGUAGES, remark, stem_of

LETTERS = [*'aA12_ .[\\/*?"\n\0éß²攻🙂\u2028\u202e']
NAMES = st.lists(st.sampled_from(LETTERS[:6]) | st.sampled_from(LETTERS), max_size=5).map("".join)


@pytest.mark.parametrize("language", LANGUAGES.values(), ids=LANGUAGES)
@given(st.lists(NAMES, max_size=12))
def test_any_names_become_distinct_identifiers(language, names):
    members = language.members("action", names)
    assert len(set(members)) == len(names)
    assert all(re.fullmatch(r"[A-Z]\w*", member, re.ASCII) for member in members)


def test_a_name_that_is_fine_as_it_is_keeps_its_identifier():
    names = ["go on", "go-on", "go_on_2", "rivals[0].at", "Éclair", "moveLeft", "攻撃", "3rd", "pi"]
    wanted = "GO_ON GO_ON_3 GO_ON_2 RIVALS_0_AT ECLAIR MOVE_LEFT ACTION_6 ACTION_3RD ACTION_PI"
    assert LANGUAGES["gdscript"].members("action", names) == wanted.split()
    assert LANGUAGES["csharp"].members("field", ["at[1][12]", "at[11][2]"]) == ["At1_12", "At11_2"]


@given(NAMES.filter(str.strip))
def test_any_text_makes_a_files_name_and_a_comment_of_one_line(text):
    assert re.fullmatch("[a-z][a-z0-9_]*", stem_of(text))
    assert remark(text).isprintable()
    assert remark(text).endswith(".")
