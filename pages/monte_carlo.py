"""Appendix B: the Monte-Carlo size."""

from pfnviz.lessons import Lesson, Shown, Source, Try, formula, note
from pfnviz.studies.training.monte_carlo import MonteCarlo

LESSON = Lesson(
    question="What is lost by pre-training on only so many data sets?",
    study=MonteCarlo(),
    main_controls=("sizes", "n", "a", "b"),
    figures=(
        Shown("scatter", "**Pre-training a PFN with two weights again and again,** each time on fresh data sets"),
    ),
    reading=(
        "Pre-training sees only $m$ simulated data sets, so the weights that it finds are a little random. Each dot "
        r"is one run's error in the two weights, multiplied by $\sqrt m$. Theory says that the ellipse holds 95% of "
        "the dots.",
        r"The second panel follows the size of the error as $m$ grows. The dotted line falls like $1/\sqrt m$: four "
        "times as many data sets halve the error.",
    ),
    tries=(
        Try(
            "Pre-train on few data sets",
            "The theorem is about large m, and yet the error is still within a tenth of the dotted line's value.",
            sizes="100,150",
        ),
        Try(
            "Make each data set longer",
            "The vertical axis of the ellipse covers a smaller range, as more rows pin the slope down.",
            n=40,
            sizes="200,1600",
            datasets=400,
        ),
    ),
    source=Source(
        "Theorems B.1 and B.2: the usual rate of an estimator",
        r"Write $\hat\theta$ for the weights that pre-training on $m$ data sets finds, and $\theta^*$ for those that "
        "endless pre-training would find. Their difference becomes normal:",
        formula(r"\sqrt m\,(\hat\theta - \theta^*) \to N\big(0,\; I^{-1} V I^{-1}\big)."),
        r"Here $I$ is the expected Hessian of the log prediction $\log q$, and $V$ is the covariance of its gradient. "
        "The predictions inherit this rate. The theorem needs a single smooth optimum, which windows, trees and "
        "networks lack.",
    ),
    closing=(
        note(
            "The PFN with two weights",
            "The prior is a histogram with four cells, and each cell's probability of class 1 is drawn from a "
            "Beta$(a, b)$ distribution. The PFN counts the labels in the query's cell, and predicts $q = "
            r"\operatorname{expit}(\theta_1 + \theta_2\,[\text{ones} - \text{zeros}])$, where expit is the logistic "
            r"function. Its $\theta^*$, $I$ and $V$ are exact sums.",
        ),
    ),
)
