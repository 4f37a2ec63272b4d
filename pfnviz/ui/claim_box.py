"""The box above a page that was opened from the claims table. It judges the claim from the page's own run."""

from collections.abc import Sequence
from functools import lru_cache

import streamlit as st

from pfnviz.engine.run import Run
from pfnviz.errors import InputError
from pfnviz.lessons.text import literal
from pfnviz.studies.base import Study
from pfnviz.studies.claims.claim import Claim
from pfnviz.studies.claims.claims import all_claims
from pfnviz.ui import address, blocks, links


def show(shown: Sequence[tuple[Study, Run]]) -> None:
    """Show the claim that the address names, if any. `shown` holds the page's studies, each with its run."""
    if address.text("claim") is None:
        return
    name = address.read("claim", None, _name_on_this_page)
    if name is None:
        return
    with st.container(border=True, gap="xsmall"):
        for study, run in shown:
            claim = _claims(study.seed)[name]
            if claim.is_part_of(run.plan):
                _show_verdict(claim, run)
                return
        st.markdown(f"**{name}.** {literal(_claims(0)[name].predicts)}")
        st.caption("The settings now differ from those that were fixed for this claim, so it gets no verdict here.")
        links.link("claims", "Back to the claims", links.BACK)


def _show_verdict(claim: Claim, run: Run) -> None:
    statement = f"**{claim.name}.** {literal(claim.predicts)}"
    if not run.finished:
        st.markdown(statement)
        st.caption("The verdict follows when the experiment below has finished.")
        return
    verdict, measured, criterion = claim.judge_from(run.plan, run.done)
    st.markdown(f"{statement} {blocks.badge(verdict)}")
    st.markdown(literal(measured))
    st.caption(literal(criterion))


@lru_cache(maxsize=8)
def _claims(seed: int) -> dict[str, Claim]:
    return {claim.name: claim for claim in all_claims(seed)}


def _name_on_this_page(text: str) -> str:
    """Check that `text` names a claim whose experiment is on the page that is running."""
    names = [name for name, claim in _claims(0).items() if claim.page == address.page()]
    if text not in names:
        raise InputError(f"This page tests {'; '.join(names) or 'no claim'}.")
    return text
