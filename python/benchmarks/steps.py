"""Steps a second with random actions, and the times of states, hints and labelling."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

import slideroll
from slideroll.envs import Env

ROUNDS = 5


def fastest(work: Callable[[], object]) -> float:
    """The seconds that the fastest of a few rounds took."""

    def once() -> float:
        started = time.perf_counter()
        work()
        return time.perf_counter() - started

    return min(once() for _ in range(ROUNDS))


def vector_rate(count: int, **options: Any) -> float:
    envs = gymnasium.make_vec("slideroll/2048-v0", count, **options)
    envs.reset(seed=1)
    actions = np.random.default_rng(1).integers(4, size=(300, count))

    def play() -> None:
        for row in actions:
            envs.step(row)

    return actions.size / fastest(play)


def single_rate(env: gymnasium.Env[Any, Any], steps: int = 20_000) -> float:
    env.reset(seed=1)
    actions = np.random.default_rng(1).integers(4, size=steps).tolist()

    def play() -> None:
        for action in actions:
            if env.step(action)[2]:
                env.reset()

    return steps / fastest(play)


def microseconds(work: Callable[[], object], calls: int = 10_000) -> float:
    return fastest(lambda: [work() for _ in range(calls)]) / calls * 1e6


def positions(count: int) -> NDArray[np.uint8]:
    """The boards of as many games, after 200 quick hints."""
    envs = gymnasium.make_vec("slideroll/2048-v0", count)
    boards: NDArray[np.uint8] = envs.reset(seed=1)[0]
    for _ in range(200):
        boards = envs.step(slideroll.hints(boards, effort=100).moves)[0]
    return boards


def main() -> None:
    print(f"one 4x4 game: {single_rate(gymnasium.make('slideroll/2048-v0')) / 1e6:.2f} M steps/s")
    print(f"256 games of 4x4: {vector_rate(256) / 1e6:.1f} M steps/s")
    for shape in [(4, 4), (2, 4), (3, 4), (5, 5), (8, 8)]:
        print(f"16384 games of {shape}: {vector_rate(16384, shape=shape) / 1e6:.1f} M steps/s")
    for threads in 1, 2:
        rate = vector_rate(65536, threads=threads)
        print(f"65536 games of 4x4 with threads={threads}: {rate / 1e6:.1f} M steps/s")
    boards = positions(1000)
    pool = boards[slideroll.afterstates(boards).legal.any(axis=1)]
    rate = vector_rate(16384, odds={2: 8, 4: 2}, start_boards=pool, max_episode_steps=100)
    print(f"16384 games of 4x4 with odds, a pool and truncation: {rate / 1e6:.1f} M steps/s")

    env = Env()
    env.reset(seed=1)
    print(f"a step of a bare game: {microseconds(lambda: env.step(0)):.1f} µs")
    print(f"get_state and set_state: {microseconds(lambda: env.set_state(env.get_state())):.1f} µs")
    board = slideroll.face_values(boards[0])
    print(f"a hint with no effort: {microseconds(lambda: slideroll.hint(board, effort=0)):.1f} µs")
    for threads in 1, 2:
        seconds = fastest(partial(slideroll.hints, boards, threads=threads))
        print(f"hints with threads={threads}: {seconds / len(boards) * 1e6:.0f} µs a board")

    grid = np.random.default_rng(1).integers(1, 10, (4096, 4096), np.uint8)
    seconds = fastest(lambda: slideroll.label_regions(grid))
    print(f"label_regions on 4096x4096 noise: {seconds / grid.size * 1e9:.1f} ns a cell")


if __name__ == "__main__":
    main()
