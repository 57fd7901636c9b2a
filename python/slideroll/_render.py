"""Boards of exponents as text or as pictures."""

import colorsys
import functools
import struct
import zlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native

MODES = ["ansi", "rgb_array"]
_CELL, _GAP = 76, 4
_FRAME, _EMPTY, _INK = (70, 78, 92), (226, 229, 234), (20, 22, 28)
# Each glyph is five rows of three pixels, an octal digit a row.
_GLYPHS = dict(
    zip(
        "0123456789^",
        [
            "75557",
            "26227",
            "71747",
            "71717",
            "55711",
            "74717",
            "74757",
            "71111",
            "75757",
            "75717",
            "25000",
        ],
        strict=True,
    )
)
# Longer numbers are written as powers.
_MOST_DIGITS = 8
# A notebook gets this many boards side by side, and then a new row.
_BOARDS_ACROSS = 4


def _pixels(text: str) -> NDArray[np.bool_]:
    rows = ["0".join(f"{int(_GLYPHS[sign][row]):03b}" for sign in text) for row in range(5)]
    small = np.array([[pixel == "1" for pixel in row] for row in rows])
    scale = min(6, (_CELL - 2 * _GAP) // small.shape[1])
    return small.repeat(scale, 0).repeat(scale, 1)


@functools.cache
def _cell(exponent: int) -> NDArray[np.uint8]:
    if exponent == 0:
        return np.full((_CELL, _CELL, 3), _EMPTY, np.uint8)
    colour = colorsys.hsv_to_rgb(exponent / 13 % 1, min(0.15 + exponent / 24, 0.65), 255)
    cell = np.full((_CELL, _CELL, 3), [round(part) for part in colour], np.uint8)
    number = str(2**exponent)
    ink = _pixels(number if len(number) <= _MOST_DIGITS else f"2^{exponent}")
    top, left = ((_CELL - side) // 2 for side in ink.shape)
    cell[top : top + ink.shape[0], left : left + ink.shape[1]][ink] = _INK
    return cell


def _png(pixels: NDArray[np.uint8]) -> bytes:
    def chunk(content: bytes) -> bytes:
        return (
            struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))
        )

    height, width, _ = pixels.shape
    # Eight bits of RGB, and no filter on any row.
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0)
    rows = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    return b"\x89PNG\r\n\x1a\n" + chunk(header) + chunk(b"IDAT" + rows) + chunk(b"IEND")


class Picture(np.ndarray[Any, np.dtype[np.uint8]]):
    """An RGB array of shape (..., height, width, 3), which a notebook shows as an image."""

    def _repr_png_(self) -> bytes | None:
        # What slicing or arithmetic made of a picture may be none.
        if self.ndim < 3 or self.shape[-1] != 3 or self.dtype != np.uint8 or not self.size:
            return None
        pictures = list(np.asarray(self).reshape(-1, *self.shape[-3:]))
        if len(pictures) > 1:
            margins = ((_GAP, _GAP), (_GAP, _GAP), (0, 0))
            pictures = [np.pad(one, margins, constant_values=255) for one in pictures]
        across = min(len(pictures), _BOARDS_ACROSS)
        pictures += [np.full_like(pictures[0], 255)] * (-len(pictures) % across)
        rows = [np.hstack(pictures[at : at + across]) for at in range(0, len(pictures), across)]
        return _png(np.vstack(rows))


def picture(boards: ArrayLike) -> Picture:
    """Draws boards of exponents, of shape (..., rows, columns)."""
    boards, pitch = _checks.boards(boards), _CELL + _GAP
    sides = [side * pitch + _GAP for side in boards.shape[-2:]]
    pixels = np.full((*boards.shape[:-2], *sides, 3), _FRAME, np.uint8)
    for (*board, row, column), exponent in np.ndenumerate(boards):
        top, left = _GAP + row * pitch, _GAP + column * pitch
        pixels[tuple(board)][top : top + _CELL, left : left + _CELL] = _cell(int(exponent))
    return pixels.view(Picture)


def render(board: NDArray[np.uint8], mode: str) -> str | NDArray[np.uint8]:
    """The board in one of `MODES`."""
    if mode == "ansi":
        return _native.draw(board) + "\n"
    return np.asarray(picture(board.view(_checks.Exponents)))
