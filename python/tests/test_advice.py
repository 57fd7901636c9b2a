"""`hints`, `expectimax` and tables."""

import errno
import inspect

import numpy as np
import plain
import pytest

import slideroll
from slideroll import Meaning, Table

USUAL = {1: 0.9, 2: 0.1}
OVER = [[1, 2, 1], [2, 1, 2]]


def random_boards(*shape):
    return np.random.default_rng(1).choice([0, 0, 1, 1, 2, 3, 4, 5], shape)


def assert_advice(advice, values, tolerance=1e-9):
    np.testing.assert_allclose(advice.values, values, rtol=tolerance, atol=tolerance)
    comparable = np.nan_to_num(advice.values, nan=-np.inf)
    chosen = np.take_along_axis(comparable, np.expand_dims(advice.moves, -1), -1)
    assert np.array_equal(chosen[..., 0], comparable.max(axis=-1))


@pytest.mark.parametrize("shape", [(4, 4), (2, 3), (5, 5), (9, 2)])
@pytest.mark.parametrize("threads", [1, 3])
def test_hints_are_those_of_each_board_alone(shape, threads):
    boards = random_boards(5, 8, *shape)
    advice = slideroll.hints(boards, effort=3000, threads=threads)
    assert advice.from_table.shape == (5, 8) and not advice.from_table.any()
    for index in np.ndindex(5, 8):
        hint = slideroll.hint(slideroll.face_values(boards[index]), effort=3000)
        assert advice.moves[index] == (hint.move or 0)
        np.testing.assert_array_equal(advice.values[index], np.array(hint.values, float))
        assert (~np.isnan(advice.values[index])).tolist() == plain.mask(boards[index])


def test_one_board_gives_one_move_and_a_lost_game_no_value():
    for moves, values in slideroll.hints(OVER), slideroll.expectimax(OVER, lambda _: 1 / 0):
        assert (moves, moves.shape, values.shape) == (0, (), (4,)) and np.isnan(values).all()
    assert slideroll.hints(np.zeros((0, 4, 4), int)).values.shape == (0, 4)


def test_the_odds_change_the_hints():
    boards = random_boards(20, 3, 3)
    assert (slideroll.hints(boards).moves != slideroll.hints(boards, odds={16: 1}).moves).any()


def test_endgames_are_not_built_for_a_game_that_they_do_not_serve(tmp_path):
    boards = random_boards(3, 3, 3)
    with pytest.warns(UserWarning, match="serve only 4x4"):
        advice = slideroll.hints(boards, endgames=tmp_path / "tables")
    assert_advice(advice, slideroll.hints(boards).values)
    assert not list(tmp_path.iterdir())
    (tmp_path / "file").touch()
    with pytest.raises(OSError, match="file"):
        slideroll.hints(random_boards(4, 4), endgames=tmp_path / "file")


@pytest.mark.parametrize(
    ("shape", "depth", "cut_off", "odds"),
    [
        ((4, 4), 0, 0, USUAL),
        ((4, 4), 1, 0, USUAL),
        ((2, 3), 2, 0, {1: 0.25, 3: 0.75}),
        ((2, 3), 3, 0.07, USUAL),
        ((1, 9), 1, 0, USUAL),
    ],
)
def test_expectimax_is_the_plain_recursion(shape, depth, cut_off, odds):
    boards, batches = random_boards(2, 3, *shape), []
    # Some estimates are negative, and so worse than losing.
    weights = np.random.default_rng(2).normal(0, 5, shape)

    def value(ends):
        batches.append(ends.copy())
        return (ends * weights).sum(axis=(-2, -1))

    tiles = {2**exponent: share for exponent, share in odds.items()}
    advice = slideroll.expectimax(boards, value, depth=depth, cut_off=cut_off, odds=tiles)
    (batch,) = batches
    assert len(np.unique(batch, axis=0)) == len(batch)
    rows = [[plain.move_values(one, value, depth, odds, cut_off) for one in row] for row in boards]
    assert_advice(advice, rows)


