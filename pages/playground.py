"""Paint a data set, and watch predictors learn from it."""

from pfnviz.lessons import Choice, Guess, Lesson, Source, Try, formula
from pfnviz.lessons.boards import settings
from pfnviz.lessons.boards.playground import PlaygroundBoard
from pfnviz.studies.playground.playground import Playground, PlaygroundResult
from pfnviz.studies.playground.points import MOST_POINTS


def who_notices_far_labels(result: PlaygroundResult) -> tuple[bool, ...] | None:
    """The guess speaks of the network, the neighbours and the far labels, so another run cannot decide it."""
    study = result.study
    fits = tuple(study.predictors) == Playground.predictors and study.experiment in ("none", "far")
    return result.conclusion if fits else None


LESSON = Lesson(
    question="What does a network make of points that you paint?",
    study=settings.playground,
    board=PlaygroundBoard(),
    continues={"inside": settings.carried},
    guess=Guess(
        "A neural network and a vote of the nearest points each predict the class at one place, the query. "
        "We flip the labels of the half of the points that lie farthest from it. Whose prediction changes?",
        (
            Choice(
                "Neither",
                (False, False),
                "Far points seem to say nothing about the query. But a predictor ignores them only if it is built to.",
            ),
            Choice(
                "Only the network's",
                (True, False),
                "The network reads every point and the vote only the near ones, but on these points that did not "
                "decide it.",
            ),
            Choice(
                "Both",
                (True, True),
                "Half of the data is a large change. But the vote counts only the nearest points, and reads no others.",
            ),
        ),
        who_notices_far_labels,
    ),
    reading=(
        "The colour behind the points is each predictor's probability of class 1. The network was trained once, on "
        "other data. It reads your points as its input, and none of its weights change while you paint.",
        "The lines from the query show each point's *effect*: how far the prediction at the query would move if that "
        "point's label were flipped. The heaviest line goes to the largest effect. The menu under the network's map "
        "shows its *attention* instead, which is how much of each point it reads. The two can differ a lot.",
        "The dashed circle holds the nearer half of the points, and the others count as far. A ring around a point "
        f"means that it is there more than once. The page's link holds your points, up to {MOST_POINTS:,} of them, so "
        "copy it to share them.",
    ),
    tries=(
        Try("Begin with an empty board", "Add one point of each class, and see how far each of them reaches.", n=0),
        Try(
            "Flip the far labels",
            "The network's prediction at the query moves. The nearest neighbours never read the far points.",
            experiment="far",
        ),
        Try(
            "Put the query where there are no points",
            "The network carries the pattern on into the corner, where a narrow window sees nothing.",
            predictors="pfn,window(bandwidth=0.5)",
            truth="xor(d=2)",
            query="2.3,-2.3",
        ),
        Try(
            "Draw samples of only 32 points",
            "Press “Draw a fresh sample” a few times, and watch the maps jump. That is variance.",
            n=32,
            experiment="fresh",
            draw=1,
        ),
    ),
    source=Source(
        "Sections 5 and 6.3: what the three buttons act out",
        "**Flip the far labels.** Theorem 5.4 says that if no single point can sway a predictor much, and its bias "
        "vanishes, then it must come to depend only on the points near the query as the data grow. One data set can "
        "illustrate that, but it cannot show a limit.",
        "**Give every point twice.** A posterior takes the copies for new evidence, and grows more certain. Attention "
        "(section 6.3) gives the query a weighted mean of the points' values $v_i$, with weights from their scores "
        "$s_i$:",
        formula(r"\frac{\sum_i e^{s_i} v_i}{\sum_i e^{s_i}} = \frac{2 \sum_i e^{s_i} v_i}{2 \sum_i e^{s_i}}."),
        "Copies double both sums, so the mean stays as it was. That holds for the plain attention of the paper and of "
        "our network. Current PFNs scale their scores with the number of rows, so they do notice copies, and this "
        "lesson does not apply to them.",
        "**Draw a fresh sample.** The truth stays the same and only the data change, so whatever moves is variance "
        "(section 5.1). Points that you painted have no known truth, and are drawn again with replacement instead.",
    ),
)
