"""2048 for Gymnasium, registered as ``slideroll/2048-v0``.

Actions 0 to 3 are left, up, right and down. An observation holds exponents: 0 for an empty cell, 1
for a 2. The reward is the sum of the tiles that the move's merges made. ``info`` has the
``action_mask`` and the ``score`` of the observation that it comes with. The mask of a terminated game
is all ones, since its action is ignored. 100 idle steps in a row truncate a game.
"""

import os
from collections.abc import Mapping, Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from . import _checks, _pickles, _render
from ._setup import Bytes, Flags, Setup

__all__ = ["Env", "VectorEnv"]

_NOT_RESET = "call reset() first"
_ONE = np.ones(1, np.bool_)


def _check_options(options: dict[str, Any] | None, *known: str) -> None:
    for name in options or {}:
        if name not in known:
            raise ValueError(f"reset has no option {name!r}")


def _seed(seed: int | None) -> int | None:
    """Gymnasium allows seeds of any size, so one past 64 bits is hashed down."""
    if isinstance(seed, int) and seed > _checks.MOST_U64:
        return int(np.random.SeedSequence(seed).generate_state(1, np.uint64)[0])
    return None if seed is None else _checks.integer(seed, "seed", 0, _checks.MOST_U64)


def _get_state(setup: Setup) -> bytes:
    if not setup.was_reset:
        raise gymnasium.error.ResetNeeded(_NOT_RESET)
    return setup.games.get_state()


def _spaces(env: "Env | VectorEnv") -> dict[str, Any]:
    names = ("observation_space", "action_space", "single_observation_space", "single_action_space")
    return {name: vars(env)[name] for name in names if name in vars(env)}


class Env(gymnasium.Env[Bytes, Any]):
    """One game.

    Args:
        shape: rows and columns, up to 8x8.
        one_hot: adds a last axis to the observation, with a 1 at each cell's exponent.
        end_on_idle: whether a move that changes nothing ends the game.
        render_mode: "ansi" or "rgb_array".
        odds: the tiles that spawn, as in `slideroll.spawn`.
        start_boards: boards of exponents. Each new game draws one, in place of two spawns.
        winning_tile: a face value. A move that leaves this tile or a larger one ends the game.
    """

    metadata = {"render_modes": _render.MODES, "render_fps": 4}  # noqa: RUF012 (Gymnasium declares it)

    def __init__(
        self,
        shape: Sequence[int] = (4, 4),
        *,
        one_hot: bool = False,
        end_on_idle: bool = False,
        render_mode: str | None = None,
        odds: Mapping[int, float] | None = None,
        start_boards: ArrayLike | None = None,
        winning_tile: int | None = None,
    ) -> None:
        self._setup = Setup(1, shape, one_hot, render_mode, odds, start_boards, winning_tile)
        self._end_on_idle = bool(end_on_idle)
        self.render_mode = render_mode
        self.observation_space = self._setup.space
        self.action_space = gymnasium.spaces.Discrete(4)
        self._setup.spaces = _spaces(self)

    def __getstate__(self) -> dict[str, Any]:
        return _pickles.save(self)

    def __setstate__(self, state: dict[str, Any]) -> None:
        Env.__init__(self, **_pickles.options(state))
        _pickles.load(self, state)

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
    ) -> tuple[Bytes, dict[str, Any]]:
        """Starts a game. The option ``"board"`` gives its exponents, and ``"score"`` its score."""
        _check_options(options, "board", "score")
        self._setup.restart(_ONE, [_seed(seed)], options or {})
        super().reset(seed=None if seed is None else int(seed))
        return self._look()

    def step(self, action: Any) -> tuple[Bytes, float, bool, bool, dict[str, Any]]:
        """Moves, and spawns a tile if that changed the board. A finished game stays as it is."""
        setup = self._setup
        if not setup.was_reset:
            raise gymnasium.error.ResetNeeded(_NOT_RESET)
        if type(action) not in (int, np.int64) or not 0 <= action <= 3:
            action = _checks.integer(action, "the action", 0, 3)
        board, mask, score, reward, ended, truncated = setup.games.step_one(
            action, self._end_on_idle
        )
        return setup.observe(board), reward, ended, truncated, {"action_mask": mask, "score": score}

    def action_masks(self) -> Flags:
        """The mask as booleans, by the name that maskable learners look for."""
        return self._setup.games.step_one(None, False)[1].astype(np.bool_)

    def get_state(self) -> bytes:
        """The board, the score and the spawns to come, for `set_state`. Options are no part of it."""
        return _get_state(self._setup)

    def set_state(self, state: bytes) -> tuple[Bytes, dict[str, Any]]:
        """Returns to a state from `get_state`, and gives its observation and info."""
        self._setup.set_state(state)
        return self._look()

    def _look(self) -> tuple[Bytes, dict[str, Any]]:
        board, mask, score, *_ = self._setup.games.step_one(None, False)
        return self._setup.observe(board), {"action_mask": mask, "score": score}

    def render(self) -> Any:
        """The board as text or as an RGB array, by ``render_mode``."""
        board = self._setup.look()[0][0]
        return None if self.render_mode is None else _render.render(board, self.render_mode)


