"""A kernel that builds a Python tuple must count references and pass errors on, as C code would."""

import copy
import sys

import numpy as np
import pytest

from games.compiler.memo import SLOTS, Memo, locking_kernel, look_up


@locking_kernel
def _values(address, keys):
    return look_up(address, keys)


def values(memo, *keys):
    return _values(memo.address, np.array(keys, np.int32))


def test_keys_that_share_a_slot_keep_their_own_values():
    memo, keys = Memo(hex), (0, SLOTS, 0, 2**31 - 1, 2 * SLOTS, SLOTS, 7, 7)
    assert values(memo, *keys) == values(memo, *keys) == tuple(map(hex, keys))
    assert values(memo) == ()


def test_an_error_reaches_the_caller_and_no_reference_is_lost_or_left():
    memo = Memo(lambda key: [1 / key])
    before = sys.getrefcount(memo[1])
    for _ in range(3):
        assert values(memo, 1, 1, 1 + SLOTS, 1)[0] is memo[1]
        with pytest.raises(ZeroDivisionError):
            values(memo, 1, 0, 1)
    after = sys.getrefcount(memo[1])
    assert after == before


def test_a_copy_points_at_nothing_of_the_original():
    memo = Memo(lambda key: [key])
    (original,) = values(memo, 5)
    twin = copy.deepcopy(memo)
    assert values(twin, 5)[0] is twin[5] is not original
