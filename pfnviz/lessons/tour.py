"""The pages, in the order of the tour. A page's address is public, and stays."""

from dataclasses import dataclass

from pfnviz.lessons.sources import PAPER, POST, Source


@dataclass(frozen=True)
class Entry:
    """One page of the dashboard."""

    address: str
    title: str  # in the menu
    section: str  # of the paper, or empty
    why: str = ""  # its question follows from the page before; that page says so under "Next"

    @property
    def script(self) -> str:
        """The name of the page's file in pages/."""
        return self.address.replace("-", "_") + ".py"


@dataclass(frozen=True)
class Part:
    """A run of pages on one subject. It is one heading of the menu."""

    title: str
    summary: str  # on the home page
    entries: tuple[Entry, ...]
    source: Source = PAPER
    introduction: str = ""  # under the title of each of its pages


HOME = Entry("home", "Home", "")
GLOSSARY = Entry("glossary", "Glossary", "")
SUMMARY = Entry("summary", "Summary", "")  # of the short route

_START = (
    HOME,
    Entry(
        "playground",
        "Playground",
        "",
        "Before any theory, get a feel for what a PFN does.",
    ),
    Entry(
        "inside",
        "Inside the network",
        "",
        "You have seen what the network makes of your points. Now watch how it gets there.",
    ),
)
_BAYES = (
    Entry(
        "priors",
        "Priors",
        "2.1",
        "The network had never seen your points. It learned from invented problems, which a prior supplied.",
    ),
    Entry(
        "posterior",
        "Posterior predictive",
        "2.2",
        "A prior says which truths are plausible. Data then shift the weight among them.",
    ),
    Entry(
        "factorization",
        "Features as evidence",
        "2.2",
        "So far only the labels were evidence. That rests on an assumption about the prior.",
    ),
    Entry(
        "optimality",
        "Bayes against rivals",
        "2.3",
        "You now know what the Bayesian prediction is, but not yet why a network should imitate it.",
    ),
    Entry(
        "convergence",
        "A wrong prior",
        "3",
        "That guarantee is for data from the prior, and real data do not come from there.",
    ),
)
_TRAINING = (
    Entry(
        "training",
        "Training a network",
        "2.3",
        "The Bayesian prediction is good, but is usually too hard to compute. A network might learn it from examples.",
    ),
    Entry(
        "approximation",
        "Network against Bayes",
        "4",
        "Training moves a network towards its target, but the network is finite and so is its training.",
    ),
    Entry(
        "size-prior",
        "The size prior",
        "4",
        "One thing that limits the imitation is the length of the simulated data sets.",
    ),
    Entry(
        "monte-carlo",
        "The Monte-Carlo size",
        "4",
        "Besides their length, the number of simulated data sets is limited too.",
    ),
    Entry(
        "regression",
        "Real responses",
        "4",
        "So far Y was a class. The same training works if it is a number, and then Bayes can be computed exactly.",
    ),
)
_ERROR = (
    Entry(
        "decomposition",
        "Bias and variance",
        "5.1",
        "PFNs go on improving beyond the sizes that they were trained on, which imitating Bayes does not explain. "
        "So treat the network as a fixed rule, and study its error.",
    ),
    Entry(
        "symmetry",
        "Symmetry",
        "5.2",
        "Take the variance first. One source of it is easy to remove.",
    ),
    Entry(
        "sensitivity",
        "Sensitivity",
        "5.3",
        "Treating all rows alike is not enough. For the variance to vanish, it helps if each row counts for little.",
    ),
    Entry(
        "locality",
        "Locality",
        "5.4",
        "That settles the variance. The bias asks for something else: that the right rows count.",
    ),
)
_PREDICTORS = (
    Entry(
        "windows",
        "Windows",
        "6.1",
        "You have one condition for the variance and one for the bias. Try both on the simplest predictor.",
    ),
    Entry(
        "trees",
        "Trees",
        "6.2",
        "A window must narrow to lose its bias, but a PFN's parameters are frozen after pre-training.",
    ),
    Entry(
        "attention",
        "Attention",
        "6.3",
        "Windows and trees choose rows by their position. A transformer chooses them by attention.",
    ),
    Entry(
        "attention-limit",
        "Attention's limit",
        "6.3",
        "You have seen which rows attention weights. That decides what is left of the error with endless data.",
    ),
    Entry(
        "localization",
        "Localization",
        "6.4",
        "If attention does not become local by itself, we can make it so from outside.",
    ),
    Entry(
        "figure-1",
        "The paper's experiment",
        "6.5",
        "One data set can mislead. The paper's Figure 1 tests the whole argument on many.",
    ),
    Entry(
        "remedies",
        "Remedies",
        "7",
        "Localizing is one remedy, and it has a price. The paper leaves open whether there are better ones.",
    ),
    Entry(
        "boosting",
        "Boosting and bagging",
        "7",
        "Bias is not the only limit. A large table does not fit into a network's input at all.",
    ),
    Entry(
        "coverage",
        "Error bars",
        "",
        "Whatever bias is left matters in practice, as soon as you put an interval around a prediction.",
    ),
)
_WATANABE = (
    Entry(
        "truth-and-model",
        "Truth and model",
        "",
        "That was the paper. To ask how Bayesian a PFN really is, you need the laws that an exact posterior obeys.",
    ),
    Entry(
        "observables",
        "Measures of learning",
        "",
        "With the cases sorted, you need numbers that say how well a posterior has learned.",
    ),
    Entry(
        "asymptotics",
        "The speed of learning",
        "",
        "You have seen these losses on one data set. Averaged over many, they follow a simple law.",
    ),
    Entry(
        "coherence",
        "Is a PFN Bayesian?",
        "",
        "Now the two sources meet. Some laws of a posterior can be tested from its predictions alone.",
    ),
)
_VERDICTS = (
    Entry(
        "claims",
        "Claims",
        "",
        "You have met the claims one at a time. Here they stand together, each with a verdict.",
    ),
    Entry(
        "audit",
        "Audit a predictor",
        "",
        "The same experiments work on any predictor, and so on yours.",
    ),
    Entry(
        "your-table",
        "Your table",
        "",
        "Every truth so far was simulated. Real data are the last test.",
    ),
)

