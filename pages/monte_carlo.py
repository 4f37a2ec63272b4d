"""Appendix B: the Monte-Carlo size."""

from pfnviz.studies.training.monte_carlo import MonteCarlo
from pfnviz.ui import blocks, controls, lesson
from pfnviz.ui.lesson import Try

main, more = blocks.begin()
with main:
    sizes = controls.sizes(MonteCarlo.sizes, smallest=100, label="Data sets in pre-training, m")
    n = controls.stepped("Rows in a data set, n", "n", MonteCarlo.n, [4, 8, 12, 20, 40])
    a = controls.slider("Prior's weight on class 1, a", "a", MonteCarlo.a, 0.5, 5, 0.5)
    b = controls.slider("Prior's weight on class 0, b", "b", MonteCarlo.b, 0.5, 5, 0.5)
with more:
    datasets = controls.datasets(MonteCarlo.datasets, "Runs of pre-training")
    seed = controls.seed()

study = MonteCarlo(a=a, b=b, n=n, sizes=sizes, datasets=datasets, seed=seed)
blocks.study(
    study,
    scatter=f"**Pre-training a two-parameter PFN {datasets:,} times,** each time on fresh data sets",
)

lesson.reading(
    "Pre-training sees only $m$ simulated data sets, so the weights that it finds are a little random. Each dot is "
    r"one run's error in the two weights, multiplied by $\sqrt m$. Theory says that the ellipse holds 95% of the dots.",
    r"The second panel follows the size of the error as $m$ grows. The dotted line falls like $1/\sqrt m$: four times "
    "as many data sets halve the error.",
)
lesson.try_this(
    Try(
        "Pre-train on few data sets",
        "The theorem is about large m. See whether the dots still fill the ellipse evenly.",
        sizes="100,150",
    ),
    Try("Make each data set longer", "The ellipse grows flatter, as more rows pin the slope down.", n=40),
)
lesson.source(
    "Theorems B.1 and B.2: the usual rate of an estimator",
    r"Write $\hat\theta$ for the weights that pre-training on $m$ data sets finds, and $\theta^*$ for those that "
    "endless pre-training would find. Their difference becomes normal:",
    lesson.formula(r"\sqrt m\,(\hat\theta - \theta^*) \to N\big(0,\; I^{-1} V I^{-1}\big)."),
    r"Here $I$ is the expected Hessian of the log prediction $\log q$, and $V$ is the covariance of its gradient. The "
    "predictions inherit this rate. The theorem needs a single smooth optimum, which windows, trees and networks lack.",
)
lesson.note(
    "The PFN with two weights",
    "The prior is a histogram with four cells, and each cell's probability of class 1 is drawn from a "
    r"Beta$(a, b)$ distribution. The PFN counts the labels in the query's cell, and predicts "
    r"$q = \operatorname{expit}(\theta_1 + \theta_2\,[\text{ones} - \text{zeros}])$, where expit is the logistic "
    r"function. Its $\theta^*$, $I$ and $V$ are exact sums.",
)
