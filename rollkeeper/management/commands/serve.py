import os
import socket
import sys
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial
from typing import Any

import segno
import uvicorn
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection
from uvicorn.supervisors import Multiprocess

from notifications.services.delivery import delivering
from rollkeeper.hosting import assets, database
from rollkeeper.hosting.address import address_settings, lan_addresses
from rollkeeper.hosting.data_folder import holding
from rollkeeper.hosting.first_start import set_up_path
from rollkeeper.hosting.housekeeping import keeping_house
from rollkeeper.hosting.process import allow_many_connections, on_stop_signal, start_afresh
from rollkeeper.hosting.upgrading import bring_up_to_date


class Command(BaseCommand):
    help = "Runs the server. It upgrades its own data, serves its own files and backs itself up."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--port", type=int, default=8000, help="8000 unless given; 0 picks a free one")
        add("--lan", action="store_true", help="also serve phones on this network")
        add("--host", help="the address to listen on, for a proxy on another machine")
        add("--workers", type=int, default=1, help="more than one needs PostgreSQL and Redis")
        add("--no-backups", action="store_false", dest="backups", help="if you make your own")

    def handle(self, *, lan: bool, workers: int, backups: bool, **options: Any) -> None:
        _refuse_if_workers_lack_services(workers)
        allow_many_connections()
        host = options["host"] or ("0.0.0.0" if lan else "127.0.0.1")
        with holding(settings.DATA_FOLDER), _listen(host, options["port"]) as listener:
            self._prepare(backups=backups)
            port = listener.getsockname()[1]
            if lan and not settings.PUBLIC_URL:
                _adopt_lan_address(port)
            run = _server(listener, workers)
            with keeping_house(backups=backups), delivering():
                self._greet(settings.PUBLIC_URL or f"http://127.0.0.1:{port}", with_qr_code=lan)
                connection.close()
                run()

    def _prepare(self, *, backups: bool) -> None:
        if not connection.introspection.table_names():
            self._say("Making the database. This first start takes a few seconds.")
        migrated = bring_up_to_date(back_up=backups, say=self._say)
        database.shrink_after_deletions()
        if not settings.DEBUG:
            assets.collect()
        if migrated:  # which leaves Python holding some 45 MB that it cannot give back
            connection.close()
            start_afresh()

    def _say(self, words: str) -> None:
        self.stdout.write(words)
        self.stdout.flush()

    def _greet(self, url: str, *, with_qr_code: bool) -> None:
        self.stdout.write(f"Rollkeeper is at {url}/ (Ctrl+C stops it)")
        self.stdout.write(f"Its data is in {settings.DATA_FOLDER}")
        if with_qr_code:
            segno.make_qr(url).terminal(compact=True)
        if path := set_up_path():
            self.stdout.write(f"\nOpen this link to make your account:\n\n    {url}{path}\n\n")
        self.stdout.flush()


def _refuse_if_workers_lack_services(workers: int) -> None:
    if workers < 1:
        raise CommandError("--workers must be at least 1.")
    requirements = {
        "DATABASE_URL (PostgreSQL)": connection.vendor == "postgresql",
        "REDIS_URL (to carry live signals between them)": settings.REDIS_URL,
    }
    if workers > 1 and (missing := [name for name, is_set in requirements.items() if not is_set]):
        raise CommandError(f"Several workers need {' and '.join(missing)}.")


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        raise CommandError(f"Cannot listen on port {port}: {error}. Try another --port.") from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    if sys.platform == "linux":
        # A client that has stopped reading would otherwise keep its reply in memory for ever.
        milliseconds = 2 * settings.STALLED_AFTER_SECONDS * 1000
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, milliseconds)
    return listener


def _adopt_lan_address(port: int) -> None:
    addresses = lan_addresses()
    if not addresses:
        raise CommandError("This computer is on no network. Join the one that the phones use.")
    url = os.environ["ROLLKEEPER_PUBLIC_URL"] = f"http://{addresses[0]}:{port}"  # for workers
    for name, value in address_settings(url).items():
        setattr(settings, name, value)
    settings.ALLOWED_HOSTS += addresses[1:]


def _server(listener: socket.socket, workers: int) -> Callable[[], None]:
    """Returns what runs it. From now on a signal stops it in good order, even before it runs."""
    config = uvicorn.Config(
        "rollkeeper.asgi:application",
        workers=workers,
        lifespan="off",
        log_config=None,
        access_log=False,  # paths hold tokens
        server_header=False,
        ws_max_size=1024,  # a page only ever sends "ping"
        ws_per_message_deflate=False,
        timeout_keep_alive=75,  # longer than the usual wait between two rolls
        timeout_graceful_shutdown=3,
    )
    if workers > 1:
        return Multiprocess(config, [listener]).run  # which puts in its own signal handlers
    # Loaded before any thread starts, since two that import the same modules can deadlock.
    config.load()
    server = uvicorn.Server(config)
    on_stop_signal(lambda: setattr(server, "should_exit", True))
    return partial(server.run, [listener])
