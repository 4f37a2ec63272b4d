"""The two sources of the course."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    """A text that the course teaches."""

    name: str  # as a sentence calls it
    citation: str  # in Markdown


PAPER = Source(
    "the paper",
    "Thomas Nagler, [*Statistical Foundations of Prior-Data Fitted Networks*](https://arxiv.org/abs/2305.11097), "
    "ICML 2023",
)
POST = Source(
    "the post",
    "*Basic Bayesian Theory*, a blog post that follows Sumio Watanabe, "
    "[*Mathematical Theory of Bayesian Statistics*](https://doi.org/10.1201/9781315373010), CRC Press 2018",
)
BOTH = f"**The paper** is {PAPER.citation}.\n\n**The post** is {POST.citation}."  # in Markdown
