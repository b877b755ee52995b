"""What the server asks of the operating system."""

import ctypes
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

OPEN_FILES = 65_536


def on_stop_signal(stop: Callable[[], object]) -> None:
    """Ctrl+C, `kill` and a closed terminal all call `stop`, however often they come.

    A handler that raised an exception could land anywhere, even inside an import, and be lost.
    uvicorn puts in its own handlers while it runs, and raises the signal again when it has ended.
    """
    for name in (signal.SIGINT, signal.SIGTERM):
        signal.signal(name, lambda *_: stop())
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # not nohup
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))


def allow_many_connections() -> None:
    """Each open page holds two or more, and the usual limit is only 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if most == resource.RLIM_INFINITY else min(OPEN_FILES, most)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, wanted), most))


def give_back_memory() -> None:
    """glibc keeps what a large job has freed, for each thread, unless it is asked."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def start_afresh() -> None:
    """Runs the same command again in this process, with new memory. Windows cannot do that."""
    if sys.platform != "win32":
        os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])


def stop_with_parent() -> None:
    """For a worker. Alone, it would hold the port, while nobody backed up or sent notifications."""

    def wait() -> None:
        assert parent
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)

    if parent := multiprocessing.parent_process():
        threading.Thread(target=wait, name="parent watch", daemon=True).start()
