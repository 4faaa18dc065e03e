"""OpenSpiel's own NashConv for one of our policies, in the two poker examples. It needs the bench extra."""

import numpy as np

from freebooter.envs.core.engine.batch import Batch
from freebooter.envs.core.engine.driver import LOOK, STEP


def open_spiel_nash_conv(policy):
    """Asks the policy in each of OpenSpiel's information states, by replaying that hand in our game."""
    import pyspiel
    from open_spiel.python.algorithms.exploitability import nash_conv
    from open_spiel.python.policy import TabularPolicy

    game = pyspiel.load_game(f"{policy.game.name}_poker")
    table, batch = TabularPolicy(game), Batch(policy.game, policy.game.configure(), 1, [0, 1])
    first_card = int(policy.game.name == "leduc")  # Its card 0 is no card.
    for row, state in enumerate(table.states):
        batch.request_reset([0], [0])
        batch.advance()
        batch.states["card"][0] = np.add(state.history()[:2], first_card)
        for move in state.full_history()[2:]:
            if move.player == pyspiel.PlayerId.CHANCE:
                batch.states["board"][0] = move.action + first_card
            else:
                batch.tasks[:], batch.actions[:] = STEP, move.action
                batch.advance()
        batch.tasks[:] = LOOK
        obs, mask = (shown.reshape(2, -1)[[state.current_player()]] for shown in batch.advance())
        assert np.flatnonzero(mask).tolist() == state.legal_actions()
        table.action_probability_array[row] = policy.probabilities(obs, mask)[0]
    return float(nash_conv(game, table))
