"""What hands and disks do to stored files."""

import copy

from hypothesis import given, settings
from hypothesis import strategies as st

from freebooter.envs.core import UserError

_VALUES = [None, True, -1, 0, 1, 31, 10**6, 10**30, 0.5, 1e308, "", "x", "../x", [], {}, [0, 0], [[]]]
_GONE = object()


@st.composite
def one_edit(draw, stored, *more):
    """A copy of parsed JSON or TOML, with one part removed, or replaced by something odd or from `more`."""
    edited = part = copy.deepcopy(stored)
    while True:
        key = draw(st.sampled_from(list(part) if isinstance(part, dict) else range(len(part))))
        if not (isinstance(part[key], dict | list) and part[key] and draw(st.integers(0, 7))):
            break
        part = part[key]
    part[key] = draw(st.sampled_from([_GONE, *_VALUES, *more]))
    if part[key] is _GONE:
        del part[key]
    return edited


@st.composite
def damaged(draw, whole):
    """The bytes cut off, or with one bit flipped."""
    place = draw(st.randoms(use_true_random=False)).randrange(len(whole) - 2)
    if draw(st.booleans()):
        return whole[:place]
    return whole[:place] + bytes([whole[place] ^ 1 << draw(st.integers(0, 7))]) + whole[place + 1 :]


def accepted_share(attempt, *refusals, effort=1):
    """Fuzz `attempt(draw)`, and return the share of tries that raised no `UserError` or `refusals`.

    `effort` multiplies the number of tries, for files in which few edits are valid.
    """
    accepted = []

    @settings(max_examples=effort * settings().max_examples)
    @given(st.data())
    def fuzz(data):
        try:
            attempt(data.draw)
        except (UserError, *refusals):
            accepted.append(False)
        else:
            accepted.append(True)

    fuzz()
    return sum(accepted) / len(accepted)
