import copy

import torch

from freebooter.train.ppo.soap import Soap


def problem(rows=8, columns=12):
    """A linear regression whose inputs are nearly all alike, and whose last input is always 0."""
    torch.manual_seed(0)
    inputs = torch.randn(256, 1) + 0.05 * torch.randn(256, columns)
    inputs[:, -1] = 0
    return torch.nn.Linear(columns, rows), inputs, inputs @ torch.randn(columns, rows)


def descend(layer, optimizer, inputs, wanted, steps):
    for _ in range(steps):
        optimizer.zero_grad()
        loss = (layer(inputs) - wanted).square().mean()
        loss.backward()
        optimizer.step()
    return loss.item()


def test_it_fits_inputs_that_move_together_far_sooner_than_adam():
    losses = []
    for make in (Soap, torch.optim.Adam):
        layer, *data = problem()
        losses.append(descend(layer, make(layer.parameters(), lr=0.1), *data, 150))
    assert losses[0] < losses[1] / 10


def test_a_vector_moves_as_under_adam():
    ends = []
    for make, options in ((Soap, {}), (torch.optim.Adam, {"betas": (0.9, 0.99), "eps": 1e-7})):
        layer, *data = problem()
        descend(layer, make([layer.bias], lr=0.1, **options), *data, 30)
        ends.append(layer.bias)
    torch.testing.assert_close(*ends)


def test_a_stored_state_goes_on_to_the_same_bits():
    layer, *data = problem(columns=600)  # One side is too wide to rotate.
    optimizer = Soap(layer.parameters(), lr=0.01)
    descend(layer, optimizer, *data, 15)
    other = copy.deepcopy(layer)
    resumed = Soap(other.parameters(), lr=1)
    resumed.load_state_dict(copy.deepcopy(optimizer.state_dict()))
    descend(layer, optimizer, *data, 15)
    descend(other, resumed, *data, 15)
    assert torch.equal(layer.weight, other.weight)
