import itertools
import pickle
import struct
import zlib

import numpy as np
import plain
import pytest

import slideroll
from slideroll import Move

BOARD = [[8, 4, 2], [0, 0, 0], [2, 0, 0]]
GRID = [[1, 2, 2], [5, 2, 6]]
HARD = 2 ** np.random.default_rng(1).integers(1, 11, (64, 64))


def test_the_best_tile_is_that_of_trying_every_play():
    rng = np.random.default_rng(1)
    for board in rng.integers(0, 4, (10, 3, 4)):
        best = board.max()
        for play in itertools.product(range(4), repeat=3):
            after = board
            for action in play:
                after = plain.slide(after, action)[0]
            best = max(best, after.max())
        assert slideroll.best_tile(np.where(board, 2**board, 0), 3) == 2**best


def test_a_play_is_the_shortest_unless_any_will_do():
    moves = (Move.RIGHT, Move.UP, Move.LEFT, Move.LEFT)
    assert slideroll.best_play(BOARD) == slideroll.Play(16, moves, 16, True, True)
    quick = slideroll.best_play(HARD[:20, :20], 255, shortest=False)
    assert quick.exact and not quick.shortest and quick.tile == 65536


@pytest.mark.parametrize("dtype", ["i1", "u1", "<i2", ">u4", "i8", "u8", object])
def test_any_integer_dtype_and_order_reads_alike(dtype):
    board = np.array(BOARD, dtype)
    for form in (np.asfortranarray(board), board.repeat(2, 1)[:, ::2], board[::-1].copy()[::-1]):
        assert slideroll.best_play(form) == slideroll.best_play(BOARD)
        assert slideroll.dice_score(form, 99) == slideroll.dice_score(BOARD, 99)


def test_a_time_limit_says_that_the_result_is_unproven():
    with pytest.warns(slideroll.UnprovenWarning, match="unproven"):
        assert slideroll.best_tile(HARD, 30, time_limit=0.01) >= 1024
    play = slideroll.best_play(HARD, 30, time_limit=0)
    assert not play.exact and play.tile < play.upper_bound
    assert slideroll.hint(BOARD, effort=2**64 - 1, time_limit=0).stopped


def test_a_hint_values_the_legal_moves():
    hint = slideroll.hint([[2, 4, 8], [4, 8, 16], [0, 0, 2]])
    assert [value is not None for value in hint.values] == [True, False, False, True]
    assert hint.values[hint.move] == max(hint.values[0], hint.values[3]) and not hint.stopped
    assert slideroll.hint([[2, 4], [4, 2]]) == slideroll.Hint(None, (None,) * 4, False)


def test_an_observation_becomes_a_board():
    assert slideroll.face_values(np.array([[0, 1], [9, 60]], np.uint8)).tolist() == [
        [0, 2],
        [512, 2**60],
    ]
    assert slideroll.face_values(3) == 8


def test_exponents_undo_face_values():
    every = np.arange(61).reshape(1, 61)
    found = slideroll.exponents(slideroll.face_values(every))
    assert (found.dtype, found.tolist()) == (np.uint8, every.tolist())
    assert slideroll.exponents(2048) == 11
    for tile in 1, 6, -2, 2**60 + 1, 2**61:
        with pytest.raises(ValueError, match=rf"tiles\[0, 1\] is {tile}, not 0 or a power"):
            slideroll.exponents([[2, tile]])
    with pytest.raises(ValueError, match="tiles is 3"):
        slideroll.exponents(3)


@pytest.mark.parametrize("largest", [32, 64, 2048])
@pytest.mark.parametrize(
    "call",
    [
        slideroll.hints,
        slideroll.afterstates,
        slideroll.spawn,
        slideroll.all_spawns,
        slideroll.symmetries,
        slideroll.canonical,
        slideroll.picture,
        lambda boards: slideroll.tuple_indices(boards, [[0]]),
        lambda boards: slideroll.expectimax(boards, lambda ends: ends[:, 0, 0]),
    ],
)
def test_tiles_are_not_taken_for_exponents(call, largest):
    tiles = [[largest, 16, 8, 2], [4, 2, 0, 0], [2, 0, 0, 0], [0, 0, 0, 0]]
    with pytest.raises(ValueError, match=rf"boards\[0, 0\] is {largest}.*exponents\(tiles\)"):
        call(tiles)
    with pytest.raises(ValueError, match=r"boards\[1, 0, 0\]"):
        call(np.array([np.full((4, 4), 3), tiles]))
    call(slideroll.exponents(tiles))


