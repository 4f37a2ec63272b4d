"""Section 5.3: sensitivity and variance."""

from pfnviz.lessons import Choice, Guess, Lesson, Shown, Source, Try, formula, note
from pfnviz.studies.error.sensitivity import Effect, Sensitivity

GUESS = Guess(
    "We replace the one row that matters most to the network. What becomes of its effect as the data grow?",
    choices=(
        Choice(
            "It stays large, as the network keeps leaning on a few rows",
            Effect.TOO_SLOW,
            "Attention can favour a few rows. But its weights sum to one, and ever more similar rows share them.",
        ),
        Choice(
            "It fades quickly, as in an average of many rows",
            Effect.FALLS_FAST,
            "Attention is a weighted average. But an average can put most of its weight on a few rows.",
        ),
    ),
    conclude=lambda result: result.effect("pfn") if "pfn" in result.study.predictors else None,
)

LESSON = Lesson(
    guess=GUESS,
    question="How far can a single row move a prediction?",
    study=Sensitivity(),
    main_controls=("predictors", "truth", "query"),
    figures=(
        Shown(
            "sensitivity",
            "**Replace one row,** and see how far the prediction moves. The larger α is, the faster that fades",
        ),
        Shown("paths", "**Each line is one growing data set**"),
    ),
    reading=(
        "On the left is the largest effect of one row, and the label α says how steeply it falls as the data grow. "
        "On the right is the spread of the prediction over data sets, under the dotted bound that follows from that "
        "effect.",
        "In the second figure, each line follows the prediction on one data set as rows are added to it. If α is above "
        "1/2, every line comes to rest at zero. The number in each panel compares how far the lines stray at the large "
        "sizes with how far they stray at the small ones, so it is below 1 if they settle.",
    ),
    tries=(
        Try(
            "Shrink a window as the data grow",
            "Fewer rows share the work than in a fixed window. Lemma 6.1 predicts α = 4/5, and the fit is a little "
            "higher.",
            predictors="window(bandwidth=1.5, scaling=shrinking)",
        ),
        Try(
            "Compare a fixed number of neighbours with a growing one",
            "With 15 neighbours, one row moves the prediction by 1/15 at every size, and the lines never come to rest.",
            predictors="knn(k=15),knn",
        ),
    ),
    source=Source(
        "Theorem 5.2, and Lemmas 5.3 and 6.1: small influence gives small variance",
        r"Write $q$ for the predicted probability, and $\mathbb E$ for the mean over data sets of $n$ rows. Condition "
        r"(5) says that replacing one row moves $q$ by at most $L n^{-\alpha}$, for a constant $L$ and an exponent "
        r"$\alpha$. Then by McDiarmid's inequality, except with a probability $\delta$,",
        formula(r"|q - \mathbb E\, q| \le L\, n^{1/2 - \alpha} \sqrt{\log(2/\delta) / 2}."),
        r"For $\alpha > 1/2$ this vanishes, almost surely (Lemma 5.3); that is sufficient, and not necessary. A window "
        r"whose share of the rows falls like $n^{-\eta}$, for some rate $\eta$, has $\alpha = 1 - \eta$ (Lemma 6.1).",
    ),
    closing=(
        note(
            "Method",
            "The left panel shows the 90% quantile, over data sets, of the largest effect among 11 replacements, "
            "which include the nearest and the most attended row. That is a typical sensitivity and not the worst "
            r"case, so the band is no guarantee. The spread is the 95% quantile of $|q - \mathbb E\, q|$, and "
            r"$\delta = 0.05$.",
            "In the second figure, the *late* deviation is a line's largest distance from zero at the last two "
            "sizes, and the *early* one at the first two. Both are averaged over all the data sets, of which up to "
            "20 are drawn.",
            "The figure's exponent is one line through all the sizes shown. Its interval covers chance alone, and "
            r"not the bend of the curve at small $n$, so it can miss the limiting $\alpha$ by far more than its "
            "width. At their default sizes, a fixed window and the one-layer network, whose limit is 1, come out too "
            "high by 0.1 to 0.17. The answer and the verdicts therefore use a second exponent, from the mean effect "
            "at the largest sizes alone.",
        ),
    ),
)
