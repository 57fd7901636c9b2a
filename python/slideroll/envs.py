"""2048 for Gymnasium, registered as ``slideroll/2048-v0``.

Actions 0 to 3 are left, up, right and down. An observation holds exponents: 0 for an empty cell, 1
for a 2. The reward is the sum of the tiles that the move's merges made. ``info`` has the
``action_mask`` and the ``score`` of the observation that it comes with.
"""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _checks, _native, _render
from ._batch import afterstates

__all__ = ["Env", "VectorEnv"]

_Bytes = NDArray[np.uint8]
_Arrays = tuple[_Bytes, NDArray[np.int8], NDArray[np.int64], NDArray[np.float64], NDArray[np.bool_]]
_NOT_RESET = "call reset() first"


class _Setup:
    """What both environments share: the checked options, and the games."""

    def __init__(
        self, count: int, shape: Sequence[int], one_hot: bool, render_mode: str | None
    ) -> None:
        sides = _checks.array(shape, "shape", 1, np.int64).tolist()
        if len(sides) != 2 or not all(1 <= side <= 8 for side in sides) or sides[0] * sides[1] < 3:
            raise ValueError(f"shape must be 2 sides of 1 to 8 with 3 cells or more, not {shape}")
        if render_mode not in (None, *_render.MODES):
            raise ValueError(f"render_mode must be one of {_render.MODES}, not {render_mode!r}")
        self.count, self.shape, self.was_reset = count, (sides[0], sides[1]), False
        cells = sides[0] * sides[1]
        self.games = _native.Games(self.shape, bytes(count * cells), [(0, 0, False)] * count)
        self.reseed(np.random.default_rng())
        # The largest tile takes a chain through every cell, which ends in a spawned 4.
        largest = cells + 1
        self.one_hot = np.eye(largest + 1, dtype=np.uint8) if one_hot else None
        self.space = gymnasium.spaces.Box(
            0, 1 if one_hot else largest, (*sides, largest + 1) if one_hot else sides, np.uint8
        )
        # The environment's spaces as it made them, by attribute.
        self.spaces: dict[str, Any] = {}

    def new_arrays(self) -> _Arrays:
        """Room for the boards, masks, scores, rewards and ends of one step."""
        count = self.count
        return (
            np.empty((count, *self.shape), np.uint8),
            np.empty((count, 4), np.int8),
            np.empty(count, np.int64),
            np.empty(count, np.float64),
            np.zeros(count, np.bool_),
        )

    def reseed(self, rng: np.random.Generator) -> None:
        """Gives each game new spawns to come, and leaves its board."""
        shape, exponents, records = self.games.__getnewargs__()
        states = rng.integers(2**63, size=self.count).tolist()
        records = [(state, *record[1:]) for state, record in zip(states, records, strict=True)]
        self.games = _native.Games(shape, exponents, records)

    def observe(self, boards: _Bytes) -> _Bytes:
        return boards if self.one_hot is None else self.one_hot.take(boards, axis=0)

    def boards_and_scores(self) -> tuple[_Bytes, list[int]]:
        _, exponents, records = self.games.__getnewargs__()
        boards = np.frombuffer(exponents, np.uint8).reshape(self.count, *self.shape)
        return boards, [score for _, score, _ in records]


def _check_options(options: dict[str, Any] | None, *known: str) -> None:
    for name in options or {}:
        if name not in known:
            raise ValueError(f"reset has no option {name!r}")


def _seed(seed: int | None) -> int | None:
    """Gymnasium allows seeds of any size, so one past 64 bits is hashed down."""
    if isinstance(seed, int) and seed > _checks.MOST_U64:
        return int(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])
    return None if seed is None else _checks.integer(seed, "seed", 0, _checks.MOST_U64)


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


def _save(env: "Env | VectorEnv", **options: Any) -> dict[str, Any]:
    """The state in a pickle, given the options that only this kind of environment has.

    Every later release must load it, with any numpy and Gymnasium. So it is plain data, apart from
    what others have attached to the environment, and its keys never change their meaning.
    """
    setup, attributes = env._setup, dict(vars(env))
    for name in ("_setup", "_end_on_idle", "_mode", "_arrays", "_all"):
        attributes.pop(name, None)
    spaces = [name for name, space in setup.spaces.items() if attributes.get(name) is space]
    _, exponents, records = setup.games.__getnewargs__()
    options.update(
        shape=setup.shape, one_hot=setup.one_hot is not None, end_on_idle=env._end_on_idle
    )
    return {
        "options": options,
        "exponents": exponents,
        "records": records,
        "was_reset": setup.was_reset,
        "generator": _plain_generator(attributes.pop("_np_random", None)),
        "seed": attributes.pop("_np_random_seed", None),
        "samplers": {name: _plain_generator(attributes.pop(name)._np_random) for name in spaces},
        "attributes": attributes,
    }


