"""A fast 2048 environment, and exact solvers for 2048 and a rolling die, on numpy arrays.

With Gymnasium installed, importing this package registers ``slideroll/2048-v0``.
"""

from importlib.util import find_spec as _find_spec

from ._advice import Advice, Meaning, expectimax
from ._batch import (
    Afterstates,
    Canonical,
    Spawns,
    afterstates,
    all_spawns,
    canonical,
    exponents,
    face_values,
    spawn,
    symmetries,
    symmetry_moves,
    tuple_indices,
)
from ._dice import DiceSteps, Regions, dice_score, dice_steps, label_regions
from ._native import VERSION as _VERSION
from ._networks import Network, Report
from ._player import Grade, Hint, Review, hint, hints, review
from ._render import Picture, picture
from ._tables import Table
from ._tiles import Move, Play, UnprovenWarning, best_play, best_tile

__version__: str = _VERSION
__all__ = [
    "Advice",
    "Afterstates",
    "Canonical",
    "DiceSteps",
    "Grade",
    "Hint",
    "Meaning",
    "Move",
    "Network",
    "Picture",
    "Play",
    "Regions",
    "Report",
    "Review",
    "Spawns",
    "Table",
    "UnprovenWarning",
    "afterstates",
    "all_spawns",
    "best_play",
    "best_tile",
    "canonical",
    "dice_score",
    "dice_steps",
    "expectimax",
    "exponents",
    "face_values",
    "hint",
    "hints",
    "label_regions",
    "picture",
    "review",
    "spawn",
    "symmetries",
    "symmetry_moves",
    "tuple_indices",
]


def _register() -> None:
    import gymnasium

    # An older Gymnasium, installed for something else, must not break the functions above.
    if hasattr(gymnasium.vector, "AutoresetMode") and "slideroll/2048-v0" not in gymnasium.registry:
        gymnasium.register(
            "slideroll/2048-v0",
            entry_point="slideroll.envs:Env",
            vector_entry_point="slideroll.envs:VectorEnv",
        )


if _find_spec("gymnasium") is not None:
    _register()