def test_exponents_that_a_game_could_make_are_not_taken_for_tiles():
    board = [[8, 4], [0, 0]]
    with pytest.raises(ValueError, match="no such game passes 5"):
        slideroll.hints(board)
    assert slideroll.hints(board, odds={16: 1, 32: 1}).moves == Move.DOWN
    assert slideroll.hints([[8, 3], [0, 0]]).moves == Move.DOWN
    assert slideroll.afterstates(board).legal.tolist() == plain.mask(np.array(board))


@pytest.mark.parametrize("connectivity", [4, 8])
def test_every_true_byte_is_the_same_value(connectivity):
    grid = np.array([[1, 255], [0, 2]], np.uint8).view(bool)
    labels, sizes = slideroll.label_regions(grid, connectivity=connectivity)
    assert (labels.tolist(), sizes.tolist()) == ([[0, 0], [1, 0]], [3, 1])


def test_the_die_rolls_as_by_hand():
    steps = slideroll.dice_steps(GRID, 2)
    assert (steps.cells.tolist(), steps.points.tolist()) == ([[0, 1], [1, 1]], [6, 6])
    assert steps.moves.tolist() == [Move.RIGHT, Move.DOWN]
    assert steps.faces[0].tolist() == [4, 2, 1, 5, 6, 3]
    options = {"die": (1, 5, 3, 2, 4, 6), "start": (1, 2), "heading": "N"}
    steps = slideroll.dice_steps(GRID, 20_000, **options)
    assert (steps.cells[0].tolist(), steps.faces[0].tolist()) == ([0, 2], [2, 1, 3, 6, 4, 5])
    assert slideroll.dice_score(GRID, 20_000, **options) == steps.points.sum()
    assert slideroll.dice_score(np.full((40, 50), 255), 2**64 - 1) == (2**64 - 1) * 255 * 2000


def test_regions_are_labelled_in_reading_order():
    labels, sizes = slideroll.label_regions([[7, 3, 7], [7, 7, 7], [0, 0, 5]])
    assert (labels.tolist(), sizes.tolist()) == ([[0, 1, 0], [0, 0, 0], [2, 2, 3]], [5, 1, 2, 1])


def test_a_walk_goes_on_from_its_last_step():
    grid = np.random.default_rng(1).integers(1, 7, (3, 4))
    whole, options, done = slideroll.dice_steps(grid, 120), {}, 0
    for rolls in range(16):
        part = slideroll.dice_steps(grid, rolls, **options)
        for ours, expected in zip(part, whole, strict=True):
            assert np.array_equal(ours, expected[done : done + rolls])
        options, done = pickle.loads(pickle.dumps(part)).end, done + rolls
    assert len(whole) == 4


@pytest.mark.parametrize("connectivity", [4, 8])
@pytest.mark.parametrize("dtype", [bool, "i1", "u1", "<i2", ">u2", "i4", "u4", "i8", "u8"])
def test_regions_of_any_dtype_are_those_of_a_flood_fill(dtype, connectivity):
    rng = np.random.default_rng(1)
    # Values that differ only in their highest bits, and small ones.
    top = 1 << 8 * np.dtype(dtype).itemsize - 2
    for choices in [0, top, -top], [0, 1, 2]:
        grid = rng.choice(choices, (9, 7)).astype(dtype).T
        expected = plain.regions(grid, connectivity == 8)
        for given in [grid] if dtype == "u8" else [grid, grid.tolist()]:
            labels, sizes = slideroll.label_regions(given, connectivity=connectivity)
            assert labels.tolist() == expected.tolist()
            assert sizes.tolist() == np.bincount(expected.ravel()).tolist()


@pytest.mark.parametrize("leading", [(), (2, 3), (2, 0, 3)])
def test_leading_axes_are_kept(leading):
    boards = np.random.default_rng(1).integers(0, 4, (*leading, 3, 3))
    for call in [
        slideroll.afterstates,
        slideroll.canonical,
        lambda some: [
            slideroll.symmetries(some),
            slideroll.spawn(some, 1),
            slideroll.picture(some),
        ],
        lambda some: [slideroll.tuple_indices(some, [[0, 1]], symmetric=True)],
    ]:
        for ours, flat in zip(call(boards), call(boards.reshape(-1, 3, 3)), strict=True):
            assert ours.shape == leading + flat.shape[1:] and ours.tobytes() == flat.tobytes()
    spawns = slideroll.all_spawns(boards), slideroll.all_spawns(boards.reshape(-1, 3, 3))
    assert all(map(np.array_equal, *spawns))


