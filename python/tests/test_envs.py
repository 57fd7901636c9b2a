import copy
import pickle

import gymnasium
import numpy as np
import plain
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence

from slideroll import _native
from slideroll.envs import Env, VectorEnv

ID = "slideroll/2048-v0"
LEFT, UP, RIGHT, DOWN = range(4)


def at(*boards, kind=VectorEnv, **options):
    """An environment whose games stand at these boards of exponents."""
    boards = np.array(boards, np.uint8)
    count = [len(boards)] if kind is VectorEnv else []
    env = kind(*count, shape=boards.shape[1:], **options)
    env.reset()
    records = [(1, 0, False)] * len(boards)
    env._setup.games = _native.Games(boards.shape[1:], boards.tobytes(), records)
    return env


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("options", [{}, {"shape": (3, 5), "one_hot": True, "end_on_idle": True}])
def test_gymnasium_accepts_it(options):
    check_env(gymnasium.make(ID, **options).unwrapped)


@pytest.mark.parametrize("shape", [(4, 4), (1, 3), (2, 2), (3, 3), (3, 5), (5, 5), (8, 2), (8, 8)])
def test_whole_games_follow_the_rules(shape):
    envs, rng = gymnasium.make_vec(ID, 4, shape=shape), np.random.default_rng(1)
    assert isinstance(envs, VectorEnv)
    (boards, info), ended, scores, games = envs.reset(seed=1), [False] * 4, np.zeros(4), 0
    for _ in range(700):
        actions, before, had_ended = rng.integers(4, size=4), boards, ended
        boards, rewards, ended, truncated, info = envs.step(actions)
        scores = np.where(had_ended, 0, scores + rewards)
        assert boards in envs.observation_space and not truncated.any()
        assert info["score"].tolist() == scores.tolist()
        for game, mask in enumerate(info["action_mask"]):
            if had_ended[game]:
                plain.assert_start(boards[game], mask)
                assert (rewards[game], ended[game]) == (0, False)
                games += 1
            else:
                step = boards[game], rewards[game], ended[game], mask
                plain.assert_step(before[game], actions[game], *step)
    assert games > 0 or shape == (8, 8)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_the_batch_plays_as_gymnasiums_own_loop_over_single_games(mode):
    options = {"num_envs": 5, "shape": (2, 3), "one_hot": True}
    ours = gymnasium.make_vec(ID, autoreset_mode=mode, **options)
    theirs = gymnasium.make_vec(
        ID, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **options
    )
    assert data_equivalence(ours.reset(seed=7), theirs.reset(seed=7))
    for actions in np.random.default_rng(1).integers(4, size=(300, 5)):
        (*step, info), (*expected, expected_info) = ours.step(actions), theirs.step(actions)
        assert data_equivalence(step, expected) and info.keys() == expected_info.keys()
        assert data_equivalence(info["action_mask"], expected_info["action_mask"])
        assert data_equivalence(info.get("final_obs"), expected_info.get("final_obs"))
        for game in np.flatnonzero(step[2]) if mode == "SameStep" else []:
            assert info["final_info"]["score"][game] == expected_info["final_info"]["score"][game]


def test_the_mask_is_not_left_over_from_the_board_before():
    env = at([[0, 0, 0], [0, 0, 4]], kind=Env)
    assert env.action_masks().tolist() == [True, True, False, False]
    board, _, _, _, info = env.step(LEFT)
    assert info["action_mask"].tolist() == plain.mask(board) == env.action_masks().tolist()
    envs = at([[3, 3], [5, 6]], autoreset_mode="SameStep")
    boards, _, ended, _, info = envs.step([LEFT])
    assert ended[0] and info["final_info"]["action_mask"].tolist() == [[1, 1, 1, 1]]
    plain.assert_start(boards[0], info["action_mask"][0])


