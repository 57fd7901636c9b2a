"""The package as a whole program meets it: imports, signals, child processes and examples."""

import multiprocessing
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import slideroll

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
    report = python(str(ROOT / "examples" / "train.py"), "1500")
    assert int(re.findall(r"mean score (\d+)", report)[-1]) > 4 * 1100


@pytest.mark.parametrize("call", ["best_tile(board, 30)", "hint(board[:4, :4], effort=2**63)"])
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
