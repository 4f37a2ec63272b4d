"""`pfnviz serve`."""

import argparse
import os
import socket
from pathlib import Path

from pfnviz.cli.common import Commands, add_command, add_device, use_device
from pfnviz.errors import InputError, whole_number


def register(commands: Commands) -> None:
    parser = add_command(commands, "serve", _serve)
    parser.add_argument("--port", type=int, default=8501, help="default: %(default)s")
    parser.add_argument("--address", default="127.0.0.1", help="default: %(default)s, this computer only")
    parser.add_argument(
        "--predictor", action="append", default=[], metavar="NAME=module:object",
        help="offer your own on every page, as plugin(NAME); repeat it for more",
    )  # fmt: skip
    add_device(parser)


def app_path() -> Path:
    """app.py: inside an installed package, or beside it in a checkout."""
    package = Path(__file__).parents[1]
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def _serve(arguments: argparse.Namespace) -> None:
    """Start the dashboard (the default command)."""
    address, port = arguments.address, whole_number("--port", arguments.port, 1, 65535)
    try:
        socket.create_server((address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET).close()
    except OSError as error:
        raise InputError(f"Cannot listen on {address}:{port}: {error}. Try another --port or --address.") from None
    from pfnviz.predictors import plugins

    use_device(arguments)
    os.environ[plugins.VARIABLE] = ",".join([os.environ.get(plugins.VARIABLE, ""), *arguments.predictor])
    for name in plugins.available():
        plugins.Plugin(name)  # a broken one stops the start, and not a visitor
    from streamlit.web import cli

    cli.main(["run", str(app_path()), f"--server.address={address}", f"--server.port={port}"], prog_name="pfnviz")
