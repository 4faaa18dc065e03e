import numpy as np
import pytest

from freebooter.envs.core import UserError
from freebooter.envs.core.jit.backend import STOCK
from freebooter.envs.core.jit.calls import address_of, call_at, type_key
from freebooter.envs.core.jit.compiling import kernel


def _pay(purses, coins):
    if coins < 0:
        raise UserError("No debts.")
    purses[0] += coins


def _relay(address, purses, coins):
    call_at(address, (purses, coins))


pay, relay = kernel(_pay, "test-pay"), kernel(_relay, "test-relay")


def test_a_call_by_address_runs_the_kernel_and_passes_on_its_error():
    purses = np.array([4])
    address = address_of(pay, purses, 0)
    relay(address, purses, 3)
    with pytest.raises(UserError, match="No debts"):
        relay(address, purses, -1)
    assert purses[0] == 7


@pytest.mark.skipif(STOCK, reason="There, Numba picks the code for the types at each call.")
@pytest.mark.parametrize(("purses", "coins"), [(np.zeros(1, np.int8), 3), (np.zeros(1, np.int64), 3.0)])
def test_a_call_with_other_types_is_refused_before_it_runs(purses, coins):
    address = address_of(pay, np.zeros(1, np.int64), 0)
    with pytest.raises(TypeError, match="other types"):
        relay(address, purses, coins)
    assert purses[0] == 0


def test_values_share_a_type_key_only_if_numba_gives_them_one_type():
    grid, frozen = np.zeros((4, 4)), np.zeros((4, 4))
    frozen.flags.writeable = False
    records = [np.zeros(2, [(name, "f8")]) for name in "ab"]
    values = [
        grid,
        grid.T,
        grid[::2],
        grid[0],
        grid.astype("f4"),
        frozen,
        *records,
        1,
        1.0,
        (1, grid),
        (1, 1),
    ]
    assert len({type_key(value) for value in values}) == len(values)
    assert type_key((2, np.ones((3, 5)))) == type_key((1, grid))
