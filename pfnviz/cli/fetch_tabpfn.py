"""`pfnviz fetch-tabpfn`."""

import argparse
import sys

from pfnviz.cli.common import Commands, add_command
from pfnviz.networks.tabpfn import licences, published


def register(commands: Commands) -> None:
    parser = add_command(commands, "fetch-tabpfn", _fetch_tabpfn)
    parser.add_argument(
        "--version",
        choices=published.RELEASES,
        default="v2",
        help="default: v2; the others need a licence and TABPFN_TOKEN",
    )


def _fetch_tabpfn(arguments: argparse.Namespace) -> str:
    """Download TabPFN's weights from their publisher, whose licence then applies."""
    print(f"You asked for TabPFN {arguments.version}. {licences.notice(arguments.version)}", file=sys.stderr)
    return f"{published.fetch(arguments.version)}\n"
