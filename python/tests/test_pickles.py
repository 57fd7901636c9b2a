"""Pickles that users have stored must load in every later release, so these bytes never change.

A new format adds its own pickles beside them.
"""

import base64
import copy
import io
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode

from slideroll.envs import Env, VectorEnv

# Env((2, 3), render_mode="ansi") after reset(seed=5), action_space.seed(6) and twice
# the actions 0 to 3.
ENV = """
gASVFAIAAAAAAACMDnNsaWRlcm9sbC5lbnZzlIwDRW52lJOUKYGUfZQojAdvcHRpb25zlH2UKIwFc2hhcGWUSwJLA4aUjAdv
bmVfaG90lImMC2VuZF9vbl9pZGxllIl1jAlleHBvbmVudHOUQwYBAAMBAwGUjAdyZWNvcmRzlF2UiglkvxtL5bt+8ABLHImH
lGGMCXdhc19yZXNldJSIjAlnZW5lcmF0b3KUfZQojA1iaXRfZ2VuZXJhdG9ylIwFUENHNjSUjAVzdGF0ZZR9lChoFYoR7u9U
5SG5c9mDkc4p0cEA5QCMA2luY5SKEU0jEC17CwJPpLRqk4x7b68AdYwKaGFzX3VpbnQzMpRLAIwIdWludGVnZXKUSwB1fZQo
jAdlbnRyb3B5lEsFjAlzcGF3bl9rZXmUKYwJcG9vbF9zaXpllEsEjBJuX2NoaWxkcmVuX3NwYXduZWSUSwB1hpSMBHNlZWSU
SwWMCHNhbXBsZXJzlH2UKIwRb2JzZXJ2YXRpb25fc3BhY2WUTowMYWN0aW9uX3NwYWNllH2UKGgTjAVQQ0c2NJRoFX2UKGgV
ihEcIsPsX9ohAizAzgDe2en5AGgXihBrNWm9Q+BLyQKNGlkh2iIkdWgYSwBoGUsAdX2UKGgbSwZoHCloHUsEaB5LAHWGlHWM
CmF0dHJpYnV0ZXOUfZSMC3JlbmRlcl9tb2RllIwEYW5zaZRzdWIu
"""