@pytest.mark.parametrize("shape", [(4, 4), (2, 3), (5, 5), (9, 9)])
def test_symmetries_map_boards_moves_and_tuples(shape):
    boards = np.random.default_rng(1).choice([0, 1, 1, 2, 9, 20], (10, *shape))
    tuples, moves = [[0, 1, 5], [4], [3, 2, 1, 0]], slideroll.symmetry_moves()
    for board, forms in zip(boards, slideroll.symmetries(boards), strict=True):
        least, which = slideroll.canonical(board)
        assert (
            np.array_equal(least, forms[which]) and (slideroll.canonical(forms)[0] == least).all()
        )
        for symmetry, action in itertools.product(range(len(forms)), range(4)):
            after = slideroll.symmetries(plain.slide(board, action)[0])[symmetry]
            assert np.array_equal(plain.slide(forms[symmetry], moves[symmetry, action])[0], after)
        for bits in 3, 5:
            cells = np.minimum(forms, 2**bits - 1).reshape(len(forms), -1).tolist()
            expected = [
                [sum(form[cell] << bits * at for at, cell in enumerate(one)) for one in tuples]
                for form in cells
            ]
            assert slideroll.tuple_indices(board, tuples, bits=bits).tolist() == expected[0]
            every = slideroll.tuple_indices(board, tuples, bits=bits, symmetric=True)
            assert every.tolist() == expected


def test_a_notebook_gets_the_picture_as_a_png():
    picture = slideroll.picture([[1, 0, 11]])
    png, chunks = picture._repr_png_(), {}
    assert png[:8] == b"\x89PNG\r\n\x1a\n"
    rest = png[8:]
    while rest:
        end = 8 + int.from_bytes(rest[:4], "big")
        assert int.from_bytes(rest[end : end + 4], "big") == zlib.crc32(rest[4:end])
        chunks[rest[4:8]], rest = rest[8:end], rest[end + 4 :]
    assert struct.unpack(">II", chunks[b"IHDR"][:8]) == (244, 84)
    rows = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), np.uint8).reshape(84, -1)
    assert not rows[:, 0].any() and rows[:, 1:].tobytes() == picture.tobytes()
    many = slideroll.picture(np.ones((5, 1, 1), int))._repr_png_()
    assert struct.unpack(">II", many[16:24]) == (4 * 92, 2 * 92) and picture[0]._repr_png_() is None


@pytest.mark.parametrize("shape", [(4, 4), (3, 5), (6, 6), (1, 1), (9, 17)])
def test_batches_agree_with_plain_python(shape):
    boards = np.random.default_rng(1).choice([0, 0, 1, 2, 17, 40], (300, *shape))
    after, forms = slideroll.afterstates(boards), slideroll.symmetries(boards)
    spawned, spawns = slideroll.spawn(boards, 1), slideroll.all_spawns(boards, odds={2: 3, 8: 1})
    for index, board in list(enumerate(boards))[::7]:
        slides = [plain.slide(board, action) for action in range(4)]
        assert after.boards[index].tolist() == [slide[0].tolist() for slide in slides]
        assert after.rewards[index].tolist() == [slide[1] for slide in slides]
        assert after.legal[index].tolist() == plain.mask(board)

        flips = [board, board[:, ::-1], board[::-1], board[::-1, ::-1]]
        turns = [board.T, np.rot90(board, -1), np.rot90(board), board[::-1, ::-1].T]
        assert np.array_equal(forms[index], flips + turns * (shape[0] == shape[1]))

        empty, new = np.flatnonzero(board == 0), spawned[index] - board
        assert new[new != 0].tolist() in ([[1], [2]] if len(empty) else [[]])
        ours = spawns.parents == index
        added = (spawns.boards[ours] - board).reshape(-1, board.size)
        assert added.argmax(axis=1).tolist() == empty.repeat(2).tolist()
        assert added.sum(axis=1).tolist() == [1, 3] * len(empty)
        assert np.allclose(spawns.probabilities[ours] * len(empty), [0.75, 0.25] * len(empty))


def test_spawns_follow_the_seed_and_the_odds():
    empty = np.zeros((20_000, 2, 2), np.uint8)
    assert np.array_equal(slideroll.spawn(empty, 5), slideroll.spawn(empty, 5))
    assert (slideroll.spawn(empty, 5) == 2).sum() == pytest.approx(2000, rel=0.1)
    assert slideroll.afterstates(empty[:0]).boards.shape == (0, 4, 2, 2)


