"""Sections 2.3 and 4: small networks against their PPD."""

from pfnviz.lessons import Form, Lesson, Shown, Source, Try, formula, from_fields
from pfnviz.lessons.pickers.priors import small_prior
from pfnviz.studies.training.approximation import Approximation


def small_networks(form: Form) -> Approximation:
    """The networks are those that were trained on the chosen prior."""
    return from_fields(form, Approximation(), prior=small_prior(form, Approximation.prior), predictors=None)


LESSON = Lesson(
    question="How close does a network come to the Bayesian prediction?",
    study=small_networks,
    main_controls=("prior", "n", "seed"),
    figures=(
        Shown(
            "divergence",
            "**Three small transformers,** pre-trained on one prior, against that prior's Bayesian prediction",
        ),
    ),
    reading=(
        "The broad line is the PPD on one data set, and the thin lines are three networks that were pre-trained to "
        "imitate it. One is the standard network, one saw only short data sets, and one is very small.",
        "The second panel shows each network's KL divergence from the PPD, averaged over data sets from the prior. "
        "Lower is closer. Look at what happens beyond the sizes that a network saw in pre-training.",
    ),
    tries=(
        Try(
            "Go far beyond the sizes seen in pre-training",
            "In the first panel, the network that saw only short data sets now lies much farther from the broad line "
            "than the standard one.",
            n=2048,
        ),
        Try(
            "Choose the logistic prior",
            "Its curves are simple, so with many rows the narrow network loses less than half as much as before.",
            prior="logistic",
        ),
        Try(
            "Choose the histogram prior",
            "Its PPD has sharp edges. The narrow network cannot follow them, and loses more than before at every size.",
            prior="histogram",
        ),
    ),
    source=Source(
        "Section 4: four things decide the approximation",
        r"Pre-training simulates $m$ data sets $\mathcal D^{(j)}$, each with one held-out row $(Y_j, X_j)$. It "
        r"chooses the weights $\theta$ of the network $q_\theta$ that predict the held-out labels best:",
        formula(
            r"\hat\theta = \arg\max_\theta \sum_{j=1}^m \log q_\theta\big(Y_j \mid X_j, \mathcal D^{(j)}\big). \tag{4}"
        ),
        "The **prior** decides which PPD is the target. The **size prior** decides where the fit is good: the "
        "network for short data sets saw at most 8 rows, and the others 128. **Capacity** limits what can be "
        "imitated: the small one has one layer of width 4, and the others three of width 32. The fourth is the "
        "**Monte-Carlo size** $m$. The next two pages take up the size prior and the Monte-Carlo size.",
    ),
)
