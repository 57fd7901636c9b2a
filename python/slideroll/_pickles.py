"""The state of an environment in a pickle.

Every later release must load it, with any numpy and Gymnasium. So it is plain data, apart from what
others have attached to the environment, and its keys never change their meaning. Format 1 has the
games in ``exponents`` and ``records``. Format 2 has them in ``games``, as `get_state` gives them, and
adds ``start_boards``.
"""

from typing import Any

import numpy as np

from . import _checks, _native


def _plain_generator(rng: np.random.Generator | None) -> Any:
    """The kind that Gymnasium makes becomes plain data. A user's own kind stays as it is."""
    if rng is None or type(rng.bit_generator) is not np.random.PCG64:
        return rng
    # Only `spawn` reads the seeds, and numpy before 1.25 has neither.
    seeds = getattr(getattr(rng.bit_generator, "seed_seq", None), "state", None)
    return rng.bit_generator.state, seeds


def _generator(plain: Any) -> Any:
    if not isinstance(plain, tuple):
        return plain
    state, seeds = plain
    bits = np.random.PCG64(np.random.SeedSequence(**seeds or {}))
    bits.state = state
    return np.random.Generator(bits)


def save(env: Any, **options: Any) -> dict[str, Any]:
    """The state, given the options that only this kind of environment has."""
    setup, attributes = env._setup, dict(vars(env))
    for name in ("_setup", "_end_on_idle", "_mode", "_arrays", "_all", "_threads"):
        attributes.pop(name, None)
    spaces = [name for name, space in setup.spaces.items() if attributes.get(name) is space]
    options.update(
        shape=setup.shape,
        one_hot=setup.one_hot is not None,
        end_on_idle=env._end_on_idle,
        odds=setup.weights and dict(setup.weights),
        winning_tile=setup.winning_tile,
    )
    return {
        "options": options,
        "start_boards": setup.start_boards,
        "games": setup.games.get_state(),
        "was_reset": setup.was_reset,
        "generator": _plain_generator(attributes.pop("_np_random", None)),
        "seed": attributes.pop("_np_random_seed", None),
        "samplers": {name: _plain_generator(attributes.pop(name)._np_random) for name in spaces},
        "attributes": attributes,
    }


def options(state: dict[str, Any]) -> dict[str, Any]:
    """What the constructor needs to make the environment of a state."""
    found = dict(state["options"])
    if pool := state.get("start_boards"):
        boards = np.frombuffer(pool, np.uint8).reshape(-1, *found["shape"])
        found["start_boards"] = boards.view(_checks.Exponents)
    return found


def load(env: Any, state: dict[str, Any]) -> None:
    """Puts the rest of a state into a new environment with its options."""
    setup = env._setup
    if "games" in state:
        setup.games.set_state(state["games"], None)
    else:
        setup.games = _native.Games(setup.shape, state["exponents"], state["records"])
    setup.was_reset = state["was_reset"]
    env._np_random, env._np_random_seed = _generator(state["generator"]), state["seed"]
    for name, plain in state["samplers"].items():
        setup.spaces[name]._np_random = _generator(plain)
    vars(env).update(state["attributes"])