@pytest.mark.parametrize("end_on_idle", [False, True])
def test_an_idle_move_spawns_nothing(end_on_idle):
    env = at([[1, 2, 0], [0, 0, 0]], kind=Env, end_on_idle=end_on_idle)
    board, reward, ended, _, _ = env.step(LEFT)
    assert (board.tolist(), reward, ended) == ([[1, 2, 0], [0, 0, 0]], 0, end_on_idle)


@pytest.mark.parametrize(
    ("board", "options"),
    [
        ([[3, 3], [5, 6]], {}),
        ([[3, 0], [0, 0]], {"end_on_idle": True}),
        ([[3, 3], [0, 0]], {"winning_tile": 16}),
    ],
)
def test_a_terminated_game_allows_every_action(board, options):
    options = {"shape": (2, 2), "start_boards": board, **options}
    for env, action in (Env(**options), LEFT), (VectorEnv(**options), [LEFT]):
        env.reset()
        _, _, ended, _, info = env.step(action)
        assert np.all(ended) and info["action_mask"].all() and env.action_masks().all()


def test_a_hundred_idle_steps_in_a_row_truncate_a_game():
    start = {"board": [[3, 0, 0]]}
    env = gymnasium.make(ID, shape=(1, 3))
    env.reset(options=start)
    steps = [env.step(action) for action in [UP] * 99 + [RIGHT] + [UP] * 100]
    assert [step[2:4] for step in steps] == [(False, False)] * 199 + [(False, True)]
    # A learner goes on from the value of a truncated game, for which it needs the legal moves.
    assert steps[-1][4]["action_mask"].tolist() == plain.mask(steps[-1][0])
    for mode, second in ("NextStep", 200), ("SameStep", 199):
        envs = VectorEnv(1, (1, 3), autoreset_mode=mode, copy=False, start_boards=start["board"])
        envs.reset()
        assert np.flatnonzero([envs.step([UP])[3][0] for _ in range(250)]).tolist() == [99, second]


def test_only_finished_games_have_a_final_observation():
    envs = at([[3, 3], [5, 6]], [[1, 1], [0, 0]], autoreset_mode="SameStep")
    final = envs.step([LEFT, LEFT])[4]["final_obs"]
    assert (final.dtype, final.shape, final[1]) == (object, (2,), None)
    assert final[0][1].tolist() == [5, 6]


def test_a_merge_on_a_full_board_spawns():
    boards, rewards, *_ = at([[3, 3], [5, 6]]).step([RIGHT])
    assert boards.tolist() in ([[[1, 4], [5, 6]]], [[[2, 4], [5, 6]]]) and rewards[0] == 16


def test_left_is_not_reported_legal_when_it_is_not():
    info = at([[1, 2, 0], [3, 0, 0], [0, 0, 0]]).step([LEFT])[4]
    assert info["action_mask"].tolist() == [[0, 0, 1, 1]]


def test_tiles_have_no_ceiling():
    low, high = np.zeros((2, 4, 4), np.uint8)
    low[0, :2], high[0, :2] = 3, 15
    envs = at(low, high, low)
    boards, rewards, *_ = envs.step([LEFT] * 3)
    assert boards[:, 0, 0].tolist() == [4, 16, 4] and rewards.tolist() == [16, 65536, 16]
    assert np.count_nonzero(boards, axis=(1, 2)).tolist() == [2, 2, 2]
    assert pickle.loads(pickle.dumps(envs)).step([UP] * 3)[0].max() == 16


@pytest.mark.parametrize("outgrowing", [0, 255, 256, 300, 599])
def test_a_large_batch_plays_as_single_games_when_one_makes_65536(outgrowing):
    rng = np.random.default_rng(outgrowing)
    boards, actions = rng.integers(4, size=(600, 4, 4)), rng.integers(4, size=(3, 600))
    boards[outgrowing, 0, :2], actions[0, outgrowing] = 15, LEFT
    envs = at(*boards, autoreset_mode="Disabled")
    steps = [envs.step(moves) for moves in actions]
    assert steps[0][0][outgrowing, 0, 0] == 16
    for game, board in enumerate(boards):
        env = at(board, kind=Env)
        for moves, (after, rewards, ended, _, _) in zip(actions, steps, strict=True):
            alone = env.step(moves[game])
            assert (after[game].tolist(), rewards[game], ended[game]) == (
                alone[0].tolist(),
                *alone[1:3],
            )