def test_a_large_search_asks_for_its_values_in_parts():
    boards, calls = random_boards(3000, 4, 4), []

    def value(ends):
        calls.append(len(ends))
        return (ends == 0).sum(axis=(1, 2), dtype=np.float32)[:, None]

    advice = slideroll.expectimax(boards, value)
    assert 1 < len(calls) < 30
    np.testing.assert_array_equal(
        advice.values[-5:], slideroll.expectimax(boards[-5:], value).values
    )


def test_one_deep_board_asks_for_its_values_in_parts():
    board, calls = slideroll.exponents([[32, 16, 8, 2], [4, 2, 0, 0], [2, 0, 0, 0], [0] * 4]), []

    def value(ends):
        calls.append(len(ends))
        return -plain_score(ends)

    # A tile of 2**n has earned (n - 1) * 2**n, so with only 2s to spawn, every line has one value.
    def plain_score(boards):
        return (slideroll.face_values(boards) * (boards - 1.0)).sum(axis=(-2, -1))

    advice = slideroll.expectimax(board, value, depth=6, odds={2: 1})
    assert max(calls) == 32_768 and len(calls) > 4
    assert np.nanmax(abs(advice.values + plain_score(board))) < 1e-6


@pytest.mark.parametrize(
    ("value", "options", "error", "cause"),
    [
        (lambda ends: 1.0, {}, ValueError, "a number for each"),
        (lambda ends: ["a"] * len(ends), {}, ValueError, "a number for each"),
        (lambda ends: [np.nan] * len(ends), {}, ValueError, "not finite"),
        (lambda ends: 1 / 0, {}, ZeroDivisionError, "division"),
        (3, {}, TypeError, "must be a function"),
        (len, {"cut_off": np.nan}, ValueError, "not a probability"),
        (len, {"depth": -1}, ValueError, "depth is -1"),
    ],
)
def test_a_bad_value_function_names_its_fault(value, options, error, cause):
    with pytest.raises(error, match=cause):
        slideroll.expectimax([[1, 1], [0, 2]], value, **options)


def test_a_table_has_the_values_of_playing_every_game_out(tmp_path):
    built = Table.build("2x2", odds={2: 1, 4: 1})
    built.save(tmp_path / "table")
    boards = np.array([[[4, 3], [1, 1]], [[4, 3], [2, 2]], [[1, 2], [2, 1]]])
    values = [plain.move_values(board, None, 99, {1: 0.5, 2: 0.5}) for board in boards]
    for table in built, Table.open(tmp_path / "table"):
        assert (table.formation, table.goal, table.value) == (". . / . .", None, built.value)
        assert_advice(table.probe(boards), values, 1e-4)
        assert table.probe(boards).from_table.tolist() == [True] * 3


def test_a_table_with_a_name_reads_large_tiles_as_players_write_them():
    table = Table.build("free3", goal=16)
    board = table.read("ffff33fff0ffffff")
    assert board[1, :2].tolist() == [3, 3] and len(set(board.flat)) == 15
    assert (table.formation, table.probe(board).values[0]) == ("free3", 1)
    with pytest.raises(ValueError, match="one board"):
        table.read("x 2 / 2 2\nx 2 / 2 2")


def test_hint_and_hints_take_the_same_options_and_say_what_their_values_are():
    options = [list(inspect.signature(f).parameters)[1:] for f in (slideroll.hint, slideroll.hints)]
    assert options[0] == options[1]
    # It fits the table; it does not; and every line of play is lost.
    boards = [[[7, 6, 1], [3, 3, 2]], [[0, 0, 1], [0, 0, 1]], [[9, 3, 7], [6, 8, 0]]]
    table = Table.build("XX./...", goal=16)
    advice = slideroll.hints(boards, table=table)
    assert advice.meaning.tolist() == [Meaning.CHANCE, Meaning.ORDER, Meaning.SCORE]
    assert (advice.goal.tolist(), advice.from_table.tolist()) == ([16, 0, 0], [True, False, False])
    for index, board in enumerate(slideroll.face_values(boards)):
        hint = slideroll.hint(board, table=[table])
        assert (hint.move, hint.meaning) == (advice.moves[index], advice.meaning[index])
        assert (hint.goal or 0, hint.from_table) == (advice.goal[index], advice.from_table[index])
    with pytest.raises(TypeError, match="Table.open"):
        slideroll.hints(boards, table="corner.table")


