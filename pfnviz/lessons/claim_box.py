"""The box on a page that was opened from the table of claims. It judges the claim from the page's own run."""

from collections.abc import Sequence
from functools import lru_cache

from pfnviz.engine.work import Done
from pfnviz.errors import InputError
from pfnviz.lessons.address import Address
from pfnviz.lessons.form import Form, Values
from pfnviz.lessons.parts import Box, Content, Link, Text
from pfnviz.lessons.text import badge, literal
from pfnviz.studies.base import Study
from pfnviz.studies.claims.claim import Claim
from pfnviz.studies.claims.claims import all_claims

PARAMETER = "claim"


def read(form: Form) -> None:
    """Read the name of the claim, if the address has one. Its experiment must be on this page."""

    def parse(text: str) -> str:
        names = [name for name, claim in _claims(0).items() if claim.page == form.address.page]
        if text not in names:
            raise InputError(f"This page tests {'; '.join(names) or 'no claim'}.")
        return text

    if form.address.get(PARAMETER) is not None:
        form.read(PARAMETER, "", parse)


def verdict(values: Values, study: Study, done: Done | None) -> Content:
    """Return the box, if the claim's experiment is part of `study`. `done` is None until the work is finished."""
    claim = _tested_claim(values, study)
    if claim is None:
        return ()
    if done is None:
        waiting = Text("The verdict follows when the experiment below has finished.", "caption")
        return [_box(Text(_statement(claim)), waiting)]
    judged, measured, criterion = claim.judge_from(study.plan(), done)
    return [_box(Text(f"{_statement(claim)} {badge(judged)}"), Text.plain(measured), Text.plain(criterion, "caption"))]


def if_untested(values: Values, studies: Sequence[Study]) -> Content:
    """Return the box for a claim whose experiment is part of none of the page's `studies`."""
    name = values.get(PARAMETER)
    if not name or any(_tested_claim(values, study) for study in studies):
        return ()
    why = "The settings now differ from those that were fixed for this claim, so it gets no verdict here."
    back = Link(Address("claims"), "Back to the claims", backward=True)
    return [_box(Text(_statement(_claims(0)[name])), Text(why, "caption"), back)]


def _tested_claim(values: Values, study: Study) -> Claim | None:
    if not values.get(PARAMETER):
        return None
    claim = _claims(study.seed)[values[PARAMETER]]
    return claim if claim.is_part_of(study.plan()) else None


def _statement(claim: Claim) -> str:
    return f"**{claim.name}.** {literal(claim.predicts)}"


def _box(*content: Text | Link) -> Box:
    return Box(content, has_border=True)


@lru_cache(maxsize=8)
def _claims(seed: int) -> dict[str, Claim]:
    return {claim.name: claim for claim in all_claims(seed)}