def _load(env: "Env | VectorEnv", state: dict[str, Any]) -> None:
    """Puts what `_save` gave into a new environment with the same options."""
    setup = env._setup
    setup.games = _native.Games(setup.shape, state["exponents"], state["records"])
    setup.was_reset = state["was_reset"]
    env._np_random, env._np_random_seed = _generator(state["generator"]), state["seed"]
    for name, plain in state["samplers"].items():
        setup.spaces[name]._np_random = _generator(plain)
    vars(env).update(state["attributes"])


def _spaces(env: "Env | VectorEnv") -> dict[str, Any]:
    names = ("observation_space", "action_space", "single_observation_space", "single_action_space")
    return {name: vars(env)[name] for name in names if name in vars(env)}


class Env(gymnasium.Env[_Bytes, Any]):
    """One game.

    Args:
        shape: rows and columns, up to 8x8.
        one_hot: adds a last axis to the observation, with a 1 at each cell's exponent.
        end_on_idle: whether a move that changes nothing ends the game.
        render_mode: "ansi" or "rgb_array".
    """

    metadata = {"render_modes": _render.MODES, "render_fps": 4}  # noqa: RUF012 (Gymnasium declares it)

    def __init__(
        self,
        shape: Sequence[int] = (4, 4),
        *,
        one_hot: bool = False,
        end_on_idle: bool = False,
        render_mode: str | None = None,
    ) -> None:
        self._setup = _Setup(1, shape, one_hot, render_mode)
        self._end_on_idle = bool(end_on_idle)
        self.render_mode = render_mode
        self.observation_space = self._setup.space
        self.action_space = gymnasium.spaces.Discrete(4)
        self._setup.spaces = _spaces(self)

    def __getstate__(self) -> dict[str, Any]:
        return _save(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        Env.__init__(self, **state["options"])
        _load(self, state)

    @property
    def np_random(self) -> np.random.Generator:
        """Assigning a generator reseeds the spawns to come, as a rollout from a copy needs."""
        return super().np_random

    @np_random.setter
    def np_random(self, rng: np.random.Generator) -> None:
        self._setup.reseed(rng)
        self._np_random, self._np_random_seed = rng, -1

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[_Bytes, dict[str, Any]]:
        """Starts a game with two tiles."""
        _check_options(options)
        setup, (boards, masks, scores, _, _) = self._setup, self._setup.new_arrays()
        setup.games.reset([(0, _seed(seed))], boards, masks, scores)
        super().reset(seed=None if seed is None else int(seed))
        setup.was_reset = True
        return setup.observe(boards[0]), {"action_mask": masks[0], "score": 0}

    def step(self, action: Any) -> tuple[_Bytes, float, bool, bool, dict[str, Any]]:
        """Moves, and spawns a tile if that changed the board. A game that has ended stays so."""
        setup = self._setup
        if not setup.was_reset:
            raise gymnasium.error.ResetNeeded(_NOT_RESET)
        if type(action) not in (int, np.int64) or not 0 <= action <= 3:
            action = _checks.integer(action, "the action", 0, 3)
        board, mask, score, reward, ended = setup.games.step_one(action, self._end_on_idle)
        return setup.observe(board), reward, ended, False, {"action_mask": mask, "score": score}

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal moves, by the name that maskable learners look for."""
        return afterstates(self._setup.boards_and_scores()[0]).legal.reshape(4)

    def render(self) -> Any:
        """The board as text or as an RGB array, by ``render_mode``."""
        board = self._setup.boards_and_scores()[0][0]
        return None if self.render_mode is None else _render.render(board, self.render_mode)


class VectorEnv(gymnasium.vector.VectorEnv[_Bytes, Any, Any]):
    """Many games, stepped in one call on the calling thread.

    Game ``i`` of a batch with seed ``s`` is the game of a lone `Env` with seed ``s + i``.

    Args:
        num_envs: the number of games.
        shape, one_hot, end_on_idle, render_mode: as for `Env`.
        autoreset_mode: when a game that has ended starts again.
        copy: if False, each step overwrites the arrays that the last one returned.
    """

    def __init__(
        self,
        num_envs: int = 1,
        shape: Sequence[int] = (4, 4),
        *,
        one_hot: bool = False,
        end_on_idle: bool = False,
        render_mode: str | None = None,
        autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
        copy: bool = True,
    ) -> None:
        self.num_envs = _checks.integer(num_envs, "num_envs", 1, 2**24)
        self._setup = _Setup(self.num_envs, shape, one_hot, render_mode)
        self._end_on_idle, self._mode = bool(end_on_idle), AutoresetMode(autoreset_mode)
        self._arrays = None if copy else self._setup.new_arrays()
        self._all = np.ones(self.num_envs, np.bool_)
        self.metadata = {**Env.metadata, "autoreset_mode": self._mode}
        self.render_mode = render_mode
        self.single_observation_space = self._setup.space
        self.single_action_space = gymnasium.spaces.Discrete(4)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self._setup.spaces = _spaces(self)

    def __getstate__(self) -> dict[str, Any]:
        copy = self._arrays is None
        state = _save(self, num_envs=self.num_envs, autoreset_mode=self._mode.value, copy=copy)
        metadata = state["attributes"]["metadata"] = dict(self.metadata)
        # Gymnasium's enum, which the constructor puts back.
        metadata.pop("autoreset_mode", None)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        VectorEnv.__init__(self, **state["options"])
        _load(self, state)
        self.metadata = {**self.metadata, "autoreset_mode": self._mode}

    def _info(
        self, masks: NDArray[np.int8], scores: NDArray[np.int64], valid: NDArray[np.bool_]
    ) -> dict[str, Any]:
        return {
            "action_mask": masks,
            "_action_mask": valid.copy(),
            "score": scores,
            "_score": valid.copy(),
        }

    @property
    def np_random(self) -> np.random.Generator:
        """Assigning a generator reseeds the spawns to come, as a rollout from a copy needs."""
        return super().np_random

    @np_random.setter
    def np_random(self, rng: np.random.Generator) -> None:
        self._setup.reseed(rng)
        self._np_random, self._np_random_seed = rng, -1

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[_Bytes, dict[str, Any]]:
        """Starts every game, or those that ``options["reset_mask"]`` flags."""
        _check_options(options, "reset_mask")
        setup, count = self._setup, self.num_envs
        if isinstance(seed, Sequence | np.ndarray):
            if len(seed) != count:
                raise ValueError(f"there must be {count} seeds, not {len(seed)}")
            seeds = [_seed(one) for one in seed]
        elif _seed(seed) is None or seed is None:
            seeds = [None] * count
        else:
            seeds = [_seed(int(seed) + index) for index in range(count)]
            super().reset(seed=int(seed))

        boards, masks, scores, _, _ = setup.new_arrays()
        chosen = np.asarray((options or {}).get("reset_mask", self._all))
        if chosen.shape != (count,) or chosen.dtype != np.bool_:
            raise ValueError(f"reset_mask must be {count} booleans")
        if not (chosen.all() or setup.was_reset):
            raise gymnasium.error.ResetNeeded("the first reset must start every game")
        games = [(index, seeds[index]) for index in np.flatnonzero(chosen).tolist()]
        setup.games.reset(games, boards, masks, scores)
        setup.was_reset = True
        return setup.observe(boards), self._info(masks, scores, self._all)

    def step(self, actions: ArrayLike) -> tuple[_Bytes, Any, Any, Any, dict[str, Any]]:
        """Makes one move in each game. No game moves unless every action is valid."""
        setup = self._setup
        if not setup.was_reset:
            raise gymnasium.error.ResetNeeded(_NOT_RESET)
        arrays = boards, masks, scores, rewards, ended = self._arrays or setup.new_arrays()
        moves = _checks.array(actions, "actions", 1, np.int64)
        # The native half refuses to write to an array that it also reads.
        if self._arrays is not None and np.may_share_memory(moves, scores):
            moves = moves.copy()
        setup.games.step(moves, self._end_on_idle, self._mode is AutoresetMode.NEXT_STEP, arrays)

        info = self._info(masks, scores, self._all)
        if self._mode is AutoresetMode.SAME_STEP and ended.any():
            info["final_obs"], info["_final_obs"] = setup.observe(boards.copy()), ended.copy()
            info["final_info"] = self._info(masks.copy(), scores.copy(), ended)
            info["_final_info"] = ended.copy()
            finished = np.flatnonzero(ended).tolist()
            setup.games.reset([(index, None) for index in finished], boards, masks, scores)
        return setup.observe(boards), rewards, ended, np.zeros(self.num_envs, np.bool_), info

    def render(self) -> Any:
        """Each board as text or as an RGB array, by ``render_mode``."""
        if self.render_mode is None:
            return None
        return tuple(
            _render.render(board, self.render_mode) for board in self._setup.boards_and_scores()[0]
        )
