"""Section 6.3: attention weights and their tilt."""

import streamlit as st

from pfnviz.errors import one_of
from pfnviz.figures.learners.attention import SIZES
from pfnviz.studies.learners.attention import AttentionWeights
from pfnviz.studies.learners.deep_attention import DeepAttention, DeepAttentionResult
from pfnviz.truths import TRUTHS
from pfnviz.truths.base import TruthModel
from pfnviz.ui import address, blocks, controls, lesson, pickers, site
from pfnviz.ui.explorable import dragging
from pfnviz.ui.lesson import Try

DEEP_NETWORKS = {"pfn": "PFN (bundled)", "sharpened_pfn": "The same, sharpened", "tabpfn": "TabPFN v2, plain mode"}
DEEP_PARAMETERS = ("deep", "deep_truth", "radius", "layer")
TRUTHS_FOR_DEEP = {"same": "As in the sidebar", "paper": "The paper's sine with 5 features, at the origin"}


def looks_inside() -> bool:
    """A switch for the deep network, whose study is long. A link that sets one of its controls turns it on."""
    if address.text("inside") is None and any(map(address.text, DEEP_PARAMETERS)):
        address.write("inside", "1")
    is_on = address.read("inside", "0", lambda text: one_of("inside", text, ("0", "1"))) == "1"

    def switch(on: bool) -> None:
        address.update({"inside": "1"} if on else dict.fromkeys(("inside", *DEEP_PARAMETERS)))

    controls.widget(st.toggle, "Look inside a deep network", "inside", is_on, switch)
    return is_on


def draw_deep(result: DeepAttentionResult, layer: int) -> None:
    radius = result.study.radius
    left, right = st.columns(2)
    with left:
        blocks.chart(result, "mass", f"**Attention within {radius:g} of the query,** as n grows", data=result.table)
    with right:
        blocks.chart(result, "distance", f"**Weight against distance,** on {result.study.n:,} rows")
    shown_layer = min(layer, result.layer_count)
    blocks.chart(
        result,
        "weights",
        f"**The heads of layer {shown_layer},** over the same rows; a line or a star marks the query",
        layer=shown_layer,
    )


def show_deep(truth: TruthModel, query: tuple[float, ...], n: int, seed: int) -> None:
    network_column, truth_column, radius_column, layer_column = st.columns([3, 3, 2, 2])
    with network_column:
        deep = controls.choice("Network", "deep", "pfn", DEEP_NETWORKS)
    with truth_column:
        same_truth = controls.choice("Truth and query", "deep_truth", "same", TRUTHS_FOR_DEEP) == "same"
    with radius_column:
        default_radius = DeepAttention.radius if same_truth else 1.5
        radius = controls.slider("Radius", "radius", default_radius, 0.05, 3, 0.05)
    with layer_column:
        layers = 12 if deep == "tabpfn" else 8
        layer = controls.stepped("Layer", "layer", 8, range(1, layers + 1))
    with site.explaining():
        deep_study = DeepAttention(
            predictor="tabpfn(mode=plain)" if deep == "tabpfn" else deep,
            truth=TRUTHS.spec(truth) if same_truth else "sine(d=5)",
            query=query if same_truth else (0.0,) * 5,
            radius=radius,
            n=max(n, 2),
            seed=seed,
        )
        blocks.show(deep_study, lambda result: draw_deep(result, layer), keep_last=dragging.just_released())


main, more = blocks.begin()
with main:
    n = controls.stepped("Rows n", "n", AttentionWeights.n, SIZES)
    truth = pickers.truth(AttentionWeights.truth, more, max_d=2)
    query = pickers.query(truth, AttentionWeights.query)
    network = pickers.network(truth.d, more)
with more:
    seed = controls.seed()

study = AttentionWeights(network=network, truth=TRUTHS.spec(truth), query=query, n=n, seed=seed)
blocks.study(
    study,
    weights=f"**Each head's weights** on {n:,} rows. Drag the query",
    tilts="**What each head sees** as n grows: the distribution of the features, tilted",
)

lesson.reading(
    "Each panel is one head of a network with a single layer of attention. The first figure shows the weight that the "
    "head gives to each row. A head that looked at the neighbours would have a peak at the query, and the peak would "
    "narrow when you press play.",
    "The second figure shows where the rows lie, in grey, and where they lie once the head has weighted them. That "
    "weighting is a tilt. With two features, a dot's area shows its weight, and the contours are at a tenth, a half "
    "and nine tenths of each density's peak.",
)
lesson.try_this(
    Try(
        "Make the head favour rows that resemble the query",
        "In the second figure the weighted rows move to the query, but they are spread as widely as before.",
        heads=1,
        w10=0,
        w11=1,
        x1=2,
    ),
    Try("Put the query at 0", "Every row gets the same weight, however far away it is.", x1=0),
    Try("Use two features", "The weights grow in one direction, and not around the star.", truth="sine(d=2)", heads=2),
)
lesson.source(
    "Section 6.3: attention is an exponential tilt",
    r"Write row $j$ as $V_j = (Y_j, X_j)$, its label and its features, and the query as $v = (0, x)$. Head $h$ has a "
    r"matrix $W_q^{(h)}$, and gives the row a weight proportional to $\exp(v^\top W_q^{(h)} V_j)$. As the rows grow "
    r"in number, the weighted rows follow not the truth $p_0$ but its tilt $g_h$. At a possible row $s$,",
    lesson.formula(r"g_h(s) \propto \exp\big(v^\top W_q^{(h)} s\big)\, p_0(s)."),
    "The score is linear in the row, so a head favours a direction and not a neighbourhood. A Gaussian that is tilted "
    "this way moves, and keeps its width. Bounded features are different: a strong tilt presses them against an edge "
    "of their range, which need not be where the query is. In neither case does anything shrink as rows arrive.",
)

st.header("Does a deep network's attention localize?", anchor="deep")
lesson.prose(
    "The paper's theorem is about one layer. A deep network can compute distances in its early layers, so it could "
    "do better. If it localized, the share of its attention near the query would climb towards 1 as the data grow."
)
if looks_inside():
    show_deep(truth, query, n, seed)
