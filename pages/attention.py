"""Section 6.3: attention weights and their tilt."""

from pfnviz.errors import one_of
from pfnviz.lessons import (
    Address,
    Content,
    Experiment,
    Form,
    Heading,
    Lesson,
    Row,
    Shown,
    Source,
    Try,
    Values,
    formula,
)
from pfnviz.lessons.address import Changes
from pfnviz.lessons.controls import Change, Toggle
from pfnviz.lessons.pickers import networks
from pfnviz.studies.learners.attention import AttentionWeights
from pfnviz.studies.learners.deep_attention import DeepAttention, DeepAttentionResult

DEEP_NETWORKS = {"pfn": "The network", "sharpened_pfn": "The sharpened network", "tabpfn": "TabPFN v2, plain mode"}
DEEP_TRUTHS = {"same": "As in the figures above", "paper": "The paper's sine with 5 features, at the origin"}
DEEP_PARAMETERS = ("deep", "deep_truth", "radius", "layer")


def looks_inside(form: Form) -> bool:
    """Read the switch for the deep network, whose study is long. A link that sets one of its controls turns it on."""

    def switch(_: Address, is_on: bool) -> Changes:
        return {"inside": True} if is_on else dict.fromkeys(("inside", *DEEP_PARAMETERS))

    is_switched_on = form.read("inside", False, lambda text: one_of("inside", text, ("0", "1")) == "1")
    is_implied = form.address.get("inside") is None and any(map(form.address.get, DEEP_PARAMETERS))
    is_on = is_switched_on or is_implied
    form.add(Toggle(name="inside", label="Look inside a deep network", value=is_on, change=switch))
    return is_on


def staying_inside(name: str) -> Change:
    """A parameter leaves the address when it returns to its default, and the switch must not go off with it."""
    return lambda _, entered: {name: entered, "inside": True}


def deep_attention(form: Form) -> DeepAttention | None:
    if not looks_inside(form):
        return None
    deep = form.choice("Network", "deep", "pfn", DEEP_NETWORKS, change=staying_inside("deep"))
    deep_truth = form.choice("Truth and query", "deep_truth", "same", DEEP_TRUTHS, change=staying_inside("deep_truth"))
    if deep_truth == "same":
        truth = form.values["truth"]
        query = tuple(form.values[name] for name in ("x1", "x2") if name in form.values)
        usual_radius = DeepAttention.radius
    else:
        truth = "sine(d=5)"
        query = (0.0,) * 5
        usual_radius = 1.5
    radius = form.slider("Radius", "radius", usual_radius, (0.05, 3, 0.05), change=staying_inside("radius"))
    layer_count = 12 if deep == "tabpfn" else 8
    form.stepped("Layer", "layer", 8, range(1, layer_count + 1), change=staying_inside("layer"))
    return DeepAttention(
        predictor="tabpfn(mode=plain)" if deep == "tabpfn" else deep,
        truth=truth,
        query=query,
        radius=radius,
        n=max(form.values["n"], DeepAttention.smallest_size),
        seed=form.values["seed"],
    )


def deep_figures(result: DeepAttentionResult, values: Values) -> Content:
    study = result.study
    layer = min(values["layer"], result.layer_count)
    mass = Shown("mass", f"**Attention within {study.radius:g} of the query,** as n grows", data=result.table)
    distance = Shown("distance", f"**Weight against distance,** on {study.n:,} rows")
    heading = f"**The heads of layer {layer},** over the same rows; a line or a star marks the query"
    return (Row([[mass], [distance]]), Shown("weights", heading, {"layer": layer}))


LESSON = Lesson(
    question="Does attention look at the query's neighbours?",
    study=lambda form: networks.on_one_layer(form, AttentionWeights()),
    main_controls=("n", "truth", "query", "heads", "weights"),
    figures=(
        Shown("weights", "**Each head's weights** on the rows of one data set. Drag the query"),
        Shown("tilts", "**What each head sees** as n grows: the distribution of the features, tilted"),
    ),
    reading=(
        "Attention is a weighted average of the rows, and each *head* computes its own weights. Each panel is one head "
        "of a network with a single layer of attention.",
        "The first figure shows the weight that the head gives to each row, where 1 stands for an equal share. A head "
        "that looked at the neighbours would have a peak at the query, and the peak would narrow as n grows.",
        "The second figure shows where the rows lie, in grey, and where they lie once the head has weighted them. "
        "That weighting is a tilt. With two features, a dot's area shows its weight, and the contours are at a tenth, "
        "a half and nine tenths of each density's peak.",
    ),
    tries=(
        Try(
            "Make the head favour rows that resemble the query",
            "In the second figure the weighted rows move to the query, but they are spread as widely as before.",
            heads=1,
            w10=0,
            w11=1,
            x1=2,
        ),
        Try("Put the query at 0", "Every row gets the same weight, however far away it is.", x1=0),
        Try(
            "Use two features",
            "The weights grow in one direction, and not around the star.",
            truth="sine(d=2)",
            heads=2,
        ),
    ),
    source=Source(
        "Section 6.3: attention is an exponential tilt",
        "Write row $j$ as $V_j = (Y_j, X_j)$, its label and its features, and the query as $v = (0, x)$. Head $h$ has "
        r"a matrix $W_q^{(h)}$, and gives the row a weight proportional to $\exp(v^\top W_q^{(h)} V_j)$. As the rows "
        "grow in number, the weighted rows follow not the truth $p_0$ but its tilt $g_h$. At a possible row $s$,",
        formula(r"g_h(s) \propto \exp\big(v^\top W_q^{(h)} s\big)\, p_0(s)."),
        "The score is linear in the row, so a head favours a direction and not a neighbourhood. A Gaussian that is "
        "tilted this way moves, and keeps its width. Bounded features are different: a strong tilt presses them "
        "against an edge of their range, which need not be where the query is. In neither case does anything shrink "
        "as rows arrive.",
        "**Current PFNs differ.** Here the matrix stays the same for every $n$. TabPFN v3 and TabICLv2 scale their "
        r"scores by a learned function of $\log n$, so their tilt can change as rows arrive, and this argument does "
        "not cover them.",
    ),
    later=(
        Experiment(
            opening=(
                Heading("Does a deep network's attention localize?", level=2, anchor="deep"),
                "The paper's theorem is about one layer. A deep network can compute distances in its early layers, so "
                "it could do better. If it localized, the share of its attention near the query would climb towards 1 "
                "as the data grow.",
            ),
            own_controls=("inside", *DEEP_PARAMETERS),
            study=deep_attention,
            figures=deep_figures,
        ),
    ),
    continues={"attention-limit": networks.example},
)
