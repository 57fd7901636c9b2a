"""The adapter in the examples. It needs PyTorch, so `.ci/python --all` names this file to pytest."""

import runpy
from pathlib import Path

import gymnasium
import numpy as np
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import DummyVecEnv, VecMonitor

EXAMPLE = str(Path(__file__).parent.parent / "examples" / "stable_baselines.py")
Batch = runpy.run_path(EXAMPLE)["Batch"]


def test_it_plays_as_the_librarys_own_loop_over_single_games():
    options = {"shape": (2, 3), "max_episode_steps": 25}
    ours = Batch(5, **options)
    theirs = DummyVecEnv([lambda: gymnasium.make("slideroll/2048-v0", **options)] * 5)
    assert ours.seed(3) == theirs.seed(3) and np.array_equal(ours.reset(), theirs.reset())
    ends = set()
    for actions in np.random.default_rng(1).integers(4, size=(300, 5)):
        (*step, infos), (*expected, expected_infos) = ours.step(actions), theirs.step(actions)
        assert all(map(np.array_equal, step, expected))
        assert np.array_equal(ours.env_method("action_masks"), theirs.env_method("action_masks"))
        for game in np.flatnonzero(step[2]):
            for key in "terminal_observation", "TimeLimit.truncated":
                assert np.array_equal(infos[game][key], expected_infos[game][key])
            ends.add(infos[game]["TimeLimit.truncated"])
    assert ends == {False, True}


def test_each_game_gets_its_own_options_and_is_drawn():
    options = {"shape": (2, 3), "render_mode": "rgb_array"}
    ours = Batch(3, **options)
    theirs = DummyVecEnv([lambda: gymnasium.make("slideroll/2048-v0", **options)] * 3)
    starts = [{"board": [[3, 3, 0], [0, 0, 0]]}, {}, {"board": [[0, 0, 0], [0, 5, 1]], "score": 9}]
    for envs in ours, theirs:
        envs.seed(3)
        envs.set_options(starts)
    assert np.array_equal(ours.reset(), theirs.reset())
    assert np.array_equal(ours.step(np.zeros(3, int))[0], theirs.step(np.zeros(3, int))[0])
    assert np.array_equal(ours.render(), theirs.render()) and ours.render().ndim == 3


def test_a_masked_learner_makes_no_idle_move():
    # An idle move would end a game within a few steps.
    envs = VecMonitor(Batch(16, one_hot=True, end_on_idle=True))
    model = MaskablePPO("MlpPolicy", envs, n_steps=128, seed=1, n_epochs=1).learn(4096)
    assert min(game["l"] for game in model.ep_info_buffer) > 20


def test_the_example_trains(monkeypatch, capsys):
    monkeypatch.setattr("sys.argv", [EXAMPLE, "16384"])
    runpy.run_path(EXAMPLE, run_name="__main__")
    assert "ep_rew_mean" in capsys.readouterr().out
