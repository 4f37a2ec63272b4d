"""The public functions that run a study to its end."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from numpy.typing import ArrayLike

from pfnviz.api.result import Result
from pfnviz.engine.executors import HERE, Executor
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.studies import STUDIES
from pfnviz.studies.base import Study
from pfnviz.studies.error.across_truths import AcrossTruths
from pfnviz.studies.error.bias_variance import BiasVariance
from pfnviz.truths.custom import Truth


def complete(
    study: Study,
    *,
    executor: Executor = HERE,
    report: Callable[[float], None] | None = None,
    store: Store | None = None,
) -> Result:
    """Run `study` to its end, by default through the user's result store. `report` gets the finished share."""
    store = store or Store.from_environment()
    done = Run(study.plan(), store).finish(executor, report)
    study_result = study.summarize(done)
    assert study_result is not None, "a finished study has a result"
    return Result(study_result)


def study_named(name: str, /, **settings: Any) -> Study:
    """The study of that name. `bias_variance` also takes several truths, as a list or a dictionary by name."""
    if STUDIES.load(name) is BiasVariance and isinstance(settings.get("truth"), list | tuple | Mapping):
        return AcrossTruths.of(settings.pop("truth"), **settings)
    return STUDIES.create(name, **settings)


def run(study: str, /, *, workers: int = 1, scheduler: str | None = None, **settings: Any) -> Result:
    """Run any study by name, on `workers` processes or a Dask `scheduler`. The docs list each study's settings."""
    return complete(study_named(study, **settings), executor=Executor(workers, scheduler))


def evaluate(
    table: Any, target: str | None = None, *, workers: int = 1, scheduler: str | None = None, **settings: Any
) -> Result:
    """Does localization help on this table? It is a path, a DataFrame, or what `read_table` returned.

    The `settings` are network, split, by, drop, sizes, test_rows and seed. Nothing about the table is stored.
    """
    return run("evaluation", table=table, target=target, workers=workers, scheduler=scheduler, **settings)


def bias_variance(
    predictors: Any,
    truth: str | Truth | Sequence[str | Truth] | Mapping[str, str | Truth] = BiasVariance.truth,
    *,
    sizes: int | Sequence[int] = BiasVariance.sizes,
    datasets: int | None = None,
    test_points: int | ArrayLike = BiasVariance.test_points,
    shared_points: bool = False,
    seed: int = 0,
    workers: int = 1,
    scheduler: str | None = None,
) -> Result:
    """Squared bias and variance of P(Y=1) against n, averaged over all x (section 6.5).

    `predictors` is a spec, a scikit-learn classifier or a function `f(x, y, query)`; or a list of them; or
    `{name: predictor}`. All see the same `datasets` data sets from `truth`, by default 100, cut to each of `sizes`.
    The data sets go in pairs, and each pair gets `test_points` fresh points. Standard errors take 20 data sets.

    With `shared_points`, or with an array [m, d] as `test_points`, all data sets are asked at the same points, as in
    the paper. The figures are then about those points alone, and the default is the paper's 500 data sets.

    The table has the columns predictor, n, bias2, bias2_se, variance, variance_se, mse, mse_se and datasets.
    Squared bias is estimated without bias, so it can be negative. With more than two classes, each
    is half the sum over the classes.

    A list under one name, as in `{"plain": [a, b, c]}`, holds repeated training runs. Its figures are means over the
    runs, and its errors and differences include their variation. The table then also has the column runs, and the
    ends of each 95% interval, such as mse_low and mse_high.

    `truth` may be a list, or a dictionary by name. Every table then begins with the column truth.
    """
    study = study_named(
        "bias_variance",
        predictors=predictors,
        truth=truth,
        sizes=sizes,
        datasets=datasets,
        test_points=test_points,
        shared_points=shared_points,
        seed=seed,
    )
    return complete(study, executor=Executor(workers, scheduler))
