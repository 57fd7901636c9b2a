"""Hints from the tables in the folder $ENDGAMES. They take 2.2 GB, so only .ci/release runs this."""

import os

import numpy as np

import slideroll
from slideroll import Meaning

OUT_OF_ORDER = [[13, 12, 11, 2], [8, 9, 10, 3], [2, 1, 3, 2], [2, 2, 4, 0]]
IN_ORDER = [[13, 12, 11, 2], [10, 9, 8, 3], [2, 1, 3, 2], [2, 2, 4, 0]]


def test_the_tables_answer_where_the_large_tiles_are_in_order():
    boards, folder = np.array([OUT_OF_ORDER, IN_ORDER, np.fliplr(IN_ORDER)]), os.environ["ENDGAMES"]
    advice = slideroll.hints(boards, endgames=folder, threads=2)
    assert advice.from_table.tolist() == [False, True, True]
    assert advice.meaning.tolist() == [Meaning.SURVIVAL, Meaning.CHANCE, Meaning.CHANCE]
    assert 0.98 < advice.values[1, advice.moves[1]] < 0.995
    np.testing.assert_allclose(advice.values[2], advice.values[1, [2, 1, 0, 3]])
    assert not slideroll.hints(boards).from_table.any()

    for index, board in enumerate(boards):
        hint = slideroll.hint(slideroll.face_values(board), endgames=folder)
        assert (advice.moves[index], advice.goal[index]) == (hint.move, hint.goal or 0)
        np.testing.assert_array_equal(advice.values[index], np.array(hint.values, float))
