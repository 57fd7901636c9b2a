"""The environments' starts, odds, limits and states."""

import numpy as np
import plain
import pytest
from gymnasium import error, make, make_vec
from gymnasium.envs.registration import EnvSpec
from gymnasium.utils.env_checker import check_env, data_equivalence

from slideroll.envs import Env, VectorEnv

ID = "slideroll/2048-v0"
LEFT, UP, RIGHT, DOWN = range(4)
BOARD = [[3, 3, 0], [1, 0, 5]]
POOL = [BOARD, [[0, 0, 0], [0, 0, 6]], [[1, 2, 3], [4, 5, 5]]]
OPTIONS = {"shape": (2, 3), "odds": {2: 1, 8: 1}, "start_boards": POOL, "winning_tile": 128}


def test_a_game_starts_from_a_given_board_and_score():
    env = make(ID, shape=(2, 3))
    board, info = env.reset(seed=1, options={"board": BOARD, "score": 40})
    assert (board.tolist(), info["score"]) == (BOARD, 40)
    assert info["action_mask"].tolist() == plain.mask(board)
    after, reward, ended, _, info = env.step(LEFT)
    plain.assert_step(board, LEFT, after, reward, ended, info["action_mask"])
    assert info["score"] == 56
    board, info = env.reset()
    plain.assert_start(board, info["action_mask"])


def test_chosen_games_start_from_their_own_boards():
    envs = VectorEnv(3, (2, 3))
    boards, _ = envs.reset(seed=1, options={"board": BOARD})
    assert boards.tolist() == [BOARD] * 3
    # The board of a game that goes on is not read, so it need not be playable.
    given = [POOL[1], np.zeros((2, 3), int), POOL[2]]
    mask = np.array([True, False, True])
    boards, info = envs.reset(options={"board": given, "score": [1, 2, 3], "reset_mask": mask})
    assert (boards.tolist(), info["score"].tolist()) == ([POOL[1], BOARD, POOL[2]], [1, 0, 3])
    masks = envs.action_masks()
    assert masks.dtype == bool and masks.tolist() == [plain.mask(board) for board in boards]


def test_every_start_draws_evenly_from_the_pool():
    envs = VectorEnv(3000, (2, 3), start_boards=POOL, max_episode_steps=1)
    first, _ = envs.reset(seed=1)
    envs.step([LEFT] * 3000)
    for boards in first, envs.step([LEFT] * 3000)[0]:
        counts = [boards.tolist().count(board) for board in POOL]
        assert sum(counts) == 3000 and min(counts) > 900


def test_the_odds_decide_every_spawn_and_the_space():
    envs = VectorEnv(5000, (2, 2), odds={8: 3, 32: 1})
    boards, _ = envs.reset(seed=1)
    assert set(boards.ravel()) == {0, 3, 5} and (boards == 5).sum() == pytest.approx(2500, rel=0.1)
    largest, rng = 0, np.random.default_rng(1)
    for _ in range(300):
        boards = envs.step(rng.integers(4, size=5000))[0]
        assert not np.isin(boards, [1, 2]).any()
        largest = max(largest, boards.max())
    assert 5 < largest <= envs.single_observation_space.high.max() == 8


def test_a_pool_with_large_tiles_widens_the_space():
    env = Env((2, 2), one_hot=True, start_boards=[[20, 20], [0, 0]])
    env.reset(seed=1)
    board = env.step(LEFT)[0]
    assert board.shape == (2, 2, 22) and board[0, 0, 21] == 1


def test_the_winning_tile_ends_the_game():
    envs = VectorEnv(2, (2, 3), winning_tile=16, autoreset_mode="Disabled")
    envs.reset(seed=1, options={"board": [[3, 3, 0], [0, 0, 0]]})
    assert envs.step([LEFT, DOWN])[2].tolist() == [True, False]


@pytest.mark.parametrize("mode", ["NextStep", "SameStep"])
def test_the_batch_plays_as_gymnasiums_own_loop_with_its_time_limit(mode):
    options = {"num_envs": 5, "max_episode_steps": 9, **OPTIONS}
    ours = make_vec(ID, autoreset_mode=mode, **options)
    theirs = make_vec(
        ID, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode}, **options
    )
    assert isinstance(ours, VectorEnv) and data_equivalence(
        ours.reset(seed=7), theirs.reset(seed=7)
    )
    ends = np.zeros(2)
    for actions in np.random.default_rng(1).integers(4, size=(300, 5)):
        (*step, info), (*expected, expected_info) = ours.step(actions), theirs.step(actions)
        assert data_equivalence(step, expected) and info.keys() == expected_info.keys()
        for game in np.flatnonzero(step[2] | step[3]) if mode == "SameStep" else []:
            assert data_equivalence(info["final_obs"][game], expected_info["final_obs"][game])
        ends += step[2].sum(), step[3].sum()
    assert ends.all()


