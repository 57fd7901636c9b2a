"""A board of exponents as text or as a picture."""

import colorsys

import numpy as np
from numpy.typing import NDArray

from . import _native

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


def _pixels(text: str) -> NDArray[np.bool_]:
    rows = ["0".join(f"{int(_GLYPHS[sign][row]):03b}" for sign in text) for row in range(5)]
    small = np.array([[pixel == "1" for pixel in row] for row in rows])
    scale = min(6, (_CELL - 2 * _GAP) // small.shape[1])
    return small.repeat(scale, 0).repeat(scale, 1)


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


def render(board: NDArray[np.uint8], mode: str) -> str | NDArray[np.uint8]:
    """The board in one of `MODES`."""
    if mode == "ansi":
        return _native.draw(board) + "\n"
    pitch = _CELL + _GAP
    picture = np.full((*(side * pitch + _GAP for side in board.shape), 3), _FRAME, np.uint8)
    for (row, column), exponent in np.ndenumerate(board):
        top, left = _GAP + row * pitch, _GAP + column * pitch
        picture[top : top + _CELL, left : left + _CELL] = _cell(int(exponent))
    return picture
