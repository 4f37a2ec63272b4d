"""Texts for a page whose figures cannot be handled. Nothing in them may invite what the page cannot do."""

import re

_INVITATION = re.compile(  # it begins a sentence
    r"\**(?:Drag|Click|Press|Tap|Flip a row|Change the seed|Move the (?:query|slider))\b"
)
_MENTION = re.compile(
    r"\b(?:press play|you (?:drag|click|press)|a click|the sidebar|under Export|your own)\b", re.IGNORECASE
)
_BETWEEN_SENTENCES = re.compile(r"(?:(?<=\.)|(?<=\.\*\*)) (?=\**[A-Z])")
_WHERE = " (in the full dashboard)"


def in_heading(markdown: str) -> str:
    """Return a figure's heading without the sentences that invite a gesture. It may be empty."""
    kept = [sentence for sentence in _BETWEEN_SENTENCES.split(markdown) if not _INVITATION.match(sentence)]
    return " ".join(kept).removesuffix(".")


def in_prose(markdown: str) -> str:
    """An invitation at the end of a paragraph is left out, as nothing rests on it. Any other says where it holds."""
    return "\n\n".join(map(_in_paragraph, markdown.split("\n\n")))


def in_link(label: str) -> str:
    """A link to what only the dashboard can do says so. The page behind it shows an example."""
    return label + _WHERE if _MENTION.search(label) else label


def are_mentioned(markdown: str) -> bool:
    """Tell whether the text speaks of a gesture, as the label of the setting "A click on a row" does."""
    return bool(_INVITATION.match(markdown) or _MENTION.search(markdown))


def _in_paragraph(paragraph: str) -> str:
    sentences = _BETWEEN_SENTENCES.split(paragraph)
    while sentences and _INVITATION.match(sentences[-1]):
        sentences.pop()
    return " ".join(map(_placed, sentences))


def _placed(sentence: str) -> str:
    if are_mentioned(sentence):
        return f"{sentence.removesuffix('.')}{_WHERE}."
    return sentence
