"""Figure 1 for a predictor that cannot run here: the data sets go out as CSV, and its predictions come back.

In format 1, all data sets share the points of test.csv. In format 2, that file holds the points of one pair of data
sets after those of the other, and queries.csv says which points each data set is asked at.
"""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from pfnviz import outputs
from pfnviz.api.result import Result
from pfnviz.arrays import Floats, Integers
from pfnviz.errors import InputError
from pfnviz.paths import user_path
from pfnviz.replacing import Content
from pfnviz.studies.averaging.base import Averaging
from pfnviz.studies.averaging.fresh import FreshPoints
from pfnviz.studies.base import Cell
from pfnviz.studies.error.bias_variance import BiasVariance, BiasVarianceResult
from pfnviz.studies.grids import feature_frame
from pfnviz.tables.frames import as_pandas
from pfnviz.tables.reading import read_table
from pfnviz.truths import TRUTHS
from pfnviz.truths.custom import Truth

_SHARED_FORMAT = 1
_FRESH_FORMAT = 2
_INDEX_COLUMNS = ["dataset", "n", "point"]  # together, these say which prediction a row holds
_Path = str | os.PathLike[str]


def export_datasets(
    folder: _Path,
    truth: str | Truth = BiasVariance.truth,
    *,
    sizes: int | Sequence[int] = (100, 250, 1000),
    datasets: int = 50,
    test_points: int = 100,
    shared_points: bool = False,
    seed: int = 0,
) -> None:
    """Write the data sets that `bias_variance` would draw into a new `folder`.

    train.csv has dataset, row, x1, ..., y; the data set of size n is the rows below n. test.csv has point, x1, ....
    fits.csv lists the dataset and n of every fit to make, and queries.csv the points at which to ask each dataset.
    manifest.json holds the settings. For your own `Truth`, truth.csv has its P(Y=1) at each point, so that the import
    runs none of your code.
    """
    study = BiasVariance(
        predictors="constant",
        truth=truth,
        sizes=sizes,
        datasets=datasets,
        test_points=test_points,
        shared_points=shared_points,
        seed=seed,
    )
    if study.truth.is_real:
        raise InputError(
            "Only a truth with labels can be exported, as the predictions come back as P(Y=1). Leave out its noise, "
            "or give bias_variance a function f(x, y, query) that calls your model."
        )
    if study.truth.class_count > 2:
        raise InputError("Only a truth with two classes can be exported, as the predictions come back as P(Y=1).")
    folder = user_path(folder)
    is_taken = InputError(f"{folder} is not empty. Choose a new folder.")
    outputs.check_folder("The data sets", folder)
    with outputs.explaining("The data sets", folder):
        if outputs.holds_files(folder):
            raise is_taken
    try:
        outputs.write_folder("The data sets", folder, _files(study), only_new=True)
    except FileExistsError as error:  # another export was quicker
        raise is_taken from error


def _asked_points(study: BiasVariance) -> Integers:
    """The numbers [data sets, m] of the points at which each data set is asked."""
    m = study.averaging.count
    return m * study.averaging.point_sets[:, None] + np.arange(m)


def _files(study: BiasVariance) -> dict[str, Content]:
    """The content of each file of an export, by its name."""
    asked = _asked_points(study)
    datasets = range(len(asked))
    _, with_new_points = np.unique(study.averaging.point_sets, return_index=True)
    points = np.concatenate([study.averaging.points_of(dataset) for dataset in with_new_points])

    fits = pd.MultiIndex.from_product([datasets, study.sizes], names=["dataset", "n"]).to_frame()
    queries = pd.DataFrame({"dataset": np.repeat(datasets, asked.shape[1]), "point": asked.ravel()})
    files: dict[str, Content] = {
        "train.csv": partial(_write_training_rows, study, datasets),
        "test.csv": partial(feature_frame(points).to_csv, index_label="point"),
        "fits.csv": partial(fits.to_csv, index=False),
        "queries.csv": partial(queries.to_csv, index=False),
    }
    if not TRUTHS.name(study.truth):
        files["truth.csv"] = partial(pd.DataFrame({"p0": study.truth.p1(points)}).to_csv, index_label="point")
    manifest = {
        "format_version": _SHARED_FORMAT if study.has_shared_points else _FRESH_FORMAT,
        "truth": TRUTHS.spec(study.truth) if TRUTHS.name(study.truth) else None,
        "sizes": study.sizes,
        "datasets": len(datasets),
        "seed": int(study.seed),
    }
    files["manifest.json"] = json.dumps(manifest, indent=2) + "\n"
    return files


def _write_training_rows(study: BiasVariance, datasets: range, file: BinaryIO) -> None:
    """The data sets are appended one by one, so that only one of them is in memory."""
    largest_size = study.sizes[-1]
    for index in datasets:
        x, y = study.averaging.truth_of(index).datasets(study.seed, [index], largest_size)  # [1, n, d] and [1, n]
        rows = feature_frame(x[0]).assign(y=y[0])
        rows.index = pd.MultiIndex.from_product([[index], range(largest_size)])
        rows.to_csv(file, header=index == 0, index_label=["dataset", "row"])


