"""Trains an n-tuple network, then plays with and without a search: python train.py [GAMES]."""

import sys

import gymnasium
import numpy as np

import slideroll

TEST_GAMES = 30
# Cells in reading order: an outer and an inner row, and three squares.
TUPLES = "0123 4567 0145 1256 569a"


def play(network: slideroll.Network, depth: int) -> float:
    """The mean score of new games, with a search that looks this many spawns ahead."""
    envs = gymnasium.make_vec("slideroll/2048-v0", TEST_GAMES, autoreset_mode="Disabled")
    (boards, info), ended = envs.reset(seed=1), np.zeros(TEST_GAMES, np.bool_)
    while not ended.all():
        moves = slideroll.hints(boards, network=network, depth=depth).moves
        boards, _, ended, _, info = envs.step(moves)
    return float(info["score"].mean())


if __name__ == "__main__":
    learned = slideroll.Network((4, 4), TUPLES)
    for report in learned.train(int(sys.argv[1]) if len(sys.argv) > 1 else 5000):
        print(f"{report.games} games: mean score {report.mean_score:.0f}")
    print(f"with no search: {play(learned, depth=0):.0f}")
    print(f"with expectimax: {play(learned, depth=1):.0f}")
