"""The native half. Arrays are C-ordered, and the last ones of a call receive its results."""

from collections.abc import Callable
from os import PathLike
from typing import Any, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

__all__ = [
    "VERSION",
    "Endgames",
    "Games",
    "Network",
    "Settings",
    "Table",
    "afterstates",
    "all_spawns",
    "canonical",
    "dice_score",
    "dice_steps",
    "draw",
    "expectimax",
    "hint",
    "hints",
    "label_regions",
    "review",
    "solve",
    "spawn",
    "symmetries",
    "symmetry_moves",
    "tuple_indices",
    "usual_odds",
]

VERSION: str

_Bytes: TypeAlias = NDArray[np.uint8]
_Integers: TypeAlias = NDArray[np.int64]
_Floats: TypeAlias = NDArray[np.float64]
_Flags: TypeAlias = NDArray[np.bool_]
_Masks: TypeAlias = NDArray[np.int8]
_Weights: TypeAlias = list[tuple[int, float]]
_Start: TypeAlias = tuple[list[int], tuple[int, int], str]
_Records: TypeAlias = list[tuple[int, int, bool]]
_Advice: TypeAlias = tuple[_Integers, _Floats]
_Arrays: TypeAlias = tuple[_Bytes, _Masks, _Integers, _Floats, _Flags, _Flags]
_Path: TypeAlias = str | PathLike[str]

def solve(
    tiles: NDArray[np.uint64],
    moves: int,
    wants_play: bool,
    shortest: bool,
    time_limit: float | None,
    threads: int,
) -> tuple[int, int, list[int], bool]:
    """The tile, its upper bound, the moves, and whether the search was stopped."""

def hint(tiles: NDArray[np.uint64], settings: Settings) -> tuple[list[int], list[float]]:
    """The five facts of a board's advice, and its four values."""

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

def symmetry_moves() -> list[list[int]]:
    """Where each symmetry sends each move."""

def canonical(boards: _Bytes, forms: _Bytes, symmetries: _Integers) -> None:
    """Writes each board's canonical form, and which form that is."""

def tuple_indices(
    boards: _Bytes, tuples: list[list[int]], bits: int, forms: int, indices: _Integers
) -> None:
    """Writes the index of each tuple, for each of the first symmetric forms of each board."""

def hints(array: _Bytes, settings: Settings, threads: int, advice: _Advice) -> None:
    """Writes the player's move and values for each board."""

def expectimax(
    array: _Bytes,
    value: Callable[[_Bytes], _Floats],
    depth: int,
    cut_off: float,
    weights: _Weights,
    rewards: bool,
    advice: _Advice,
) -> None:
    """The same from ``value``, which gets the exponents of many afterstates in one flat array."""

def usual_odds() -> _Weights:
    """The real game's tiles and their probabilities."""

def dice_score(numbers: _Bytes, rolls: int, start: _Start) -> int:
    """The score, from a start of six faces, a cell and a heading."""

def dice_steps(numbers: _Bytes, start: _Start, table: _Integers) -> int:
    """Writes each roll's cell, direction, points and six faces, and returns the last heading."""

def label_regions(
    values: NDArray[Any], corners: bool, labels: NDArray[np.uint32]
) -> NDArray[np.uint32]:
    """Writes the labels, and returns the sizes."""

@final
class Games:
    """A batch of games: their exponents, and each one's generator state, score and end."""

    def __new__(cls, shape: tuple[int, int], exponents: bytes, records: _Records) -> Games: ...
    def configure(
        self,
        weights: _Weights,
        start_boards: bytes,
        winning_tile: int | None,
        step_limit: int | None,
    ) -> None: ...
    def get_state(self) -> bytes: ...
    def set_state(self, state: bytes, largest: int | None) -> None: ...
    def reseed(self, generators: NDArray[np.uint64]) -> None: ...
    def restart(
        self,
        chosen: NDArray[np.intp],
        seeds: list[int | None] | None,
        starts: tuple[_Bytes, NDArray[np.uint64]] | None,
    ) -> None:
        """Starts the chosen games again: from their seeds, and the boards and scores, if given."""

    def observe(self, arrays: _Arrays) -> None:
        """Writes the boards, masks and scores."""

    def step(
        self, actions: _Integers, idle_ends: bool, restarts: bool, threads: int, arrays: _Arrays
    ) -> None:
        """Makes one move in each game, and also writes the rewards, ends and truncations."""

    def step_one(
        self, action: int | None, idle_ends: bool
    ) -> tuple[_Bytes, _Masks, int, float, bool, bool]:
        """The same for a batch of one. With no action, it only looks."""

@final
class Endgames:
    """The player's tables in a folder, which are built if need be."""

    def __new__(cls, folder: _Path) -> Endgames: ...
    @staticmethod
    def serve(shape: tuple[int, ...], weights: _Weights) -> bool: ...

@final
class Table:
    """An exact table."""

    @staticmethod
    def build(
        drawing: str,
        goal: int | None,
        max_sum: int | None,
        weights: _Weights,
        threads: int,
        memory: int | None,
    ) -> Table: ...
    @staticmethod
    def open(path: _Path) -> Table: ...
    def save(self, path: _Path) -> None: ...
    def read(self, text: str) -> list[list[list[int]]]: ...
    def describe(self) -> tuple[str, int | None, float | None]:
        """The drawing, the goal and the value of the start."""

    def odds(self) -> _Weights: ...
    def probe(
        self, array: _Bytes, time_limit: float | None, memory: int | None, advice: _Advice
    ) -> None: ...

@final
class Settings:
    """The options of `hint` and `hints`."""

    def __new__(
        cls,
        reach: tuple[int | None, int | None, float | None],
        time_limit: float | None,
        memory: int | None,
        weights: _Weights,
        tables: list[Table],
        endgames: Endgames | None,
        network: Network | None,
    ) -> Settings: ...

def review(
    array: NDArray[np.uint8],
    moves: NDArray[np.uint8],
    settings: Settings,
    threads: int,
    advice: _Advice,
) -> tuple[list[tuple[int, float | None, float | None]], float | None]:
    """Each move's grade, loss and share lost, and the accuracy."""

@final
class Network:
    """An n-tuple network."""

    def __new__(cls, shape: tuple[int, int], tuples: str | None, weights: _Weights) -> Network: ...
    @staticmethod
    def open(path: _Path) -> Network: ...
    def save(self, path: _Path) -> None: ...
    def describe(self) -> tuple[tuple[int, int], list[list[int]]]: ...
    def odds(self) -> _Weights: ...
    def weights(self, index: int) -> NDArray[np.float32]: ...
    def values(self, array: NDArray[np.uint8], values: NDArray[np.float32]) -> None: ...
    def update(self, array: NDArray[np.uint8], changes: NDArray[np.float32]) -> None: ...
    def train(
        self, starts: NDArray[np.uint8], settings: dict[str, Any]
    ) -> list[tuple[int, int, float, float, list[tuple[int, float]]]]: ...
