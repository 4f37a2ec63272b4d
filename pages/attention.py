"""Section 6.3: attention weights and their tilt."""

from pfnviz.studies.attention import AttentionWeights
from pfnviz.truths import TRUTHS
from pfnviz.ui import blocks, controls, pickers

main, more = blocks.begin()
with main:
    truth = pickers.truth(AttentionWeights.truth, more, max_d=2)
    query, network = pickers.query(truth, AttentionWeights.query), pickers.network(truth.d, more)
with more:
    n, seed = controls.ladder("Rows n", "n", AttentionWeights.n, [1, 10, 50, 200, 1000, 4000]), controls.seed()

blocks.study(
    AttentionWeights(network=network, truth=TRUTHS.spec(truth), query=query, n=n, seed=seed),
    weights=f"**Each head's weights** on {n:,} rows, for this query",
    tilts="**What each head sees** as n grows: the features' law, tilted",
)
blocks.statement(
    "Section 6.3: attention is an exponential tilt",
    r"With rows $V_j = (Y_j, X_j)$ and the query $v = (0, x)$, head $h$ gives row $j$ a weight proportional to "
    r"$\exp(v^\top W_q^{(h)} V_j)$. As $n$ grows, its weighted rows follow the law",
    blocks.formula(r"g_h(s) \propto \exp\big(v^\top W_q^{(h)} s\big)\, p_0(s)."),
    "The score is linear in the row, so a head favours a direction and not a neighbourhood. A Gaussian that is tilted "
    "this way moves, and keeps its width. Bounded features are different: a strong tilt presses them against an edge "
    "of their range, which need not be where the query is. In neither case does anything shrink with $n$.",
    "With two features, a dot's area shows its weight, and the contours are at a tenth, a half and nine tenths of "
    "each density's peak.",
)
blocks.try_this(
    {
        "Make W_q a pure similarity: the law moves to the query, at full width": {
            "heads": 1,
            "w10": 0,
            "w11": 1,
            "x1": 2,
        },
        "At x = 0 every row has the same weight": {"x1": 0},
        "Two features": {"truth": "sine(d=2)", "heads": 2},
    }
)
