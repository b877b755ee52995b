"""Rollkeeper as a host runs it: its own processes, data folder and database."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

from tests.programs import wait_until

CHECKOUT = Path(__file__).parents[2]
MANAGE = (sys.executable, str(CHECKOUT / "manage.py"))
INHERITED = re.compile(r"ROLLKEEPER_|DJANGO_|DATABASE_URL|REDIS_URL")


class Installation:
    def __init__(self, folder, command=MANAGE, **env):
        self.folder, self.command = Path(folder), command
        machine = {name: value for name, value in os.environ.items() if not INHERITED.match(name)}
        self.env = machine | {"ROLLKEEPER_DATA": str(folder)} | env

    def with_mishap(self, name):
        """From now on, commands meet the mishap of that name in mishaps.py."""
        self.command = (sys.executable, "-m", "tests.hosting.mishaps", name)
        self.env["PYTHONPATH"] = str(CHECKOUT)

    def run(self, *arguments, fails=False):
        """Returns all that the command printed."""
        done = subprocess.run(
            [*self.command, *map(str, arguments)],
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        assert bool(done.returncode) == fails, done.stdout
        assert "Traceback" not in done.stdout, done.stdout
        return done.stdout

    def ask(self, function, *arguments, module="tests.hosting.inside"):
        """Calls a function in a process that has this installation's database."""
        script = f"import json, {module}; print(json.dumps({module}.{function}(*{arguments!r})))"
        return json.loads(self.run("shell", "--no-imports", "--command", script))

    @contextmanager
    def serving(self, *arguments, port=0):
        command = [*self.command, "serve", f"--port={port}", *arguments]
        with (
            NamedTemporaryFile() as output,
            subprocess.Popen(
                command, env=self.env, stdout=output, stderr=output, cwd=self.folder.parent
            ) as process,
        ):
            try:
                yield Server(process, Path(output.name))
            finally:
                process.terminate()
                try:
                    process.wait(timeout=120)
                finally:
                    process.kill()  # so that a server which hangs fails one test, not the run


class Server:
    def __init__(self, process, output):
        self.process, self._output = process, output
        self.url = wait_until(self._announced)[1]

    @property
    def printed(self):
        return self._output.read_text(encoding="utf-8")

    @property
    def set_up_path(self):
        return wait_until(lambda: re.search(r"/setup/\S+", self.printed))[0]

    def _announced(self):
        assert self.process.poll() is None, self.printed
        return re.search(r"Rollkeeper is at (\S+)/ ", self.printed)
