"""Learns 2048 by TD(0), then plays with and without a search: python train.py [STEPS].

The value of an afterstate is a sum of weights, one for each of a few groups of four cells in each
of the board's eight symmetric forms.
"""

import sys

import gymnasium
import numpy as np
from numpy.typing import NDArray

import slideroll

GAMES = 512
TEST_GAMES = 30
STEPS_PER_REPORT = 500
LEARNING_RATE = 0.1
# Cells in reading order: an outer and an inner row, and three squares.
TUPLES = [[0, 1, 2, 3], [4, 5, 6, 7], [0, 1, 4, 5], [1, 2, 5, 6], [5, 6, 9, 10]]
TABLE = 16**4


def features(boards: NDArray[np.uint8]) -> NDArray[np.int64]:
    """The places of each board's weights."""
    indices = slideroll.tuple_indices(boards, TUPLES, symmetric=True)
    return (indices + TABLE * np.arange(len(TUPLES))).reshape(*boards.shape[:-2], -1)


def train(steps: int) -> NDArray[np.float64]:
    envs = gymnasium.make_vec("slideroll/2048-v0", GAMES, autoreset_mode="SameStep")
    boards, info = envs.reset(seed=1)
    weights, games = np.zeros(len(TUPLES) * TABLE), np.arange(GAMES)
    previous, ended, scores = None, np.zeros(GAMES, np.bool_), []
    for step in range(1, steps + 1):
        after = slideroll.afterstates(boards)
        places = features(after.boards)
        merits = np.where(after.legal, after.rewards + weights[places].sum(axis=2), -np.inf)
        actions = merits.argmax(axis=1)
        if previous is not None:
            errors = np.where(ended, 0, merits[games, actions]) - weights[previous].sum(axis=1)
            # Many games share a weight, so it moves by the mean of their errors, not the sum.
            sharers = np.bincount(previous.ravel(), minlength=len(weights))[previous]
            np.add.at(weights, previous, LEARNING_RATE / 4 * errors[:, None] / sharers)
        previous = places[games, actions]

        boards, _, ended, _, info = envs.step(actions)
        if ended.any():
            scores += info["final_info"]["score"][ended].tolist()
        if step % STEPS_PER_REPORT == 0 and scores:
            print(f"step {step}: mean score {np.mean(scores):.0f}; random play makes about 1100")
            scores = []
    return weights


def play(weights: NDArray[np.float64], depth: int) -> float:
    """The mean score of new games, with a search that looks this many spawns ahead."""
    envs = gymnasium.make_vec("slideroll/2048-v0", TEST_GAMES, autoreset_mode="Disabled")
    (boards, info), ended = envs.reset(seed=GAMES + 1), np.zeros(TEST_GAMES, np.bool_)
    while not ended.all():
        advice = slideroll.expectimax(
            boards, lambda ends: weights[features(ends)].sum(axis=1), depth=depth
        )
        boards, _, ended, _, info = envs.step(advice.moves)
    return float(info["score"].mean())


if __name__ == "__main__":
    learned = train(int(sys.argv[1]) if len(sys.argv) > 1 else 5000)
    print(f"with no search: {play(learned, depth=0):.0f}")
    print(f"with expectimax: {play(learned, depth=1):.0f}")