class VectorEnv(gymnasium.vector.VectorEnv[Bytes, Any, Any]):
    """Many games, stepped in one call.

    Game ``i`` of a batch with seed ``s`` is the game of a lone `Env` with seed ``s + i``.

    Args:
        num_envs: the number of games.
        shape, one_hot, end_on_idle, render_mode, odds, start_boards, winning_tile: as for `Env`.
        max_episode_steps: a game is truncated after this many steps.
        autoreset_mode: when a game that has ended starts again.
        copy: if False, each step overwrites the arrays that the last one returned.
        threads: the most threads of a step, or 0 for all cores. The games are the same on any number.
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
        odds: Mapping[int, float] | None = None,
        start_boards: ArrayLike | None = None,
        winning_tile: int | None = None,
        max_episode_steps: int | None = None,
        threads: int = 1,
    ) -> None:
        self._threads = _checks.threads(threads) or os.cpu_count() or 1
        self.num_envs = _checks.integer(num_envs, "num_envs", 1, 2**24)
        self._setup = Setup(
            self.num_envs,
            shape,
            one_hot,
            render_mode,
            odds,
            start_boards,
            winning_tile,
            max_episode_steps,
        )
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
        state = _pickles.save(
            self,
            num_envs=self.num_envs,
            autoreset_mode=self._mode.value,
            copy=self._arrays is None,
            max_episode_steps=self._setup.step_limit,
            threads=self._threads,
        )
        metadata = state["attributes"]["metadata"] = dict(self.metadata)
        # Gymnasium's enum, which the constructor puts back.
        metadata.pop("autoreset_mode", None)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        VectorEnv.__init__(self, **_pickles.options(state))
        _pickles.load(self, state)
        self.metadata = {**self.metadata, "autoreset_mode": self._mode}

    def _info(
        self, masks: NDArray[np.int8], scores: NDArray[np.int64], valid: Flags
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
    ) -> tuple[Bytes, dict[str, Any]]:
        """Starts every game, or those that the option ``"reset_mask"`` flags.

        The options ``"board"`` and ``"score"`` are as for `Env`: one for all games, or one for each.
        """
        _check_options(options, "reset_mask", "board", "score")
        setup, count = self._setup, self.num_envs
        if isinstance(seed, Sequence | np.ndarray):
            if len(seed) != count:
                raise ValueError(f"there must be {count} seeds, not {len(seed)}")
            seeds = [_seed(one) for one in seed]
        elif _seed(seed) is None or seed is None:
            seeds = None
        else:
            seeds = [_seed(int(seed) + index) for index in range(count)]

        chosen = np.asarray((options or {}).get("reset_mask", self._all))
        if chosen.shape != (count,) or chosen.dtype != np.bool_:
            raise ValueError(f"reset_mask must be {count} booleans")
        if not (chosen.all() or setup.was_reset):
            raise gymnasium.error.ResetNeeded("the first reset must start every game")
        setup.restart(chosen, seeds, options or {})
        if isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
        return self._look()

    def _look(self) -> tuple[Bytes, dict[str, Any]]:
        boards, masks, scores, *_ = self._setup.look()
        return self._setup.observe(boards), self._info(masks, scores, self._all)

    def step(self, actions: ArrayLike) -> tuple[Bytes, Any, Any, Any, dict[str, Any]]:
        """Makes one move in each game. No game moves unless every action is valid."""
        setup = self._setup
        if not setup.was_reset:
            raise gymnasium.error.ResetNeeded(_NOT_RESET)
        arrays = boards, masks, scores, rewards, ended, truncated = (
            self._arrays or setup.new_arrays()
        )
        moves = _checks.array(actions, "actions", 1, np.int64)
        # The native half refuses to write to an array that it also reads.
        if self._arrays is not None and np.may_share_memory(moves, scores):
            moves = moves.copy()
        restarts = self._mode is AutoresetMode.NEXT_STEP
        setup.games.step(moves, self._end_on_idle, restarts, self._threads, arrays)

        info = self._info(masks, scores, self._all)
        if self._mode is AutoresetMode.SAME_STEP and (finished := ended | truncated).any():
            final, games = np.full(self.num_envs, None, object), finished.nonzero()[0]
            for game, observation in zip(games, setup.observe(boards[games]), strict=True):
                final[game] = observation
            info["final_obs"], info["_final_obs"] = final, finished
            info["final_info"] = self._info(masks.copy(), scores.copy(), finished)
            info["_final_info"] = finished.copy()
            setup.restart(finished, None, {})
            setup.games.observe(arrays)
        return setup.observe(boards), rewards, ended, truncated, info

    def action_masks(self) -> Flags:
        """The masks as booleans, of shape (num_envs, 4)."""
        return self._setup.look()[1].astype(np.bool_)

    def get_state(self) -> bytes:
        """Every board, score and count of steps, and the spawns to come, for `set_state`."""
        return _get_state(self._setup)

    def set_state(self, state: bytes) -> tuple[Bytes, dict[str, Any]]:
        """Returns to a state from `get_state`, and gives its observations and info."""
        self._setup.set_state(state)
        return self._look()

    def render(self) -> Any:
        """Each board as text or as an RGB array, by ``render_mode``."""
        if self.render_mode is None:
            return None
        return tuple(_render.render(board, self.render_mode) for board in self._setup.look()[0])
