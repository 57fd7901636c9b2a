"""A fast 2048 environment, and exact solvers for 2048 and a rolling die, on numpy arrays.

With Gymnasium installed, importing this package registers ``slideroll/2048-v0``.
"""

from importlib.util import find_spec as _find_spec

from ._batch import Afterstates, Spawns, afterstates, all_spawns, face_values, spawn, symmetries
from ._dice import DiceSteps, Regions, dice_score, dice_steps, label_regions
from ._tiles import Hint, Move, Play, UnprovenWarning, best_play, best_tile, hint

__all__ = [
    "Afterstates",
    "DiceSteps",
    "Hint",
    "Move",
    "Play",
    "Regions",
    "Spawns",
    "UnprovenWarning",
    "afterstates",
    "all_spawns",
    "best_play",
    "best_tile",
    "dice_score",
    "dice_steps",
    "face_values",
    "hint",
    "label_regions",
    "spawn",
    "symmetries",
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
