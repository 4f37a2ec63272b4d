"""The licence of each version of TabPFN's weights, which an operator is told before fetching or serving them.

The kinds of licence and their addresses are from the README of tabpfn 9.2. The clause on hosting is known only from
others' quotations of it, so the notice says that it is reported.
"""

from typing import NamedTuple

from pfnviz.networks.tabpfn import published


class Licence(NamedTuple):
    """What the licence is, in sentences, and where its text is."""

    summary: str
    address: str


_WITH_ATTRIBUTION = "Its weights are under the Prior Labs License, which is Apache 2.0 with a duty of attribution."
_NON_COMMERCIAL = "Its weights are under a non-commercial licence."
_HOSTING_UNKNOWN = f"{_NON_COMMERCIAL} Check that it lets you host them for others."
_NO_HOSTING = (
    f"{_NON_COMMERCIAL} Its section 3(d) is reported to forbid hosting them for others, even free of charge, "
    "unless you have a commercial licence."
)
_MODELS_PAGE = "https://docs.priorlabs.ai/models#tabpfn-model-license"

LICENCES = {
    "v2": Licence(_WITH_ATTRIBUTION, "https://huggingface.co/Prior-Labs/TabPFN-v2-clf/blob/main/LICENSE.txt"),
    "v2.5": Licence(_HOSTING_UNKNOWN, _MODELS_PAGE),
    "v2.6": Licence(_HOSTING_UNKNOWN, _MODELS_PAGE),
    "v3": Licence(_NO_HOSTING, "https://huggingface.co/Prior-Labs/tabpfn_3/blob/main/LICENSE"),
    "v3.5": Licence(_NO_HOSTING, "https://huggingface.co/Prior-Labs/tabpfn_3_5/blob/main/LICENSE"),
}


def notice(version: str) -> str:
    """Sentences on that version's licence, to follow a sentence that names the version."""
    licence = LICENCES[version]
    return f"{licence.summary} Read the licence at {licence.address}"


def versions_here() -> list[str]:
    """The versions whose weights are on this computer. A visitor can ask for any of them in a page's address."""
    return [version for version in published.RELEASES if published.path(version).is_file()]
