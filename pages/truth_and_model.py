"""The post's four definitions."""

from pfnviz.lessons import Edit, Form, Lesson, Shown, Source, Try, formula, note
from pfnviz.lessons.address import Changes
from pfnviz.lessons.pickers import families
from pfnviz.studies.watanabe.diagnosis import Diagnosis


def diagnosis(form: Form) -> Diagnosis:
    return Diagnosis(family=families.family(form, Diagnosis.family))


def load_family(edit: Edit) -> Changes:
    """A click on a region of the diagram loads a family from it."""
    return {"family": edit.gesture["value"]} if edit.gesture["type"] == "click" else {}


LESSON = Lesson(
    question="How can a model be related to the truth?",
    study=diagnosis,
    main_controls=("family",),
    figures=(
        Shown(
            "diagram",
            "**Four properties that a model may have,** with a star for this one. Click a region to load another",
        ),
        Shown("sets", "**Optimal parameters** come closest to the truth, and **true ones** reach it"),
        Shown("evidence", "**The evidence** for the place of the star"),
    ),
    edit=load_family,
    continues={"observables": lambda values: {"family": values["family"]}},
    reading=(
        "A family is a truth, a model with the parameter $w$, and a prior. The diagram sorts families by four "
        "properties, and a box inside another means that its property implies the other. Textbook statistics lives "
        "where regular and realizable overlap. Neural networks are usually singular.",
        "The second figure marks the parameters with the least log loss, and those at which the model is exactly the "
        "truth. The third holds the evidence for the star. An eigenvalue of the Hessian that keeps falling with the "
        "step is zero, so the family is singular. A ratio that keeps rising towards either end means no relatively "
        "finite variance.",
    ),
    tries=(
        Try(
            "Let the model's mean be a product ab",
            "In the second figure the optimal parameters form a cross, so there is no single best one.",
            family="product",
        ),
        Try(
            "Give that model a truth that it cannot reach",
            "The cross of optimal parameters stays, the true ones vanish, and the star leaves the realizable box.",
            family="product(variance=2)",
        ),
        Try(
            "Toss a coin whose probability may be 0 or 1",
            "The log loss is infinite at those ends, so the diagram does not apply and has no star.",
            family="beta_bernoulli",
        ),
    ),
    source=Source(
        "How a truth and a model can be related",
        r"The truth is $q(x)$ and the model $p(x \mid w)$. The **true set** $W_{00}$ holds the parameters at which "
        "the model is the truth, so that their KL divergence is zero. It may be empty. The **optimal set** $W_0$ "
        r"holds the parameters $w_0$ with the least log loss $L(w) = -\mathbb E_X \log p(X \mid w)$, where $\mathbb "
        "E_X$ is the mean under the truth. If there is a true parameter, the two sets are the same. A parameter's "
        "excess loss is $f$ on one row, and $K$ on average:",
        formula(r"f(x, w) = \log \frac{p(x \mid w_0)}{p(x \mid w)}, \qquad K(w) = \mathbb E_X f = L(w) - L(w_0)."),
        r"""
| The pair is | If |
|---|---|
| realizable | some $p(x \mid w)$ is the truth, so that $W_{00}$ is not empty |
| regular | there is one $w_0$, inside the parameter set, with a positive definite Hessian; otherwise it is *singular* |
| of relatively finite variance | $\mathbb E f^2 / \mathbb E f$ is bounded off the optimal set |
| essentially unique | all $w_0$ give the same density |
""",
    ),
    closing=(
        note(
            "The families on this page",
            r"In the Gaussian families the model is $N(\mu(w), I)$, so a family is named by its mean $\mu$. Each "
            r"parameter is uniform on $[-1, 1]$, and the truth is $N(0, \sigma^2 I)$. Numbers on a grid are evidence "
            "and not proof, so an answer may be inconclusive.",
        ),
    ),
)
