"""Steps a second through `step` with random actions, and the time to label a large grid."""

import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

import slideroll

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


def main() -> None:
    print(f"one 4x4 game: {single_rate(gymnasium.make('slideroll/2048-v0')) / 1e6:.2f} M steps/s")
    for count, side in [(256, 4), (16384, 4), (16384, 5), (16384, 8)]:
        rate = vector_rate(count, shape=(side, side))
        print(f"{count} games of {side}x{side}: {rate / 1e6:.1f} M steps/s")
    grid = np.random.default_rng(1).integers(1, 10, (4096, 4096), np.uint8)
    seconds = fastest(lambda: slideroll.label_regions(grid))
    print(f"label_regions on 4096x4096 noise: {seconds / grid.size * 1e9:.1f} ns a cell")


if __name__ == "__main__":
    main()