@pytest.mark.filterwarnings("error")
def test_gymnasium_accepts_the_options():
    check_env(make(ID, **OPTIONS).unwrapped)


@pytest.mark.parametrize(
    "new", [lambda: Env(**OPTIONS), lambda: VectorEnv(4, max_episode_steps=7, **OPTIONS)]
)
def test_a_state_plays_on_alike_here_and_in_another_environment(new):
    env = new()
    with pytest.raises(error.ResetNeeded):
        env.get_state()
    env.reset(seed=1)
    env.action_space.seed(1)
    actions = [env.action_space.sample() for _ in range(40)]
    board, *_, info = [env.step(action) for action in actions[:5]][-1]
    state, played = env.get_state(), [env.step(action) for action in actions]
    for other in env, new():
        assert data_equivalence(other.set_state(state), (board, info))
        assert data_equivalence([other.step(action) for action in actions], played)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"board": [[1, 2], [0, 0]]}, r"shape \(2, 3\) or \(2, 2, 3\)"),
        ({"board": [[1, 2, 3], [4, 5, 6]]}, "no legal move"),
        ({"board": [[9, 0, 0], [0, 0, 0]]}, "past the observation space's 7"),
        ({"board": [[16, 0, 0], [0, 0, 0]]}, r"exponents\(tiles\)"),
        ({"board": [[63, 0, 0], [0, 0, 0]]}, "must hold exponents"),
        ({"board": BOARD, "score": -1}, "score is -1"),
        ({"board": BOARD, "score": 2**60}, "not 0 to 2"),
        ({"board": BOARD, "score": [1, 2, 3]}, "score must have the shape"),
        ({"score": 4}, "needs the option 'board'"),
    ],
)
def test_a_bad_start_is_refused_and_changes_nothing(options, cause):
    envs = VectorEnv(2, (2, 3))
    envs.reset(seed=1)
    state = envs.get_state()
    with pytest.raises(ValueError, match=cause):
        envs.reset(seed=2, options=options)
    assert (envs.get_state(), envs.np_random_seed) == (state, 1)


def test_bad_options_and_states_are_refused():
    for options, cause in [
        ({"odds": {3: 1}}, "3 cannot spawn"),
        ({"odds": {}}, "odds"),
        ({"winning_tile": 11}, "face value"),
        ({"winning_tile": 64, "shape": (2, 3), "start_boards": POOL}, "already has the winning"),
        ({"max_episode_steps": 0}, "max_episode_steps is 0"),
        ({"start_boards": np.zeros((0, 4, 4), int)}, "is empty"),
        ({"start_boards": np.diag([32, 16, 0, 2])}, r"exponents\(tiles\)"),
        ({"start_boards": POOL}, r"not \(4, 4\)"),
        ({"start_boards": np.zeros((2, 4, 4), int)}, r"start_boards\[0\] has no legal move"),
    ]:
        with pytest.raises(ValueError, match=cause):
            VectorEnv(2, **options)
    env = Env((3, 2))
    env.reset()
    for other, state in [(Env((2, 3)), env.get_state()), (env, env.get_state()[:-1])]:
        with pytest.raises(ValueError, match="not the state"):
            other.set_state(state)


def test_options_survive_a_spec_in_json():
    env = make(ID, **OPTIONS)
    twin = make(EnvSpec.from_json(env.spec.to_json()))
    assert data_equivalence(env.reset(seed=1), twin.reset(seed=1))
    for action in [LEFT, UP, RIGHT, DOWN] * 5:
        assert data_equivalence(env.step(action), twin.step(action))


@pytest.mark.parametrize("kind", [Env, VectorEnv])
@pytest.mark.parametrize("board", [[[9, 0], [0, 0]], [[5, 5], [0, 0]]])
def test_a_state_that_could_leave_the_space_is_refused(kind, board):
    wide, env = kind(shape=(2, 2), start_boards=board), kind(shape=(2, 2))
    wide.reset()
    env.reset()
    state = env.get_state()
    with pytest.raises(ValueError, match="past the observation space's 5"):
        env.set_state(wide.get_state())
    assert env.get_state() == state
    assert wide.set_state(wide.get_state())[0] in wide.observation_space
