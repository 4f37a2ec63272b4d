"""The guess that a page of the short route asks for before it answers."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Choice:
    """One thing that a reader may guess. All its texts are plain."""

    text: str
    conclusion: Hashable  # the choice is right if the run concludes this
    if_wrong: str  # why one might think so, and what that overlooks; it must hold whichever other choice is right


@dataclass(frozen=True)
class Guess:
    """A question with two to four choices. Which is right comes from the run, and is written nowhere."""

    question: str
    choices: Sequence[Choice]
    conclude: Callable[[Any], Hashable]  # the result's typed conclusion

    def right_choice(self, result: Any) -> int | None:
        """Return the position of the right choice, or None if the run cannot tell."""
        conclusion = self.conclude(result)
        return next((place for place, choice in enumerate(self.choices) if choice.conclusion == conclusion), None)
