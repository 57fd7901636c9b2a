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
    assert (reward, action_mask.tolist(), ended) == (merged, mask(board), not any(mask(board)))


def assert_start(board, action_mask):
    assert np.count_nonzero(board) == 2 and board.max() <= 2
    assert action_mask.tolist() == mask(board)
