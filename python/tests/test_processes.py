"""The package as a whole program meets it: imports, signals, child processes and examples."""

import importlib.metadata
import multiprocessing
import re
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import pytest

import slideroll
from slideroll.envs import VectorEnv

ROOT = Path(__file__).parent.parent


def python(*arguments):
    command = [sys.executable, "-I", *arguments]
    return subprocess.run(
        command, stdout=subprocess.PIPE, text=True, check=True, timeout=300
    ).stdout


def test_the_readme_example_runs():
    example = (ROOT / "README.md").read_text().split("```python\n")[1].split("```")[0]
    assert "the mean score after 100 moves is" in python("-c", example)


def test_only_numpy_is_needed():
    script = "import sys; sys.modules['gymnasium'] = None; import slideroll as s;"
    assert python("-c", script + "print(s.best_tile([[2, 2]]))") == "4\n"


def test_the_training_example_beats_random_play():
    report = python(str(ROOT / "examples" / "train.py"), "500")
    assert int(re.findall(r"mean score (\d+)", report)[-1]) > 4 * 1100
    alone, searched = map(int, re.findall(r"^with .*: (\d+)", report, re.MULTILINE))
    assert searched > 1.3 * alone


def test_the_package_has_its_version_readme_and_licences():
    package = importlib.metadata.distribution("slideroll")
    assert slideroll.__version__ == package.version
    assert "# slideroll for Python" in package.read_text("METADATA")
    for name in "LICENSE-APACHE", "LICENSE-MIT":
        assert package.read_text(f"licenses/{name}") == (ROOT.parent / name).read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces RLIMIT_AS")
@pytest.mark.parametrize("megabytes", [30, 100, 200])
def test_refused_memory_raises(megabytes):
    script = f"""
import resource, numpy, slideroll.envs
grid = (numpy.indices((6000, 6000), numpy.uint16).sum(axis=0, dtype=numpy.uint16) % 2).astype("u1")
used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (used + {megabytes} * 10**6,) * 2)
for call in [
    lambda: slideroll.envs.VectorEnv(2**21, shape=(8, 8)).reset(),
    lambda: slideroll.label_regions(grid),
    lambda: slideroll.label_regions(grid, connectivity=8),
    lambda: slideroll.dice_score(grid, 2**64 - 1),
    lambda: slideroll.expectimax(numpy.eye(4, dtype=int), len, depth=30),
    lambda: slideroll.Table.build("3x4", goal=64, threads=1),
]:
    try:
        call()
    except MemoryError:
        print("refused")
print(slideroll.best_tile([[2, 2]]))
"""
    assert python("-c", script) == "refused\n" * 6 + "4\n"


def test_two_threads_on_one_batch_are_told_so():
    envs, causes = VectorEnv(50_000, copy=False), []
    envs.reset(seed=1)

    def step_until_they_meet():
        while not causes:
            try:
                envs.step(np.zeros(50_000, np.int64))
            except RuntimeError as error:
                causes.append(error)

    threads = [threading.Thread(target=step_until_they_meet) for _ in range(2)]
    for action in threading.Thread.start, threading.Thread.join:
        list(map(action, threads))
    assert "another thread" in str(causes[0])


@pytest.mark.parametrize(
    "call", ["best_tile(2**boards[0], 30)", "afterstates(boards)", "hints(boards)"]
)
def test_a_daemon_thread_is_quiet_at_exit(call):
    # Exit lasts for several of the polls for signals.
    script = f"""
import threading, time, numpy, slideroll
boards = numpy.random.default_rng(1).integers(1, 11, (300, 64, 64))
def work():
    while True:
        slideroll.{call}
class SlowExit:
    def __del__(self, sleep=time.sleep):
        sleep(0.2)
threading.Thread(target=work, daemon=True).start()
time.exit = SlowExit()
time.sleep(0.1)
"""
    run = subprocess.run(
        [sys.executable, "-I", "-c", script], capture_output=True, check=True, timeout=300
    )
    assert run.stderr == b""


@pytest.mark.parametrize(
    "call",
    [
        "best_tile(board, 30)",
        "hint(board[:4, :4], effort=2**63)",
        "hints(numpy.diag([1, 1, 2, 3]), effort=2**63)",
        "expectimax(numpy.eye(4, dtype=int), len, depth=9)",
    ],
)
def test_ctrl_c_ends_an_endless_call(call):
    # The timer needs the GIL to fire, so this also shows that the call releases it.
    script = f"""
import signal, threading, numpy, slideroll
board = 2 ** numpy.random.default_rng(1).integers(1, 11, (64, 64))
board[1:4, 1:4] = 0
# A background job of a shell script inherits Ctrl-C as ignored.
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
try:
    slideroll.{call}
except KeyboardInterrupt:
    print("interrupted", slideroll.best_tile([[2, 2]]))
"""
    assert python("-c", script) == "interrupted 4\n"


def work(seed):
    board = 2 ** np.random.default_rng(seed).integers(1, 11, (20, 20))
    return slideroll.best_tile(board, 11), slideroll.hint(board[:4, :4] & ~2, effort=999)


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_child_processes_work_after_their_parent_has(method):
    expected = [work(seed) for seed in range(4)]
    with multiprocessing.get_context(method).Pool(2) as pool:
        assert pool.map_async(work, range(4)).get(timeout=300) == expected


def threaded_steps(threads):
    envs = VectorEnv(20_000, threads=threads)
    envs.reset(seed=1)
    actions = np.random.default_rng(1).integers(4, size=(20, envs.num_envs))
    boards, rewards, *_ = [envs.step(row) for row in actions][-1]
    return boards.tobytes(), rewards.sum()


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
def test_threads_change_no_game_and_survive_a_fork(method):
    expected = threaded_steps(1)
    assert threaded_steps(2) == expected and expected[1] > 0
    with multiprocessing.get_context(method).Pool(1) as pool:
        assert pool.apply_async(threaded_steps, [2]).get(timeout=300) == expected
