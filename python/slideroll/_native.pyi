"""The native half. Arrays are C-ordered, and the last ones of a call receive its results."""

from typing import TypeAlias, final

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "Games",
    "afterstates",
    "all_spawns",
    "dice_score",
    "dice_steps",
    "draw",
    "hint",
    "label_regions",
    "solve",
    "spawn",
    "symmetries",
    "usual_odds",
]

_Bytes: TypeAlias = NDArray[np.uint8]
_Integers: TypeAlias = NDArray[np.int64]
_Floats: TypeAlias = NDArray[np.float64]
_Flags: TypeAlias = NDArray[np.bool_]
_Masks: TypeAlias = NDArray[np.int8]
_Weights: TypeAlias = list[tuple[int, float]]
_Start: TypeAlias = tuple[list[int], tuple[int, int], str]
_Records: TypeAlias = list[tuple[int, int, bool]]

def solve(
    tiles: NDArray[np.uint64],
    moves: int,
    wants_play: bool,
    shortest: bool,
    time_limit: float | None,
    threads: int,
) -> tuple[int, int, list[int], bool]:
    """The tile, its upper bound, the moves, and whether the search was stopped."""

def hint(
    tiles: NDArray[np.uint64], effort: int | None, time_limit: float | None
) -> tuple[int | None, list[float | None], bool]:
    """The best move, the four values, and whether the search was stopped."""

def draw(exponents: _Bytes) -> str:
    """A board of exponents as text."""

def afterstates(boards: _Bytes, after: _Bytes, rewards: _Integers, legal: _Flags) -> None:
    """Writes all four moves of each board."""

def spawn(boards: _Bytes, weights: _Weights, random: NDArray[np.uint64], spawned: _Bytes) -> None:
    """Writes each board with the spawn that its random number picks."""

def all_spawns(
    boards: _Bytes, weights: _Weights, spawned: _Bytes, parents: _Integers, probabilities: _Floats
) -> int:
    """Writes every spawn, and returns how many there are."""

def symmetries(boards: _Bytes, forms: _Bytes) -> None:
    """Writes each board's symmetric forms."""

def usual_odds() -> _Weights:
    """The real game's tiles and their probabilities."""

def dice_score(numbers: _Bytes, rolls: int, start: _Start) -> int:
    """The score, from a start of six faces, a cell and a heading."""

def dice_steps(numbers: _Bytes, start: _Start, table: _Integers) -> None:
    """Writes a row for each roll: its cell, its direction, its points, then the six faces."""

def label_regions(numbers: _Bytes, labels: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Writes the labels, and returns the sizes."""

@final
class Games:
    """A batch of games: their exponents, and each one's generator state, score and end."""

    def __new__(cls, shape: tuple[int, int], exponents: bytes, records: _Records) -> Games: ...
    def __getnewargs__(self) -> tuple[tuple[int, int], bytes, _Records]: ...
    def reset(
        self, chosen: list[tuple[int, int | None]], boards: _Bytes, masks: _Masks, scores: _Integers
    ) -> None:
        """Starts the chosen games again, each from its seed if it has one."""

    def step(
        self,
        actions: _Integers,
        idle_ends: bool,
        restarts: bool,
        arrays: tuple[_Bytes, _Masks, _Integers, _Floats, _Flags],
    ) -> None:
        """Makes one move in each game, and writes the boards, masks, scores, rewards and ends."""

    def step_one(self, action: int, idle_ends: bool) -> tuple[_Bytes, _Masks, int, float, bool]:
        """The same for a batch of one."""