# VectorEnv(2, (2, 2), one_hot=True, end_on_idle=True, autoreset_mode="SameStep", copy=False) after
# reset(seed=4) and actions 0 to 2 in both games.
VECTOR_ENV = """
gASVHAQAAAAAAACMDnNsaWRlcm9sbC5lbnZzlIwJVmVjdG9yRW52lJOUKYGUfZQojAdvcHRpb25zlH2UKIwIbnVtX2VudnOU
SwKMDmF1dG9yZXNldF9tb2RllIwIU2FtZVN0ZXCUjARjb3B5lImMBXNoYXBllEsCSwKGlIwHb25lX2hvdJSIjAtlbmRfb25f
aWRsZZSIdYwJZXhwb25lbnRzlEMIAgEBAQIBAQGUjAdyZWNvcmRzlF2UKIoIZKVlzawGlQFLBImHlIoIK2T99uX2cg5LBImH
lGWMCXdhc19yZXNldJSIjAlnZW5lcmF0b3KUfZQojA1iaXRfZ2VuZXJhdG9ylIwFUENHNjSUjAVzdGF0ZZR9lChoGooQZDdw
OgzwaU/z9o/4kpszdowDaW5jlIoRWawMJfSw7aisUn13iWlZ0QB1jApoYXNfdWludDMylEsAjAh1aW50ZWdlcpRLAHV9lCiM
B2VudHJvcHmUSwSMCXNwYXduX2tleZQpjAlwb29sX3NpemWUSwSMEm5fY2hpbGRyZW5fc3Bhd25lZJRLAHWGlIwEc2VlZJRL
BIwIc2FtcGxlcnOUfZQojBFvYnNlcnZhdGlvbl9zcGFjZZR9lChoGIwFUENHNjSUaBp9lChoGooQyDaeVGOvVrg0yhtDJEmH
bWgcihA/faJ8lIpWer1ndWLZ7u5AdWgdSwBoHksAdX2UKGggihFpoX0nSkGsPA2cz+fvyly+AGghKWgiSwRoI0sAdYaUjAxh
Y3Rpb25fc3BhY2WUfZQoaBiMBVBDRzY0lGgafZQoaBqKERT3DKg2yYOxj1dkA+stEI4AaByKEH0gvxiy0rKOf6LBKKc5sUR1
aB1LAGgeSwB1fZQoaCCKELQG5SkuJ0LUcocwVOarXBxoISloIksEaCNLAHWGlIwYc2luZ2xlX29ic2VydmF0aW9uX3NwYWNl
lH2UKGgYjAVQQ0c2NJRoGn2UKGgaihDINp5UY69WuDTKG0MkSYdtaByKED99onyUilZ6vWd1Ytnu7kB1aB1LAGgeSwB1fZQo
aCCKEWmhfSdKQaw8DZzP5+/KXL4AaCEpaCJLBGgjSwB1hpSME3NpbmdsZV9hY3Rpb25fc3BhY2WUfZQoaBiMBVBDRzY0lGga
fZQoaBqKERT3DKg2yYOxj1dkA+stEI4AaByKEH0gvxiy0rKOf6LBKKc5sUR1aB1LAGgeSwB1fZQoaCCKELQG5SkuJ0LUcocw
VOarXBxoISloIksEaCNLAHWGlHWMCmF0dHJpYnV0ZXOUfZQoaAdLAowIbWV0YWRhdGGUfZQojAxyZW5kZXJfbW9kZXOUXZQo
jARhbnNplIwJcmdiX2FycmF5lGWMCnJlbmRlcl9mcHOUSwR1jAtyZW5kZXJfbW9kZZROdXViLg==
"""

# Format 2: VectorEnv(2, (2, 2), odds={2: 1, 8: 3}, winning_tile=32, max_episode_steps=4,
# start_boards=[[[3, 3], [0, 0]], [[0, 4], [1, 0]]]) after reset(seed=4) and actions 0 and 3.
WITH_OPTIONS = """
gASV2QIAAAAAAACMDnNsaWRlcm9sbC5lbnZzlIwJVmVjdG9yRW52lJOUKYGUfZQojAdvcHRpb25zlH2UKIwIbnVtX2VudnOU
SwKMDmF1dG9yZXNldF9tb2RllIwITmV4dFN0ZXCUjARjb3B5lIiMEW1heF9lcGlzb2RlX3N0ZXBzlEsEjAVzaGFwZZRLAksC
hpSMB29uZV9ob3SUiYwLZW5kX29uX2lkbGWUiYwEb2Rkc5R9lChLAkc/8AAAAAAAAEsIR0AIAAAAAAAAdYwMd2lubmluZ190
aWxllEsgdYwMc3RhcnRfYm9hcmRzlEMIAwMAAAAEAQCUjAVnYW1lc5RDNwECAnU7IM5GXfR5AAAAAAAAAAACAAAAAADhciSi
TNsHtBAAAAAAAAAAAgAAAAAABAABAwADBAOUjAl3YXNfcmVzZXSUiIwJZ2VuZXJhdG9ylH2UKIwNYml0X2dlbmVyYXRvcpSM
BVBDRzY0lIwFc3RhdGWUfZQoaByKEGQ3cDoM8GlP8/aP+JKbM3aMA2luY5SKEVmsDCX0sO2orFJ9d4lpWdEAdYwKaGFzX3Vp
bnQzMpRLAIwIdWludGVnZXKUSwB1fZQojAdlbnRyb3B5lEsEjAlzcGF3bl9rZXmUKYwJcG9vbF9zaXpllEsEjBJuX2NoaWxk
cmVuX3NwYXduZWSUSwB1hpSMBHNlZWSUSwSMCHNhbXBsZXJzlH2UKIwRb2JzZXJ2YXRpb25fc3BhY2WUTowMYWN0aW9uX3Nw
YWNllE6MGHNpbmdsZV9vYnNlcnZhdGlvbl9zcGFjZZROjBNzaW5nbGVfYWN0aW9uX3NwYWNllE51jAphdHRyaWJ1dGVzlH2U
KGgHSwKMCG1ldGFkYXRhlH2UKIwMcmVuZGVyX21vZGVzlF2UKIwEYW5zaZSMCXJnYl9hcnJheZRljApyZW5kZXJfZnBzlEsE
dYwLcmVuZGVyX21vZGWUTnV1Yi4=
"""


