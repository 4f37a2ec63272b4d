"""Paint a data set, and watch predictors learn from it."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from pfnviz.lessons import snippets
from pfnviz.reports import exports
from pfnviz.studies.playground.playground import PlaygroundResult
from pfnviz.studies.playground.points import MOST_POINTS
from pfnviz.truths import TRUTHS
from pfnviz.ui import blocks, controls, lesson, live
from pfnviz.ui.lesson import Try
from pfnviz.ui.playground import board, computing, gestures, settings

SIZES = (0, 4, 8, 16, 32, 64, 120, 250, 500, MOST_POINTS)
DOWNLOADS = {"points": "Points", "maps": "Maps", "support": "Attention and neighbours"}  # by the result's table


def new_sample(name: str) -> Callable[[Any], None]:
    """Return a callback that sets the parameter `name`, and puts a sample in the place of the visitor's points."""
    return lambda value: settings.change(settings.OF_A_NEW_SAMPLE | {name: value})


def csv(result: PlaygroundResult, table: str) -> str:
    return exports.to_csv(getattr(result, table))


def take_away(result: PlaygroundResult) -> None:
    with st.container(horizontal=True):
        for table, label in DOWNLOADS.items():
            st.download_button(
                f"{label} as CSV",
                partial(csv, result, table),
                file_name=f"playground-{table}.csv",
                mime="text/csv",
                on_click="ignore",
                icon=":material/download:",
            )
    python = st.expander("The same in Python", key="playground/python", on_change="rerun")
    if python.open:
        python.code(snippets.python(result.study, "maps", {}), wrap_lines=True)


blocks.question()
chosen = settings.read()
study = chosen.study
with st.sidebar:  # not as a main control, which a phone would hold over the board
    sizes = sorted({*SIZES, study.n})
    controls.widget(st.select_slider, "Points in a sample", "n", study.n, new_sample("n"), options=sizes)
    st.caption("A change here replaces the points on the board. Undo brings them back.")
with st.sidebar.expander("More settings"):
    seed_range = {"min_value": 0, "max_value": settings.LARGEST_SEED}
    controls.widget(st.number_input, "Seed", "seed", study.seed, new_sample("seed"), **seed_range)
    controls.widget(
        st.text_input,
        "Truth, as a spec",
        "truth",
        TRUTHS.spec(study.truth),
        lambda text: gestures.hear({"kind": "sample", "truth": text}),
        help="Any truth with two features, such as `sine(d=2, frequency=3)`.",
    )
    controls.widget(
        st.text_input,
        "Predictors, as specs",
        "predictors",
        ", ".join(chosen.specs),
        lambda text: gestures.hear({"kind": "predictors", "specs": [text]}),
        help="One or two, such as `pfn, localized(pfn, k=10)`.",
    )

plan = study.plan()
progress = computing.at_rest(plan)
result = PlaygroundResult(study, progress.done) if len(progress.done) == len(plan) else None
answer_name = lesson.next_answer()
with st.container(key="playground-answer"):
    if result:
        lesson.answer(result, answer_name)
    elif progress.running:
        lesson.no_answer("A slow predictor is still at work. You can go on painting.", answer_name)
    else:
        lesson.no_answer("A predictor could not answer. The reason stands on its map.", answer_name)
board.show(chosen, progress)
with st.container():
    for line in sorted(live.attributions(plan)):
        st.caption(line)
    if result:
        take_away(result)

lesson.reading(
    "The colour behind the points is each predictor's probability of class 1. The network was trained once, on other "
    "data. It reads your points as its input, and none of its weights change while you paint.",
    "The lines from the query lead to the points on which its prediction rests, and the heaviest goes to the point "
    "that gets the most attention. The dashed circle holds the nearer half of the points, and the others count as "
    "far. A ring around a point means that it is there more than once.",
    f"The page's link holds your points, up to {MOST_POINTS:,} of them, so copy it to share them.",
)
lesson.try_this(
    Try("Begin with an empty board", "Add one point of each class, and see how far each of them reaches.", n=0),
    Try(
        "Flip the far labels, beside a localized network",
        "The network's prediction at the query moves. The localized one never gets the far points.",
        predictors="pfn,localized(pfn, k=paper)",
        experiment="far",
    ),
    Try(
        "Put the query where there are no points",
        "The network carries the pattern on into the corner, where a narrow window sees nothing.",
        predictors="pfn,window(bandwidth=0.5)",
        truth="xor(d=2)",
        query="2,-2",
    ),
    Try(
        "Draw samples of only 32 points",
        "Press “Draw a fresh sample” a few times, and watch the maps jump. That is variance.",
        n=32,
        experiment="fresh",
        draw=1,
    ),
)
lesson.source(
    "Sections 5 and 6.3: what the three buttons act out",
    "**Flip the far labels.** Theorem 5.4 says that if no single point can sway a predictor much, and its bias "
    "vanishes, then it must come to depend only on the points near the query as the data grow. One data set can "
    "illustrate that, but it cannot show a limit.",
    "**Give every point twice.** A posterior takes the copies for new evidence, and grows more certain. Attention "
    "(section 6.3) gives the query a weighted mean of the points' values $v_i$, with weights from their scores $s_i$:",
    lesson.formula(r"\frac{\sum_i e^{s_i} v_i}{\sum_i e^{s_i}} = \frac{2 \sum_i e^{s_i} v_i}{2 \sum_i e^{s_i}}."),
    "Copies double both sums, so the mean stays as it was.",
    "**Draw a fresh sample.** The truth stays the same and only the data change, so whatever moves is variance "
    "(section 5.1). Points that you painted have no known truth, and are drawn again with replacement instead.",
)
