"""The bundled network's figures in docs/network.md. Run it with `python -m benchmarks.figure1`."""

import pfnviz
from pfnviz.studies.bias_variance import BiasVariance
from pfnviz.studies.estimates import combine


def main() -> None:
    print("At n = 1000, on 4000 test points:")
    print(pfnviz.bias_variance(["pfn", "constant"], sizes=1000, datasets=100, test_points=4000, workers=2))
    result = pfnviz.run("bias_variance")
    print("\nThe full protocol:", result, result.tables["slopes"], *result.findings, sep="\n")
    plain, _, scaled = BiasVariance.predictors
    bias2 = result._outcome.paired("bias2", [(scaled, 4000), (plain, 4000)])  # type: ignore[attr-defined]
    print(f"Squared bias at n = 4000, scaled rule over plain: {combine(lambda a, b: a / b, *bias2):.3f}")


if __name__ == "__main__":
    main()
