"""`pfnviz serve`."""

import argparse
import os
import socket

from pfnviz.cli.common import Commands, add_command, add_device, use_device
from pfnviz.errors import InputError, whole_number

_MAX_PORT = 65535


def register(commands: Commands) -> None:
    parser = add_command(commands, "serve", _serve)
    parser.add_argument("--port", type=int, default=8501, help="default: %(default)s")
    parser.add_argument("--address", default="127.0.0.1", help="default: %(default)s, this computer only")
    parser.add_argument(
        "--allow-host",
        action="append",
        default=[],
        metavar="NAME",
        help="a name under which visitors reach the server, besides localhost and its IP address; repeat it for more",
    )
    parser.add_argument(
        "--predictor",
        action="append",
        default=[],
        metavar="NAME=module:object",
        help="offer your own where a page lets you choose a predictor, as plugin(NAME); repeat it for more",
    )
    parser.add_argument(
        "--workers", type=int, metavar="N", help="processes to compute on (default: one for each core, from 2 to 8)"
    )
    add_device(parser)
    parser.set_defaults(prints_freely=True)


def _serve(arguments: argparse.Namespace) -> None:
    """Start the dashboard (the default command)."""
    address = arguments.address
    port = whole_number("--port", arguments.port, 1, _MAX_PORT)
    _check_can_listen(address, port)
    _allow_hosts(arguments.allow_host)
    _choose_workers(arguments.workers)
    use_device(arguments)
    _offer_plugins(arguments.predictor)
    from streamlit.web import cli

    from pfnviz.lessons.lesson import app_folder

    app = app_folder() / "app.py"
    cli.main(["run", str(app), f"--server.address={address}", f"--server.port={port}"], prog_name="pfnviz")


def _check_can_listen(address: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    try:
        socket.create_server((address, port), family=family).close()
    except OSError as error:
        raise InputError(f"Cannot listen on {address}:{port}: {error}. Try another --port or --address.") from None


def _allow_hosts(names: list[str]) -> None:
    """Pass these names on to the app, with those of the environment, and refuse a bad one before anything starts."""
    from pfnviz.ui import admission

    already_allowed = os.environ.get(admission.VARIABLE, "")
    os.environ[admission.VARIABLE] = ",".join([already_allowed, *names])
    admission.added_names()


def _choose_workers(workers: int | None) -> None:
    """Pass the number on to the app. A bad one, or a bad limit on memory, is refused before anything starts."""
    from pfnviz.engine import cores, memory

    if workers is not None:
        os.environ[cores.WORKERS_VARIABLE] = str(whole_number("--workers", workers, 1, 1024))
    cores.server_workers()
    memory.worker_limit()


def _offer_plugins(definitions: list[str]) -> None:
    """Add these NAME=module:object to the plugins, and load all, so that a broken one stops the start."""
    from pfnviz.predictors import plugins

    already_defined = os.environ.get(plugins.VARIABLE, "")
    os.environ[plugins.VARIABLE] = ",".join([already_defined, *definitions])
    for name in plugins.available():
        plugins.Plugin(name)