def test_thinking_is_no_stop_but_a_time_limit_is():
    boards = random_boards(2, 4, 4)
    assert slideroll.hints(boards, think=0.01).stopped.tolist() == [False] * 2
    assert slideroll.hints(boards, time_limit=0).stopped.tolist() == [True] * 2
    assert not slideroll.hint(slideroll.face_values(boards[0]), think=0.01).stopped


def test_a_probe_marks_what_it_cannot_answer():
    # It wins; it does not fit; and its only move shifts a locked tile.
    boards = [[[7, 6, 1], [3, 3, 2]], [[0, 0, 1], [0, 0, 1]], [[7, 6, 1], [0, 0, 0]]]
    advice = Table.build("XX./...", goal=16).probe(boards)
    assert (advice.from_table.tolist(), advice.moves.tolist()) == ([True, False, True], [0, 0, 3])
    np.testing.assert_array_equal(advice.values[1:], [[np.nan] * 4, [np.nan] * 3 + [0]])

    table, far = Table.build("2x3"), [[11, 0, 0], [0, 0, 1]]
    assert table.probe(far).from_table and not table.probe(far).stopped
    for advice in table.probe(far, time_limit=0), table.probe(far, memory=1000):
        assert advice.stopped and not advice.from_table and plain.mask(far)[advice.moves]


def test_ctrl_c_ends_a_probe_of_a_board_that_the_build_never_reached(ctrl_c_after):
    table = Table.build("2x3")
    ctrl_c_after(0.2)
    with pytest.raises(KeyboardInterrupt):
        table.probe([[[11, 0, 0], [0, 0, 1]]] * 200)


def test_expectimax_can_leave_rewards_out():
    def chance(ends):
        return np.full(len(ends), 0.5)

    advice = slideroll.expectimax(
        [[[3, 3, 0], [0, 0, 0]], [[9, 3, 7], [6, 8, 0]]], chance, depth=3, rewards=False
    )
    np.testing.assert_allclose(advice.values, [[0.5, np.nan, 0.5, 0.5], [np.nan, np.nan, 0, 0]])


def test_a_table_has_the_published_chance():
    table = Table.build("2x2", goal=32, threads=1)
    assert (table.goal, table.value) == (32, pytest.approx(0.0828873, abs=1e-6))


def test_a_file_error_has_its_number_and_its_file(tmp_path):
    path = tmp_path / "no" / "table"
    for call in Table.open, Table.build("2x2").save:
        with pytest.raises(FileNotFoundError) as caught:
            call(path)
        assert (caught.value.errno, caught.value.filename) == (errno.ENOENT, str(path))


def test_tables_refuse_with_the_cause(tmp_path):
    (tmp_path / "notes").write_text("these are notes, and no table" * 9)
    for call, error, cause in [
        (lambda: Table.build("5x5"), ValueError, "4"),
        (lambda: Table.build((3, 3)), TypeError, "such as '3x3'"),
        (lambda: Table.build("2x2", goal=5), ValueError, "goal"),
        (lambda: Table.build("3x3", memory=1000), MemoryError, "MiB"),
        (lambda: Table("3x3"), TypeError, "Table.build"),
        (lambda: Table.open(tmp_path / "none"), FileNotFoundError, "none"),
        (lambda: Table.open(tmp_path / "notes"), ValueError, "notes"),
        (lambda: Table.build("2x2").save(tmp_path / "no" / "folder"), OSError, "folder"),
        (lambda: Table.build("2x2").probe([[OVER]]), ValueError, "another shape"),
    ]:
        with pytest.raises(error, match=cause):
            call()
