import numpy as np
import pytest

from freebooter.agents import Policy
from freebooter.agents.champions import champion_file
from freebooter.agents.policies.formats.vectors import vectors_text
from freebooter.envs import load_game
from support.manual import ROOT


@pytest.mark.slow
def test_a_policy_for_another_role_gets_decisions_of_its_own_seat():
    raider = Policy.load(champion_file(load_game("voyage"), 1))
    config = {"world": str(ROOT / "tests/samples/world-map.json")}
    rows = np.loadtxt(vectors_text(raider, 2, 40, config=config).splitlines())
    assert len(rows) == 50
    assert rows[:, 4 + raider.networks[0].when].all()
