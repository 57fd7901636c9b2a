"""What both environments share: the checked options, and the games."""

from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native, _render
from ._batch import afterstates

Bytes = NDArray[np.uint8]
Flags = NDArray[np.bool_]
Arrays = tuple[Bytes, NDArray[np.int8], NDArray[np.int64], NDArray[np.float64], Flags, Flags]

# Scores stay exact as floats.
_MOST_START_SCORE = 2**53


def _largest_merge(boards: Bytes) -> int:
    """The exponent of the largest tile that the tiles of one board could add up to."""
    sums = np.where(boards, np.uint64(1) << boards.astype(np.uint64), np.uint64(0)).sum(
        axis=(-2, -1)
    )
    return int(sums.max(initial=0)).bit_length() - 1


class Setup:
    """The options, and the games."""

    def __init__(
        self,
        count: int,
        shape: Sequence[int],
        one_hot: bool,
        render_mode: str | None,
        odds: Mapping[int, float] | None,
        start_boards: ArrayLike | None,
        winning_tile: int | None,
        step_limit: int | None = None,
    ) -> None:
        sides = _checks.array(shape, "shape", 1, np.int64).tolist()
        if len(sides) != 2 or not all(1 <= side <= 8 for side in sides) or sides[0] * sides[1] < 3:
            raise ValueError(f"shape must be 2 sides of 1 to 8 with 3 cells or more, not {shape}")
        if render_mode not in (None, *_render.MODES):
            raise ValueError(f"render_mode must be one of {_render.MODES}, not {render_mode!r}")
        self.count, self.shape, self.was_reset = count, (sides[0], sides[1]), False
        self.weights = None if odds is None else [(t, float(w)) for t, w in _checks.weights(odds)]
        self.winning_tile = _checks.optional(winning_tile, "winning_tile", 2, 2**60)
        if self.winning_tile is not None and self.winning_tile.bit_count() != 1:
            raise ValueError(f"winning_tile is {winning_tile}, not a face value such as 2048")
        self.step_limit = _checks.optional(step_limit, "max_episode_steps", 1, 2**32 - 1)
        cells, weights = sides[0] * sides[1], self.weights or _checks.weights(odds)
        pool = np.empty((0, *sides), np.uint8)
        if start_boards is not None:
            pool = _checks.boards(start_boards, "start_boards", weights)
            self._check_playable(pool, "start_boards")
            if not pool.size:
                raise ValueError("start_boards is empty")
        self.start_boards = pool.tobytes()

        self.games = _native.Games(self.shape, bytes(count * cells), [(0, 0, False)] * count)
        self.games.configure(weights, self.start_boards, self.winning_tile, self.step_limit)
        self.reseed(np.random.default_rng())

        self.largest = max(_checks.largest_exponent(self.shape, weights), _largest_merge(pool))
        self.one_hot = np.eye(self.largest + 1, dtype=np.uint8) if one_hot else None
        if one_hot:
            self.space = gymnasium.spaces.Box(0, 1, (*sides, self.largest + 1), np.uint8)
        else:
            self.space = gymnasium.spaces.Box(0, self.largest, sides, np.uint8)
        # The environment's spaces as it made them, by attribute.
        self.spaces: dict[str, Any] = {}

    def _check_playable(self, boards: Bytes, name: str) -> None:
        if boards.shape[-2:] != self.shape:
            raise ValueError(f"{name} has the shape {boards.shape[-2:]}, not {self.shape}")
        try:
            over = np.flatnonzero(~afterstates(boards.view(_checks.Exponents)).legal.any(axis=-1))
        except ValueError as error:
            raise ValueError(f"{name} must hold exponents: {error}") from None
        if over.size:
            place = f"[{over[0]}]" if boards.ndim > 2 else ""
            raise ValueError(f"{name}{place} has no legal move, so no game can start there")
        if self.winning_tile and 1 << int(boards.max(initial=0)) >= self.winning_tile:
            raise ValueError(f"{name} already has the winning tile, or a larger one")

    def new_arrays(self) -> Arrays:
        """Room for the boards, masks, scores, rewards, ends and truncations of one step."""
        count = self.count
        return (
            np.empty((count, *self.shape), np.uint8),
            np.empty((count, 4), np.int8),
            np.empty(count, np.int64),
            np.empty(count, np.float64),
            np.zeros(count, np.bool_),
            np.zeros(count, np.bool_),
        )

    def reseed(self, rng: np.random.Generator) -> None:
        """Gives each game new spawns to come, and leaves its board."""
        self.games.reseed(rng.integers(2**63, size=self.count).astype(np.uint64))

    def restart(
        self, chosen: Flags, seeds: list[int | None] | None, options: Mapping[str, Any]
    ) -> None:
        """Starts the chosen games, from the ``board`` and the ``score`` if the options have them."""
        starts = None
        if "board" in options:
            boards = _checks.boards(
                options["board"], "board", self.weights or _checks.weights(None), self.largest
            )
            # The games that go on may stand at any board, so that an observation can be edited.
            boards = self._each(boards, self.shape, "board")[chosen]
            self._check_playable(boards, "board")
            if _largest_merge(boards) > self.largest:
                raise ValueError(
                    f"board could make an exponent past the observation space's {self.largest}; "
                    "it must hold exponents, and start_boards with such tiles widens the space"
                )
            scores = self._each(
                _checks.array(options.get("score", 0), "score", None, np.uint64), (), "score"
            )
            if scores.max() > _MOST_START_SCORE:
                raise ValueError(f"score is {scores.max()}, not 0 to 2**53")
            starts = boards.ravel(), scores[chosen]
        elif "score" in options:
            raise ValueError("the option 'score' needs the option 'board'")
        self.games.restart(chosen.nonzero()[0], seeds, starts)
        self.was_reset = True

    def set_state(self, state: bytes) -> None:
        """Refuses a state from which a game could leave the observation space."""
        self.games.set_state(state, self.largest)
        self.was_reset = True

    def _each(self, values: NDArray[Any], shape: tuple[int, ...], name: str) -> NDArray[Any]:
        each = (self.count, *shape)
        if values.shape not in (shape, each):
            raise ValueError(f"{name} must have the shape {shape} or {each}, not {values.shape}")
        return np.broadcast_to(values, each)

    def look(self) -> Arrays:
        """The boards, masks and scores as they stand."""
        arrays = self.new_arrays()
        self.games.observe(arrays)
        return arrays

    def observe(self, boards: Bytes) -> Bytes:
        """The observations of boards of exponents."""
        return boards if self.one_hot is None else self.one_hot.take(boards, axis=0)
