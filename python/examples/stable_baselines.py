"""Trains Stable-Baselines3's PPO on the batch: python stable_baselines.py [STEPS].

Stable-Baselines3 has a vector interface of its own, and `Batch` adapts ours to it. It serves
sb3-contrib's `MaskablePPO` too.
"""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecEnv, VecMonitor

from slideroll.envs import VectorEnv


# The base class has types only where Stable-Baselines3 is installed.
class Batch(VecEnv):  # type: ignore[misc, unused-ignore]
    """``count`` games, with any options of `VectorEnv`."""

    def __init__(self, count: int, **options: Any) -> None:
        self.games = VectorEnv(count, autoreset_mode="SameStep", **options)
        super().__init__(count, self.games.single_observation_space, self.games.single_action_space)

    def reset(self) -> NDArray[np.uint8]:
        boards, _ = self.games.reset(seed=self._seeds)
        for game in np.flatnonzero([bool(options) for options in self._options]):
            options = {**self._options[game], "reset_mask": np.arange(self.num_envs) == game}
            boards, _ = self.games.reset(seed=self._seeds, options=options)
        self._reset_seeds()
        self._reset_options()
        return boards

    def step_async(self, actions: NDArray[Any]) -> None:
        self.actions = actions

    def step_wait(self) -> tuple[Any, Any, Any, list[dict[str, Any]]]:
        boards, rewards, ended, truncated, info = self.games.step(self.actions)
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for game in np.flatnonzero(ended | truncated):
            infos[game]["terminal_observation"] = info["final_obs"][game]
            infos[game]["TimeLimit.truncated"] = not ended[game]
        return boards, rewards.astype(np.float32), ended | truncated, infos

    def get_images(self) -> list[NDArray[np.uint8] | None]:
        return (
            list(self.games.render()) if self.render_mode == "rgb_array" else [None] * self.num_envs
        )

    def env_method(
        self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any
    ) -> list[Any]:
        """Calls a method that answers for every game, such as ``action_masks``."""
        answers = getattr(self.games, method_name)(*args, **kwargs)
        return [answers[game] for game in self._get_indices(indices)]

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self.games, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self.games, attr_name, value)

    def env_is_wrapped(self, wrapper_class: Any, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def close(self) -> None:
        self.games.close()


if __name__ == "__main__":
    envs = VecMonitor(Batch(64, one_hot=True, max_episode_steps=1000))
    model = PPO("MlpPolicy", envs, n_steps=64, batch_size=1024, seed=1, verbose=1)
    model.learn(int(sys.argv[1]) if len(sys.argv) > 1 else 200_000)