# `get_state` of that batch, in version 1.
STATE_1 = (
    "010202"
    "753b20ce465df4790000000000000000020000000000"
    "e17224a24cdb07b41000000000000000020000000000"
    "0400010300030403"
)

# Version 2: Env((1, 3)) after reset(seed=5, options={"board": [[3, 0, 0]], "score": 7}) and 98 times
# the action 1.
STATE_2 = "0201033cfab7f77f4dd286070000000000000000000000000062030000"


class OnlyEnvironments(pickle.Unpickler):
    """Any other class would tie a pickle to a private name, or to a version of another package."""

    def find_class(self, module, name):
        assert (module, name) in [("slideroll.envs", "Env"), ("slideroll.envs", "VectorEnv")]
        return super().find_class(module, name)


def load(data):
    return OnlyEnvironments(io.BytesIO(data)).load()


# Once as stored, and once after this release has saved it again.
@pytest.fixture(params=[lambda env: env, lambda env: load(pickle.dumps(env))])
def stored(request):
    return lambda text: request.param(load(base64.b64decode(text)))


def test_a_stored_game_plays_on(stored):
    env = stored(ENV)
    steps = [env.step(action) for action in (0, 1, 2, 3)]
    assert [
        (board.tolist(), reward, ended, info["score"]) for board, reward, ended, _, info in steps
    ] == [
        ([[1, 3, 1], [1, 3, 1]], 0.0, False, 28),
        ([[2, 4, 2], [0, 0, 1]], 24.0, False, 52),
        ([[2, 4, 2], [0, 0, 1]], 0.0, False, 52),
        ([[2, 0, 2], [2, 4, 1]], 0.0, False, 52),
    ]
    assert env.reset()[0].tolist() == [[0, 0, 0], [1, 0, 2]]
    assert (env.render_mode, env.np_random_seed) == ("ansi", 5)
    # numpy keeps the raw stream of a seed the same in every version.
    for rng, seed in [(env.np_random, 5), (env.action_space.np_random, 6)]:
        assert rng.bit_generator.random_raw() == np.random.PCG64(seed).random_raw()


def test_a_stored_batch_plays_on(stored):
    envs, played = stored(VECTOR_ENV), []
    for action in (0, 1, 1, 2, 3):
        boards, rewards, ended, _, info = envs.step([action] * 2)
        exponents = boards.argmax(axis=-1).reshape(2, 4)
        played.append([part.tolist() for part in (exponents, rewards, ended, info["score"])])
    assert played == [
        [[[2, 1, 2, 1], [2, 1, 2, 1]], [4.0, 4.0], [False, False], [8, 8]],
        [[[3, 2, 1, 0], [3, 2, 1, 0]], [12.0, 12.0], [False, False], [20, 20]],
        [[[0, 2, 0, 2], [1, 1, 0, 0]], [0.0, 0.0], [True, True], [0, 0]],
        [[[1, 2, 0, 0], [1, 2, 0, 0]], [0.0, 4.0], [True, False], [0, 4]],
        [[[1, 0, 1, 2], [0, 1, 1, 2]], [0.0, 0.0], [False, False], [0, 4]],
    ]
    assert envs.step([0, 0])[1] is rewards
    assert envs.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP
    assert envs.observation_space.shape == (2, 2, 2, 6)