PARTS = (
    Part("Start", "Handle a network before you meet any theory.", _START),
    Part("Bayes", "A PFN is trained to imitate the Bayesian prediction, so begin with that.", _BAYES),
    Part("Training", "How a network learns to imitate it, and what limits the imitation.", _TRAINING),
    Part("Error", "What any predictor needs if its variance and its bias are to vanish.", _ERROR),
    Part(
        "Predictors", "Which predictors have what is needed, and what to do for a network that lacks it.", _PREDICTORS
    ),
    Part(
        "Watanabe's theory",
        "The laws of an exact posterior, and whether a PFN keeps them.",
        _WATANABE,
        source=POST,
        introduction="These pages follow the post *Basic Bayesian Theory*, on Sumio Watanabe's theory of how an exact "
        "posterior learns. A PFN is trained to imitate a posterior, so the theory gives laws to hold it to.",
    ),
    Part("Verdicts", "All the claims at a glance, and the same tests on your own predictor or table.", _VERDICTS),
)
TOUR = tuple(entry for part in PARTS for entry in part.entries)
BESIDE_THE_TOUR = (SUMMARY, GLOSSARY)  # the menu lists them with the first part
MENU = (*_START, *BESIDE_THE_TOUR, *TOUR[len(_START) :])
ENTRIES = {entry.address: entry for entry in (*TOUR, *BESIDE_THE_TOUR)}

SHORT_ROUTE = {  # for a reader with twenty minutes: each stop, with why it follows from the stop before
    "playground": "Begin by handling a network.",
    "inside": "You have seen what the network makes of your points. Now watch how it gets there.",
    "posterior": "The network was trained to imitate the Bayesian prediction, so look at the original.",
    "training": "That prediction is usually too hard to compute. A network might learn it from examples.",
    "decomposition": "On your data a trained network is only a fixed rule, with an error like any other.",
    "sensitivity": "Take the variance first. It vanishes if each row counts for little enough.",
    "locality": "The bias asks for something else: that the right rows count.",
    "localization": "If a network does not become local by itself, we can make it so from outside.",
    "figure-1": "One data set can mislead. The paper's Figure 1 tests the whole argument on many.",
    "summary": "That was the last experiment. Put the findings together, and see which of your guesses held.",
}


def part_of(address: str) -> Part:
    """Return the part that holds the page. Those beside the tour count with the first."""
    return next((part for part in PARTS if ENTRIES[address] in part.entries), PARTS[0])