@pytest.mark.parametrize(
    ("call", "error", "cause"),
    [
        (lambda: slideroll.best_tile([[2, 2], [2, 6]]), ValueError, r"\[1, 1\]: 6 is not a power"),
        (lambda: slideroll.best_tile([[2, -2]]), ValueError, r"board\[0, 1\] is -2"),
        (lambda: slideroll.best_tile([[2, 2**64 + 2]]), ValueError, r"board\[0, 1\] is 1844"),
        (lambda: slideroll.best_tile([[2, 2**63]]), ValueError, r"board\[0, 1\].*2\*\*60"),
        (lambda: slideroll.best_tile([[2, 2.5]]), TypeError, r"board\[0, 1\] is 2.5"),
        (lambda: slideroll.best_tile([[2, None]]), TypeError, r"board\[0, 1\] is None"),
        (lambda: slideroll.best_tile(np.ones((2, 2))), TypeError, "not float64"),
        (lambda: slideroll.best_tile(np.ones((2, 2), bool)), TypeError, "not bool"),
        (lambda: slideroll.best_tile([[2, 2], [2]]), ValueError, "different lengths"),
        (lambda: slideroll.best_tile([2, 2]), ValueError, "2-dimensional"),
        (lambda: slideroll.best_tile([[]]), ValueError, "sides of 1 to 64"),
        (lambda: slideroll.best_tile(BOARD, 256), ValueError, "moves is 256"),
        (lambda: slideroll.best_tile(BOARD, 5.0), TypeError, "moves must be an integer"),
        (lambda: slideroll.hint(BOARD, time_limit=-1), ValueError, "time_limit is -1"),
        (lambda: slideroll.hint([[1, 2], [0, 0]]), ValueError, r"\[0, 0\].*face_values"),
        (lambda: slideroll.face_values([61]), ValueError, "not 0 to 60"),
        (lambda: slideroll.hint(BOARD, effort=-1), ValueError, "effort is -1"),
        (lambda: slideroll.dice_score([[1, 256], [1, 1]], 1), ValueError, r"grid\[0, 1\] is 256"),
        (lambda: slideroll.dice_score([[1, 2]], 1), ValueError, "at least 2 rows"),
        (lambda: slideroll.dice_score(GRID, 2**64), ValueError, "rolls is"),
        (lambda: slideroll.dice_score(GRID, 1, start=(2, 0)), ValueError, "off the grid"),
        (lambda: slideroll.dice_score(GRID, 1, die=[1, 2]), ValueError, "6 faces"),
        (lambda: slideroll.dice_score(GRID, 1, heading="X"), ValueError, "heading"),
        (lambda: slideroll.label_regions(np.ones((0, 3), int)), ValueError, "0 rows"),
        (lambda: slideroll.afterstates([[[1, 1]], [[1, 61]]]), ValueError, r"boards\[1, 0, 1\]"),
        (lambda: slideroll.symmetries(np.ones((1, 65, 1), int)), ValueError, "sides of 1 to 64"),
        (lambda: slideroll.afterstates([1, 1]), ValueError, "rows and columns"),
        (lambda: slideroll.hints([[[[1, 1]], [[1, 61]]]]), ValueError, r"boards\[0, 1, 0, 1\]"),
        (lambda: slideroll.tuple_indices([[1, 1]], [[0], [2]]), ValueError, r"tuples\[1\].*cell 2"),
        (lambda: slideroll.tuple_indices([[1, 1]], [[0] * 9]), ValueError, "1 to 8 cells"),
        (lambda: slideroll.label_regions(GRID, connectivity=6), ValueError, "not 4 or 8"),
        (lambda: slideroll.label_regions(np.ones((2, 2))), TypeError, "not float64"),
        (lambda: slideroll.spawn([[[0]]], odds={6: 1}), ValueError, "6 cannot spawn"),
    ],
)
def test_bad_input_names_its_cause(call, error, cause):
    with pytest.raises(error, match=cause):
        call()


def test_a_play_that_outlasts_the_quick_search_is_the_shortest():
    board = [[4, 2, 8, 8, 2], [32, 64, 64, 2, 16], [32, 2, 2, 2, 4], [2, 4, 2, 2, 4]]
    play = slideroll.best_play([*board, [16, 4, 2, 32, 32]], 10)
    assert (play.tile, "".join(move.name[0] for move in play.moves)) == (256, "DLDLULUL")
