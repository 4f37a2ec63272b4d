"""Watch the network make one prediction."""

from pfnviz.lessons import Address, Choice, Guess, Lesson, Link, Source, Try, formula, note
from pfnviz.lessons.boards import settings
from pfnviz.lessons.boards.inside import InsideBoard
from pfnviz.studies.playground.inside import Agreement

LESSON = Lesson(
    question="How does a network turn a table into a probability?",
    study=settings.inside_the_network,
    board=InsideBoard(),
    continues={"playground": settings.carried},
    guess=Guess(
        "To predict, the network reads every row of a table, and gives each a share of its attention. "
        "Are the rows that get the most attention the ones whose labels matter most to the prediction?",
        (
            Choice(
                "Yes, largely the same rows",
                Agreement.CLOSE,
                "The word suggests it. But attention says only how much of a row is read. What is read also matters, "
                "and a label can reach the query through other rows.",
            ),
            Choice(
                "Only partly",
                Agreement.LOOSE,
                "That is a cautious guess, but how well the two agree differs from one table and query to the next.",
            ),
            Choice(
                "No, not at all",
                Agreement.NONE,
                "Attention is no explanation. But the query learns of the labels only through it, so the two are "
                "related.",
            ),
        ),
        lambda result: result.conclusion,
    ),
    reading=(
        "This is the real network, at work on the points at the left. Read the picture from left to right. Each row of "
        "the table keeps its own lane, and the query has the lowest. A strip of colours is a token, which is a list of "
        "numbers: red ones are positive and blue ones negative.",
        "In each layer, lines lead down from the rows to the query. The heavier a line is, the more attention that row "
        "gets. The faint lines, which are not to scale, say that the rows read each other. Nothing reads the query, so "
        "moving it changes no lane but its own.",
        "The map under a layer is its *running guess*: the probability that we get by applying the network's last "
        "read-out early. The network was trained to be right only after its last layer, so the earlier maps show how "
        "the tokens develop, and are not predictions that it makes.",
        "Attention is not influence. A row's *effect* is how far the prediction moves if we flip its label and run the "
        "network again. A row can get much attention and have little effect, or the reverse.",
    ),
    tries=(
        Try(
            "Shuffle the rows",
            "The lanes hold other rows, and every map and guess stays as it was. To the network, a table has no order.",
            experiment="shuffle",
        ),
        Try(
            "Add a row beside the query",
            "The prediction moves towards the new row's label, though no trained weight of the network has changed.",
            experiment="add",
        ),
        Try(
            "Flip the label of the farthest row",
            "The prediction moves a little. Attention gives every row some weight, so even that row still counts.",
            experiment="flip",
        ),
    ),
    source=Source(
        "Section 6.3: one head of attention",
        r"A head gives each of the $n$ rows a score $s_j$, which says how well that row's token matches the query's. "
        r"The softmax turns the scores into shares $a_j$, which are positive and add up to 1. The head's output $u$ is "
        r"the mean of the rows' values $v_j$, weighted by those shares:",
        formula(r"a_j = \frac{e^{s_j}}{\sum_{i=1}^n e^{s_i}}, \qquad u = \sum_{j=1}^n a_j\, v_j."),
        "A sum is the same in any order, so the rows have no order (section 5.2). No share is ever zero, so no row is "
        "ever left out, and section 6.3 traces a lasting bias to that. The paper studies one such layer. Our network "
        "has eight of them, with two heads in each.",
    ),
    closing=(
        Link(Address("attention"), "See the paper's one layer of attention"),
        note(
            "Method",
            "The network first standardizes each feature by its mean and standard deviation over the rows. The picture "
            "shows the first 16 numbers of each token, key and value. A lane's line is the mean over the layer's two "
            "heads, and a row's attention is the mean over all layers and heads.",
            "Each effect takes a run of the whole network. On a board with hundreds of points, only the rows nearest "
            "to the query are measured, and the picture says how many.",
        ),
    ),
)
