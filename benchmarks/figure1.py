"""The bundled network's figures in docs/network.md: `python -m benchmarks.figure1`."""

from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.reports.exports import to_text
from pfnviz.studies.averaging.base import QUANTITIES
from pfnviz.studies.error.bias_variance import BiasVariance


def report(study: BiasVariance) -> None:
    """Print the study's tables and findings, and by how much each rival changes the errors."""
    done = Run(study.plan(), Store.from_environment()).finish()
    result = study.summarize(done)
    assert result is not None
    print(f"{study.datasets} data sets, averaged over {study.averaging.scope}")
    print(to_text(result.table), to_text(result.slopes), *result.findings, sep="\n")

    plain, *others = study.predictors
    for name in others:
        for quantity, label in QUANTITIES.items():
            print(f"At n = 4000, the {label} of {name} over plain: {result.ratio(quantity, name, plain, 4000):.2f}")
    print()


def main() -> None:
    for study in BiasVariance.presets():
        report(study)


if __name__ == "__main__":
    main()