def test_arrays_are_overwritten_only_on_request():
    for copies in (True, False):
        envs = VectorEnv(2000, copy=copies)
        envs.reset(seed=1)
        first = envs.step([LEFT] * 2000)
        kept = copy.deepcopy(first)
        envs.step([DOWN] * 2000)
        assert data_equivalence(first, kept) == copies


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_made_in_the_middle_plays_on_alike(clone):
    for env in (gymnasium.make(ID, shape=(3, 3)), gymnasium.make_vec(ID, 3, shape=(2, 2))):
        env.reset(seed=3)
        for _ in range(30):
            env.step(env.action_space.sample())
        twin = clone(env)
        for action in [env.action_space.sample() for _ in range(60)]:
            assert data_equivalence(env.step(action), twin.step(action))
        assert data_equivalence(env.reset(), twin.reset())


def test_a_new_generator_gives_new_spawns_on_the_same_board():
    def spawned(seed):
        env = at([[0, 0, 5], [0, 0, 0]], kind=Env)
        env.np_random = np.random.default_rng(seed)
        return tuple(env.step(LEFT)[0].ravel())

    boards = {spawned(seed) for seed in range(20)}
    assert len(boards) > 3 and {board[0] for board in boards} == {5} and spawned(1) == spawned(1)


def test_chosen_games_can_be_reset_alone():
    envs = at([[3, 4], [5, 6]], [[7, 0], [0, 0]], autoreset_mode="Disabled")
    assert envs.step([LEFT, LEFT])[2].tolist() == envs.step([UP, UP])[2].tolist() == [True, False]
    boards, info = envs.reset(options={"reset_mask": np.array([True, False])})
    plain.assert_start(boards[0], info["action_mask"][0])
    assert (boards[1].tolist(), info["action_mask"][1].tolist()) == ([[7, 0], [0, 0]], [0, 0, 1, 1])


def test_boards_render_as_text_and_pictures():
    assert at([[1, 0], [4, 7]], kind=Env, render_mode="ansi").render() == "  2   .\n 16 128\n"
    (picture,) = at([[1, 0, 40]], render_mode="rgb_array").render()
    assert (picture.shape, picture.dtype) == ((84, 244, 3), np.uint8)
    cells = [picture[4:80, left : left + 76].reshape(-1, 3) for left in (4, 84, 164)]
    assert [len(np.unique(cell, axis=0)) for cell in cells] == [2, 1, 2]


def test_bad_options_and_actions_are_refused_and_move_nothing():
    for options in [{"shape": (1, 2)}, {"shape": (9, 4)}, {"shape": (4,)}, {"render_mode": "x"}]:
        with pytest.raises(ValueError, match=next(iter(options))):
            Env(**options)
    with pytest.raises(ValueError, match="no option 'mask'"):
        VectorEnv(2).reset(options={"mask": [True, False]})
    with pytest.raises(gymnasium.error.ResetNeeded):
        VectorEnv(2).step([0, 0])
    envs = at([[0, 1, 0]], [[0, 1, 0]])
    for actions, error, cause in [
        ([0, 4], ValueError, r"actions\[1\] is 4"),
        ([0, -1], ValueError, r"actions\[1\] is -1"),
        ([0, 2**64 - 1], ValueError, r"actions\[1\]"),
        ([0], ValueError, "2 actions"),
        ([0, 1.0], TypeError, r"actions\[1\] is 1.0"),
    ]:
        with pytest.raises(error, match=cause):
            envs.step(actions)
    assert envs.step([UP, UP])[0].tolist() == [[[0, 1, 0]]] * 2
    for action, error in [(256, ValueError), (-1, ValueError), (1.0, TypeError)]:
        with pytest.raises(error, match="the action"):
            at([[0, 1, 0]], kind=Env).step(action)
