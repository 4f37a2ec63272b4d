"""Is a PFN Bayesian?"""

from pfnviz.lessons import (
    Address,
    Content,
    Form,
    Lesson,
    Link,
    Row,
    Shown,
    Source,
    Try,
    Values,
    formula,
    from_fields,
    note,
)
from pfnviz.lessons.address import Changes
from pfnviz.lessons.pickers import predictors
from pfnviz.lessons.pickers.priors import small_prior
from pfnviz.studies.watanabe.coherence import Coherence, CoherenceResult


def coherence(form: Form) -> Coherence:
    prior = small_prior(form, Coherence.prior, change=change_prior)
    return from_fields(form, Coherence(prior=prior), prior=prior)


def change_prior(address: Address, prior: str) -> Changes:
    """The old prior's PPD and small network give way to the new prior's. Any other predictors stay."""
    if address.get("predictors") is None:
        return {"prior": prior}
    before = Form(address)
    coherence(before)
    old_defaults = map(predictors.checked, Coherence.predictors_for(before.values["prior"]))
    successors = dict(zip(old_defaults, Coherence.predictors_for(prior), strict=True))
    chosen = [successors.get(predictors.checked(spec), spec) for spec in before.values["predictors"]]
    return {"prior": prior, "predictors": chosen}


def figures(result: CoherenceResult, values: Values) -> Content:
    orders = Shown("orders", "**The sum of one-step losses** in several orders of the rows", data=result.orders)
    losses = Shown("losses", "**The losses** that any predictor has", data=result.table)
    return (
        Shown("checks", "**Three checks** on data sets from the prior, with 95% intervals", data=result.table),
        Row([[orders], [losses]]),
    )


LESSON = Lesson(
    question="Does a PFN keep the laws that every posterior obeys?",
    study=coherence,
    main_controls=("prior", "predictors", "n"),
    figures=figures,
    reading=(
        "Each panel tests one law of a posterior. Its total log loss does not depend on the order of the rows, and "
        "its predictions form a martingale, so an exact PPD scores zero in the first two panels. It also grows more "
        "certain when every row is given twice, so in the third panel zero is the failure.",
        "In the lower left figure each dot is one order of the rows, and a posterior's dots fall on one spot. The "
        "lower right figure shows whether a predictor that breaks these laws pays for it with higher losses.",
    ),
    tries=(
        Try(
            "Keep only two rows",
            "With so few rows, both networks are much nearer to zero in the first panel. Compare the numbers on its "
            "axis.",
            n=2,
        ),
        Try(
            "Test a window smoother",
            "It is symmetric and it reacts to duplicates, but it fails the first two laws.",
            predictors="ppd(histogram),window(pseudo_count=1)",
        ),
    ),
    source=Source(
        "Where it meets the paper",
        r"A PFN imitates the PPD $\pi$, one prediction at a time. A real PPD also obeys laws that tie its predictions "
        "together, if under its prior **the features say nothing about the labels' rule**. That is the hypothesis of "
        "the paper's Remark 2.1. Predict each row's label $Y_i$ from its features $X_i$ and the earlier rows "
        r"$\mathcal D_{i-1}$. In **any order**, the losses add up to the free energy $F_n$:",
        formula(r"-\sum_{i=1}^n \log \pi(Y_i \mid X_i, \mathcal D_{i-1}) = F_n."),
        "A PPD is a **martingale**: if the next label is drawn from the present prediction, the expected next "
        "prediction is the present one. And **duplicating every row** squares the likelihood, so the prediction "
        "moves. Attention that only averages over the rows cannot notice that at all.",
        "The three priors here meet the hypothesis. **The network's prior does not:** it draws the "
        "distribution of the features together with the labels' rule, so a row's features are evidence too. Even its "
        "exact PPD could break the first two laws. Only its blindness to duplicates shows that the network "
        "is not Bayesian.",
        r"**A PFN has no WAIC.** WAIC needs the posterior variance of $\log p(X_i \mid w)$, and a PFN has no "
        "parameter $w$ to vary: its weights are fixed, and it returns the prediction alone. Leave-one-out needs only "
        "predictions, so it remains.",
    ),
    closing=(
        note(
            "How the experiment is done",
            "The gap in the martingale is measured with each of 16 points as the next row and as the query. The "
            "histogram's PPD is exact. The logistic one comes from numerical integration, and that of the Gaussian "
            "process from expectation propagation, so the checks can show the error of those approximations.",
        ),
        Link(Address.of("factorization"), "Remark 2.1: a prior under which the features are evidence"),
    ),
)