def test_a_stored_batch_keeps_its_options_and_its_counts_of_steps(stored):
    envs = stored(WITH_OPTIONS)
    steps = [envs.step([action] * 2) for action in (2, 1, 0, 0, 3, 2, 1, 0, 3)]
    assert [
        [part.tolist() for part in (boards.reshape(2, 4), *rest)] for boards, *rest, _ in steps
    ] == [
        [[[3, 4, 1, 3], [0, 3, 4, 3]], [0.0, 0.0], [True, False], [False, False]],
        [[[3, 3, 0, 0], [4, 4, 3, 0]], [0.0, 16.0], [False, False], [False, True]],
        [[[4, 0, 0, 3], [0, 4, 1, 0]], [16.0, 0.0], [False, False], [False, False]],
        [[[4, 0, 3, 3], [4, 0, 1, 3]], [0.0, 0.0], [False, False], [False, False]],
        [[[4, 0, 3, 3], [4, 0, 1, 3]], [0.0, 0.0], [False, False], [False, False]],
        [[[3, 4, 0, 4], [3, 4, 1, 3]], [16.0, 0.0], [False, True], [True, False]],
        [[[0, 4, 1, 0], [3, 3, 0, 0]], [0.0, 0.0], [False, False], [False, False]],
        [[[4, 3, 1, 0], [4, 3, 0, 0]], [0.0, 16.0], [False, False], [False, False]],
        [[[4, 3, 1, 3], [3, 0, 4, 3]], [0.0, 0.0], [False, False], [False, False]],
    ]


def test_stored_states_play_on():
    envs = load(base64.b64decode(WITH_OPTIONS))
    envs.reset(seed=9)
    boards, info = envs.set_state(bytes.fromhex(STATE_1))
    assert boards.reshape(2, 4).tolist() == [[4, 0, 1, 3], [0, 3, 4, 3]]
    assert info["score"].tolist() == [0, 16]
    assert envs.get_state() == load(base64.b64decode(WITH_OPTIONS)).get_state()

    env = Env((1, 3))
    board, info = env.set_state(bytes.fromhex(STATE_2))
    assert (board.tolist(), info["score"]) == ([[3, 0, 0]], 7)
    assert env.get_state().hex() == STATE_2
    for one in copy.deepcopy(env), env:
        assert [one.step(1)[3] for _ in range(2)] == [False, True]


def test_stored_boards_are_not_taken_for_tiles():
    state = Env((2, 2), start_boards=[[31, 31], [0, 0]], render_mode="rgb_array").__getstate__()
    state["start_boards"] = bytes([32, 2, 0, 0])
    env = Env.__new__(Env)
    env.__setstate__(state)
    assert env.reset()[0].tolist() == [[32, 2], [0, 0]] and env.render().shape == (164, 164, 3)


class Labelled(Env):
    def __init__(self, label):
        super().__init__((3, 3))
        self.label, self.action_space = label, gymnasium.spaces.Discrete(3)


def test_a_copy_keeps_what_its_user_added():
    env = Labelled("mine")
    env.np_random = np.random.Generator(np.random.MT19937(1))
    twin = copy.deepcopy(env)
    assert (type(twin), twin.label, twin.action_space.n) == (Labelled, "mine", 3)
    assert twin.np_random.random() == env.np_random.random()
    with pytest.raises(gymnasium.error.ResetNeeded):
        twin.step(0)


def test_a_copy_of_a_batch_keeps_its_metadata_and_its_samples_to_come():
    envs = VectorEnv(50)
    envs.metadata["render_fps"] = 9
    envs.action_space.sample()
    twin = load(pickle.dumps(envs))
    assert twin.metadata == envs.metadata
    assert twin.action_space.sample().tolist() == envs.action_space.sample().tolist()
