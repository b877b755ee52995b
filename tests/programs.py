"""Programs that some tests need, and that a developer's machine may lack."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest


def program(*names):
    path = os.pathsep.join([os.environ["PATH"], "/usr/sbin"])
    for name in names:
        if location := shutil.which(name, path=path):
            return location
    give_up = pytest.fail if os.environ.get("CI") else pytest.skip
    return give_up(f"This test needs {names[0]} on PATH. For example: apt-get install {names[0]}")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "It never happened"
        time.sleep(0.05)
    return result


@contextmanager
def listening(port, *command, **options):
    """Runs a server for the length of the block."""

    def answers():
        assert process.poll() is None, f"{command[0]} stopped"
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen(command, stdout=subprocess.DEVNULL, **options) as process:
        try:
            wait_until(answers)
            yield process
        finally:
            process.terminate()