def import_predictions(folder: _Path, predictions: _Path | pd.DataFrame, *, name: str = "imported") -> Result:
    """The result of `bias_variance`, from a table with the columns dataset, n, point and p1, in any row order.

    A prediction at a point of test.csv at which its data set was not asked is left out.
    """
    study, averaging = _exported_study(user_path(folder), name)
    given = as_pandas(predictions)
    table = given if isinstance(given, pd.DataFrame) else read_table(given).frame
    _check_columns(table)
    values = _asked_predictions(table.set_index(_INDEX_COLUMNS).p1, study)  # [data sets, sizes, m]
    by_cell: dict[tuple[str, int], Floats] = {Cell(name, n): values[:, place] for place, n in enumerate(study.sizes)}
    return Result(BiasVarianceResult(study, averaging, by_cell))


@dataclass(frozen=True, eq=False)
class _RecordedPairs(FreshPoints):
    """Fresh points that are read from a folder, and not drawn again."""

    points: Floats = field(kw_only=True)  # [pairs, m, d]

    def points_of_pairs(self, places: slice) -> Floats:
        return self.points[places]


def _exported_study(folder: Path, name: str) -> tuple[BiasVariance, Averaging]:
    """The study that `folder` was written for, with a stand-in for the predictor of that `name`, and its points."""

    def elsewhere(*_: object) -> None:
        raise InputError("This model's predictions were imported, so it cannot make more.")

    try:
        settings = json.loads((folder / "manifest.json").read_text())
        version = settings.pop("format_version")
        if version not in (_SHARED_FORMAT, _FRESH_FORMAT):
            raise InputError(f"{folder} has format {version}, and this release reads 1 and 2. Upgrade pfnviz.")
        points = pd.read_csv(folder / "test.csv", index_col="point").to_numpy()
        if settings["truth"] is None:
            settings["truth"] = _recorded_truth(folder, points)
        if version == _SHARED_FORMAT:
            study = BiasVariance(predictors={name: elsewhere}, test_points=points, **settings)
            return study, study.averaging
        by_pair = points.reshape(settings["datasets"] // 2, -1, points.shape[1])
        m = by_pair.shape[1]
        study = BiasVariance(predictors={name: elsewhere}, test_points=m, **settings)
        return study, _RecordedPairs(study.truth, study.datasets, study.seed, m, points=by_pair)
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{folder} is not a folder that export_datasets wrote: {error}") from error


def _recorded_truth(folder: Path, points: Floats) -> Truth:
    """A user's truth as far as the folder holds it, which is at the test `points` alone."""
    p0 = pd.read_csv(folder / "truth.csv", index_col="point").p0.to_numpy()
    tree = KDTree(points)

    def exported(x: Floats) -> Floats:
        _, nearest_points = tree.query(x)
        return p0[nearest_points]

    def recorded_points(rng: np.random.Generator, n: int) -> Floats:
        return rng.choice(points, n)

    return Truth(exported, d=points.shape[1], features=recorded_points)


def _check_columns(table: pd.DataFrame) -> None:
    for column in (*_INDEX_COLUMNS, "p1"):
        is_numeric = column in table and table[column].dtype.kind in "iuf"
        if not is_numeric:
            raise InputError(f"The predictions need the numeric columns dataset, n, point and p1; {column} is not one.")


def _asked_predictions(p1: pd.Series, study: BiasVariance) -> Floats:
    """The one probability [data sets, sizes, m] that there must be for each data set, size and asked point."""
    asked = _asked_points(study)
    grids = np.broadcast_arrays(np.arange(len(asked))[:, None, None], np.array(study.sizes)[:, None], asked[:, None])
    wanted = pd.MultiIndex.from_arrays([grid.ravel() for grid in grids])
    is_known = (
        p1.index.isin(range(len(asked)), level="dataset")
        & p1.index.isin(study.sizes, level="n")
        & p1.index.isin(range(asked.max() + 1), level="point")
    )
    rows_by_fault = {
        "come twice": p1.index[p1.index.duplicated()],
        "were not asked for (data sets and points count from 0)": p1.index[~is_known],
        "are missing": wanted.difference(p1.index),
        "are not probabilities": p1.index[~p1.between(0, 1)],
    }
    for fault, rows in rows_by_fault.items():
        if len(rows):
            first = ", ".join(f"{column} {value:g}" for column, value in zip(_INDEX_COLUMNS, rows[0], strict=True))
            raise InputError(f"{len(rows):,} predictions {fault}. The first is that for {first}.")
    return p1.reindex(wanted).to_numpy(np.float32).reshape(grids[0].shape)
