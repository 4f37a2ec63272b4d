"""Theorems 6.2, 6.3 and A.1: the one-layer network as n grows."""

from pfnviz.lessons import (
    Lesson,
    Shown,
    Source,
    Try,
    formula,
    note,
)
from pfnviz.lessons.pickers import networks
from pfnviz.studies.learners.attention_limit import AttentionLimit

LESSON = Lesson(
    question="Where does one layer of attention end up as the data grow?",
    study=lambda form: networks.on_one_layer(form, AttentionLimit()),
    main_controls=("truth", "query", "heads", "weights"),
    figures=(
        Shown(
            "output", "**The paper's one-layer network:** its mean output, and in the wide band 95% of single outputs"
        ),
        Shown("weights", "**Does any row keep a large weight?** Not if the effective sample size grows like n"),
        Shown("relevance", "**Which heads matter changes with n.** With one row, they all see the same"),
        Shown("heads", "**One head against many:** what is left of the bias with endless data"),
    ),
    reading=(
        "In the first panel, the band of single predictions narrows if the variance vanishes. It then closes on the "
        "dotted limit and not on the dashed truth, and the gap between those is the bias. The second panel shows why "
        "the band narrows: one row matters less and less.",
        "The other figures look inside the network. The second shows that each head spreads its weight over ever more "
        "rows, which its effective sample size counts. The third shows how much each head contributes. The last shows "
        "the limit at many queries, for several numbers $H$ of heads, before and after localizing.",
    ),
    tries=(
        Try(
            "Give the network random weights",
            "The band narrows all the same, around a value that is far from the truth. The variance vanishes without "
            "any pre-training.",
            weights="random",
        ),
        Try(
            "Tilt Gaussian features strongly",
            "In the second figure, one outlying row keeps about half of the weight. So the band stays wide, and the "
            "mean output is still far from its limit.",
            truth="sine(d=1)",
            heads=1,
            w11=4,
        ),
    ),
    source=Source(
        "Theorems 6.2, 6.3 and A.1: the variance goes, and the bias stays",
        "For bounded features, one of $n$ rows moves the output by at most $L/n$, for a constant $L$ (Theorem A.1, "
        "which rests on Lemma A.2). So the variance falls like $1/n$ for any weights (Theorem 6.2). Head $h$ takes "
        "the mean of the rows $V_j$ with the weights $a_j^{(h)}$, and that mean tends to the expectation under the "
        "head's tilted distribution $g_h$ (Theorem 6.3):",
        formula(r"\sum_j a_j^{(h)} V_j \;\to\; \mathbb E_{V \sim g_h}[V]."),
        "Nothing makes the output at that limit equal the truth. $L$ is computed from the weights, and grows "
        "exponentially with them, so the bound shows the rate and is far from tight. Localizing helps only if the "
        "network gets constant functions right.",
        "**Where this does not apply.** Theorem 6.3 holds the attention scores fixed as $n$ grows. Giving every row "
        "twice then changes nothing, as the weighted means stay the same. Current PFNs, such as TabPFN v3 and "
        r"TabICLv2, scale their scores by a learned function of $\log n$. They can therefore notice repeated rows, "
        "and the limit above is not theirs. That alone does not make their bias vanish.",
        "**Section 6.3: more rows let the heads differ**",
        "With one row, every weight is 1 and every head reports that row. With more rows, each head can pick out its "
        "own aspect of the truth, and the paper suggests this as the reason why the bias falls at first. Once the "
        "means have reached their limits, further rows change nothing.",
    ),
    closing=(
        note(
            "How a head's share and effect are measured",
            "Head $h$ sums up the rows by their weighted mean $m_h$, and the network goes on with "
            r"$\sum_h W_v^{(h)} m_h$. A head's *share* is the length of its term $W_v^{(h)} m_h$, over the total of "
            "these lengths. The shares differ even with one row, because each head has its own matrix $W_v^{(h)}$. "
            "The *effect* of its attention is how far the output moves if that head alone gives all rows the same "
            "weight.",
        ),
    ),
    continues={"attention": networks.example},
)
