import os
import signal
import threading

import pytest


@pytest.fixture
def ctrl_c_after():
    """Sends SIGINT after some seconds. A shell's background job starts with it ignored."""
    if os.name != "posix":
        pytest.skip("sends a signal")
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield lambda seconds: threading.Timer(seconds, os.kill, [os.getpid(), signal.SIGINT]).start()
    signal.signal(signal.SIGINT, before)
