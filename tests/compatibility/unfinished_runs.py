"""Pre-training runs that a user of a release might have left unfinished.

The files in `tests/data/unfinished_runs` were written by running this script with that release installed:

    python tests/compatibility/unfinished_runs.py first tests/data/unfinished_runs     (commit 52190a8)
    python tests/compatibility/unfinished_runs.py second tests/data/unfinished_runs    (commit 2e2ce8a)

Never write them again with a later release, and leave the code of `Votes` as it is, since a file holds its hash.
"""

import sys
from contextlib import suppress
from pathlib import Path

import torch

from pfnviz.networks.settings import Architecture
from pfnviz.pretraining import loop
from pfnviz.pretraining.recipe import Recipe

RECIPE = Recipe(Architecture(features=1, width=4, layers=1, hidden=4), prior="gp", steps=4, max_size=16, batch_rows=60)


class Votes(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.scale = torch.nn.Parameter(torch.tensor(1.0))

    def forward(self, x, y, query):
        votes = torch.nn.functional.dropout(2 * y - 1, 0.3, self.training)
        return self.scale * ((query @ x.mT).softmax(-1) @ votes[..., None])[..., 0]


def stop_half_way(output, **options):
    def interrupt(progress):
        raise KeyboardInterrupt

    loop._SAVE_EVERY = 2
    with suppress(KeyboardInterrupt):
        loop.pretrain(RECIPE, output, workers=1, report=interrupt, **options)
    Path(f"{output}.resume").rename(f"{output}.pt")  # git ignores resume files


if __name__ == "__main__":
    release, folder = sys.argv[1:]
    stop_half_way(Path(folder) / release)
    if release == "second":
        stop_half_way(Path(folder) / "second-module", module=Votes())
