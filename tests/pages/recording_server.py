"""The `pfnviz` command, in a process that prints which page draws each figure.

The figures of the page that BROKEN_PAGE names raise an error instead. If WARMED_PAGES lists some addresses, the
warm-up visits only those.
"""

import os
import sys

from pfnviz.cli import main
from pfnviz.ui import address, blocks, warm_up

chart = blocks.chart


def recording_chart(*arguments, **options):
    if address.page() == os.environ.get("BROKEN_PAGE"):
        raise RuntimeError("This page is broken on purpose.")
    print(f"figure on {address.page()}", flush=True)
    return chart(*arguments, **options)


if __name__ == "__main__":
    blocks.chart = recording_chart
    if "WARMED_PAGES" in os.environ:
        warm_up.ENTRIES = {page: warm_up.ENTRIES[page] for page in os.environ["WARMED_PAGES"].split()}
    sys.exit(main(sys.argv[1:]))
