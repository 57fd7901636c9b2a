"""Turns what callers pass into what the native half takes, or says why it cannot."""

import math
import numbers
from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

Integer = TypeVar("Integer", bound=np.integer[Any])
Weights = list[tuple[int, float]]
MOST_U64 = 2**64 - 1
MOST_EXPONENT = 60
_LARGEST_SPAWN = 32768


def _is_integer(value: object) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def integer(value: Any, name: str, least: int, most: int) -> int:
    """``value`` as an int from ``least`` to ``most``."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    if not _is_integer(value):
        raise TypeError(f"{name} must be an integer, not {type(value).__name__}")
    if not least <= int(value) <= most:
        raise ValueError(f"{name} is {value}, not {least} to {most}")
    return int(value)


def seconds(value: object, name: str = "time_limit") -> float | None:
    """A time limit, or None."""
    if value is None:
        return None
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number of seconds, not {type(value).__name__}")
    if math.isnan(value) or value < 0:
        raise ValueError(f"{name} is {value}, not 0 or more")
    return float(value)


def place(name: str, index: tuple[Any, ...]) -> str:
    """A cell as the caller would index it."""
    return f"{name}[{', '.join(map(str, index))}]" if index else name


def any_array(values: ArrayLike, name: str) -> NDArray[Any]:
    """``values`` as an array of whatever dtype numpy finds."""
    if isinstance(values, np.ma.MaskedArray) and values.mask.any():
        raise ValueError(f"{place(name, tuple(np.argwhere(values.mask)[0]))} is masked")
    try:
        found = np.asarray(values)
    except ValueError:
        found = None
    # Before 1.24, numpy makes an array of the rows instead of raising.
    if found is None or (found.dtype.kind == "O" and any(map(np.ndim, found.flat))):
        raise ValueError(f"{name} has rows of different lengths")
    return found


def array(values: ArrayLike, name: str, axes: int | None, dtype: type[Integer]) -> NDArray[Integer]:
    """``values`` as a C-ordered array of ``dtype``, with every value as it was."""
    if type(values) is np.ndarray and values.dtype == dtype and axes in (values.ndim, None):
        flags = values.flags
        if flags.c_contiguous and flags.aligned:
            return values
    found = any_array(values, name)
    if axes not in (found.ndim, None):
        raise ValueError(f"{name} must be {axes}-dimensional, but has the shape {found.shape}")
    if found.dtype.kind not in "iu":
        if isinstance(values, np.ndarray) and found.dtype.kind != "O":
            raise TypeError(f"{name} must have an integer dtype, not {found.dtype}")
        # numpy makes floats or objects of a list whose integers fit no one dtype.
        found = np.array(values, dtype=object)
        for index, value in np.ndenumerate(found):
            if not _is_integer(value):
                raise TypeError(f"{place(name, index)} is {value!r}, not an integer")

    if found.dtype.kind in "iu":
        converted = found.astype(dtype, order="C")
        if not np.count_nonzero(converted != found):
            return converted
    least, most = np.iinfo(dtype).min, np.iinfo(dtype).max
    for index in map(tuple, np.argwhere((found < least) | (found > most))[:1]):
        raise ValueError(f"{place(name, index)} is {found[index]}, not {least} to {most}")
    return found.astype(dtype, order="C")


class Exponents(np.ndarray[Any, np.dtype[np.uint8]]):
    """Boards that an environment made or stored, and so cannot be tiles passed by mistake."""


def largest_exponent(shape: tuple[int, ...], spawns: Weights | None) -> int:
    """The largest that a game can make with these spawns, or with any."""
    # To pass the next power of two, the sum of the tiles must first come within a spawn of it.
    # From this exponent on, that takes a different tile in every cell, which ends the game.
    spawn = max(tile for tile, _ in spawns) if spawns else _LARGEST_SPAWN
    return shape[-2] * shape[-1] - 1 + spawn.bit_length() - 1


def _refuse_tiles(found: NDArray[Any], name: str, largest: int) -> None:
    if int(found.max(initial=0)) <= largest:
        return
    all_powers = ((found >= 0) & (found & (found - 1) == 0)).all(axis=(-2, -1), keepdims=True)
    for index in map(tuple, np.argwhere(all_powers & (found > largest))[:1]):
        raise ValueError(
            f"{place(name, index)} is {found[index]}, which looks like a tile: {name} must hold "
            f"exponents, and no such game passes {largest}. Use slideroll.exponents(tiles)"
        )


def boards(
    values: ArrayLike, name: str = "boards", spawns: Weights | None = None, allowed: int = 0
) -> NDArray[np.uint8]:
    """Boards of exponents, with any leading axes.

    A board of powers of two is refused as tiles if one is above ``allowed``, and above what a game
    with these ``spawns`` can make.
    """
    found = any_array(values, name)
    shape = found.shape[-2:]
    if len(shape) < 2:
        raise ValueError(f"{name} must have rows and columns, not the shape {shape}")
    if not all(1 <= side <= 64 for side in shape):
        raise ValueError(f"a board has sides of 1 to 64, not the shape {shape}")
    if found.dtype.kind not in "iu":
        found = array(values, name, None, np.int64)
    if not isinstance(values, Exponents):
        _refuse_tiles(
            found, name, min(max(largest_exponent(shape, spawns), allowed), MOST_EXPONENT)
        )
    return array(found, name, None, np.uint8)


def _spawn(tile: object) -> int:
    # JSON, in which Gymnasium stores an environment's options, turns keys into text.
    if isinstance(tile, str) and tile.isdecimal():
        tile = int(tile)
    return integer(tile, "a tile in odds", 2, _LARGEST_SPAWN)


def weights(odds: Mapping[int, float] | None) -> Weights:
    """Each tile that spawns, and its weight."""
    if odds is None:
        return _native.usual_odds()
    if not isinstance(odds, Mapping):
        raise TypeError(f"odds must map each tile to its weight, not be a {type(odds).__name__}")
    return [(_spawn(tile), odds[tile]) for tile in odds]


def optional(value: Any, name: str, least: int, most: int = MOST_U64) -> int | None:
    """As `integer`, or None."""
    return None if value is None else integer(value, name, least, most)


def threads(value: Any) -> int:
    """A count of threads, where 0 stands for all cores."""
    return integer(value, "threads", 0, 256)
