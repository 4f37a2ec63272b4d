"""The asymptotics that follow from the post's theory."""

from pfnviz.lessons import Form, Lesson, Shown, Source, Try, formula, from_fields
from pfnviz.lessons.pickers import families
from pfnviz.studies.watanabe.asymptotics import Asymptotics


def asymptotics(form: Form) -> Asymptotics:
    return from_fields(form, Asymptotics(), families=families.families(form, Asymptotics.families))


LESSON = Lesson(
    question="How fast does a posterior learn, regular or singular?",
    study=asymptotics,
    main_controls=("families", "sizes", "datasets"),
    figures=(
        Shown("losses", "**The gap in loss, times n.** Where the line of G is level, its height is λ"),
        Shown("free_energy", "**The free energy,** which grows like λ log n where the theory holds"),
        Shown("pairs", "**The loss on new rows, G, against its leave-one-out estimate, C,** on single data sets"),
    ),
    continues={"observables": lambda values: {"family": values["families"][0]}},
    reading=(
        "Each panel is a family. A normalized loss is the cost of having to learn, and the first figure multiplies "
        "it by the number $n$ of rows. Where the lines level off, that cost falls like $λ/n$, and their height is "
        "the learning coefficient $λ$. A lower $λ$ means faster learning.",
        "The same $λ$ is the slope of the free energy in the second figure. In the third, each dot is one data set. "
        "Where the dots slope downwards, leave-one-out is lowest on the very data sets whose generalization loss is "
        "highest, although it is right on average.",
    ),
    tries=(
        Try(
            "Load three harder families",
            "The product creeps towards its λ. The unrealizable line keeps its λ, and only T moves. The circle has "
            "none.",
            families="product,line(variance=2),circle",
        ),
        Try(
            "Load two textbook models",
            "Both are regular with one parameter, so G, C and W head for 1/2.",
            families="beta_bernoulli,normal_mean",
        ),
    ),
    source=Source(
        "Where its theory leads: the learning coefficient λ",
        "The post stops short of this result of Watanabe's. Write $G$, $C$, $W$ and $T$ for the generalization loss, "
        "leave-one-out, WAIC and the training loss, and $F$ for the free energy. The mark $(0)$ means that the best "
        r"distribution's own loss has been subtracted, and $\mathbb E$ is the mean over data sets. With relatively "
        "finite variance, a compact parameter set and an analytic model,",
        formula(
            r"n\, \mathbb E\, G_n^{(0)},\; n\, \mathbb E\, C_n^{(0)},\; n\, \mathbb E\, W_n^{(0)} \to \lambda, \qquad "
            r"n\, \mathbb E\, T_n^{(0)} \to \lambda - 2\nu, \qquad F_n^{(0)} \approx \lambda \log n."
        ),
        r"Here $2\nu$ is the limit of $n$ times the mean penalty that WAIC adds to the training loss. The families "
        r"are Gaussian models, named by their mean $\mu$. A regular one such as $\mu = w$ has $\lambda$ = half its "
        r"number of parameters. A singular one has at most that: 1/4 for $\mu = w^2$. For $\mu = ab$ it is 1/2, but a "
        r"term $-\log \log n$ slows the approach so much that no size here comes close.",
        r"The curve $\mu = (w, \sqrt{w^4 - w^2 + 1})$ has the same excess loss as $\mu = w^2$, but no relatively "
        r"finite variance, and none of this holds: $\mathbb E\, G_n^{(0)}$ is negative and of order $n^{-2/3}$. A "
        "mixture of the model's densities can beat every single one.",
    ),
)
