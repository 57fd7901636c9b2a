"""Networks, and the review of moves."""

import json

import numpy as np
import pytest

import slideroll
from slideroll import Grade, Meaning, Network, Table

TUPLES = [[0, 1, 2, 3], [4, 0]]
BOARDS = np.random.default_rng(1).integers(0, 7, (5, 2, 3, 3))


def trained():
    network = Network((3, 3), TUPLES, odds={2: 1, 4: 1})
    reports = network.train(600, report_every=250)
    assert [report.games for report in reports] == [250, 500, 600]
    assert reports[1].mean_score > reports[0].mean_score and max(reports[0].reached.values()) == 1
    return network


def test_values_are_sums_of_the_weights_that_numpy_reads_from_the_file(tmp_path):
    network = trained()
    network.save(tmp_path / "net")
    data = (tmp_path / "net").read_bytes()
    start = 8 + int.from_bytes(data[:8], "little")
    header, expected = json.loads(data[8:start]), 0
    assert json.loads(header["__metadata__"]["tuples"]) == TUPLES == network.tuples
    for index, cells in enumerate(TUPLES):
        weights = np.frombuffer(
            data[start:][slice(*header[f"tuple.{index}"]["data_offsets"])], "<f4"
        )
        np.testing.assert_array_equal(weights, network.weights(index))
        expected += weights[slideroll.tuple_indices(BOARDS, [cells], symmetric=True)].sum((-2, -1))
    np.testing.assert_allclose(Network.open(tmp_path / "net").values(BOARDS), expected, 0, 1e-2)


def test_hints_by_a_network_are_those_of_expectimax_with_its_odds():
    network = trained()
    for depth in 0, 1:
        advice = slideroll.hints(BOARDS, network=network, depth=depth)
        expected = slideroll.expectimax(BOARDS, network.values, depth=depth, odds={2: 1, 4: 1})
        np.testing.assert_allclose(advice.values, expected.values, 1e-5)
        assert (advice.meaning == Meaning.SCORE).all()


def test_an_update_moves_a_value_and_a_bad_one_changes_nothing(tmp_path):
    network, board = Network((2, 3), "01 2"), [[1, 2, 3], [4, 5, 6]]
    network.update([board, board], [3, 5])
    for boards, changes in ([board, [[0] * 3, [0, 0, 61]]], 1), ([board] * 2, [1, np.nan]):
        with pytest.raises(ValueError):
            network.update(boards, changes)
    assert network.values(board) == 8
    with pytest.raises(ValueError, match="network is for 2x3"):
        slideroll.hints(BOARDS, network=network)
    with pytest.raises(ValueError, match="only 4x4"):
        network.save(tmp_path / "net.w")
    with pytest.raises(FileNotFoundError):
        Network.open(tmp_path / "net.w")


def test_ctrl_c_ends_a_training_and_keeps_what_it_learnt(ctrl_c_after):
    network = Network((3, 3), TUPLES)
    ctrl_c_after(0.5)
    with pytest.raises(KeyboardInterrupt):
        network.train(2**60)
    assert network.weights(0).any()


def test_a_review_gives_each_move_its_share_of_the_chance():
    table, boards = Table.build("2x3", goal=32), [[[3, 3, 1], [4, 0, 1]], [[3, 2, 1], [1, 0, 1]]]
    chances = table.probe(boards).values
    review = slideroll.review(boards, np.nanargmin(chances, 1), table=table)
    kept = np.nanmin(chances, 1) / np.nanmax(chances, 1)
    np.testing.assert_allclose(review.shares_lost, 1 - kept)
    assert review.accuracy == pytest.approx(kept.prod()) and review.grades.max() >= Grade.SLIP
    own = slideroll.review(boards, slideroll.hints(boards).moves)
    assert (own.grades.tolist(), own.accuracy) == ([Grade.BEST] * 2, None)
    with pytest.raises(ValueError, match=r"boards\[0\]: move 1 is not legal"):
        slideroll.review([[[1, 2], [0, 0]]], [1])
