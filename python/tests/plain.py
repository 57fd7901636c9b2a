"""2048 in plain Python, on exponents, to referee the package."""

import numpy as np


def slide(board, action):
    """The board after a move, and the reward."""
    rows, reward = [], 0
    for row in np.rot90(board, action).tolist():
        tiles, merged = [tile for tile in row if tile], []
        while tiles:
            tile = tiles.pop(0)
            if tiles[:1] == [tile]:
                tile = tiles.pop(0) + 1
                reward += 2**tile
            merged.append(tile)
        rows.append(merged + [0] * (len(row) - len(merged)))
    return np.rot90(np.array(rows), -action), reward


def mask(board):
    return [int((slide(board, action)[0] != board).any()) for action in range(4)]


def assert_step(before, action, board, reward, ended, action_mask):
    after, merged = slide(before, action)
    changed = board != after
    if (after != before).any():
        assert after[changed].tolist() == [0] and board[changed].tolist() in ([1], [2])
    else:
        assert not changed.any()
    assert (reward, ended) == (merged, not any(mask(board)))
    assert action_mask.tolist() == ([1] * 4 if ended else mask(board))


def assert_start(board, action_mask):
    assert np.count_nonzero(board) == 2 and board.max() <= 2
    assert action_mask.tolist() == mask(board)


def move_values(board, value, depth, odds, cut_off=0, likelihood=1):
    """The score to come after each move, by `value` where a line ends. NaN if it is not legal."""

    def after_move(after):
        if depth == 0 or likelihood < cut_off:
            return value(after)
        mean, empty = 0, np.argwhere(after == 0)
        for cell in empty:
            for exponent, share in odds.items():
                spawned, chance = after.copy(), share / len(empty)
                spawned[tuple(cell)] = exponent
                values = move_values(spawned, value, depth - 1, odds, cut_off, likelihood * chance)
                mean += chance * max([one for one in values if not np.isnan(one)], default=0)
        return mean

    slides = [slide(board, action) for action in range(4)]
    return [np.nan if (to == board).all() else reward + after_move(to) for to, reward in slides]


def regions(grid, corners):
    """The labels, by flooding from each cell in reading order."""
    labels, count = np.full(grid.shape, -1), 0
    for start in np.ndindex(grid.shape):
        waiting = [start] if labels[start] < 0 else []
        count += len(waiting)
        while waiting:
            row, column = cell = waiting.pop()
            labels[cell] = count - 1
            for other in np.ndindex(grid.shape):
                down, across = abs(other[0] - row), abs(other[1] - column)
                touches = max(down, across) == 1 if corners else down + across == 1
                if touches and labels[other] < 0 and grid[other] == grid[cell]:
                    waiting.append(other)
    return labels
