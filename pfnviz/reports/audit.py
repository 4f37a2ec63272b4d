"""An audit's report, which has more sections than that of another study."""

import pandas as pd

from pfnviz.predictors import PREDICTORS
from pfnviz.predictors.base import Predictor
from pfnviz.reports import document
from pfnviz.reports.provenance import as_text, software
from pfnviz.studies.audit.controls import AUDITED, CONTROL_TITLES, CONTROLS
from pfnviz.studies.audit.result import AuditResult
from pfnviz.studies.audit.side_by_side import SideBySideResult
from pfnviz.studies.wording import listed
from pfnviz.truths import TRUTHS

AnyAudit = AuditResult | SideBySideResult

_FIGURES_NOTE = (
    "The reach is the distance from the query beyond which reversing {responses} no longer matters. That of a local "
    "predictor falls as n grows. A figure's camera button saves it as SVG."
)


def provenance(result: AnyAudit) -> dict[str, str]:
    """What someone needs in order to repeat the audit: the predictors, the settings and the software."""
    study = result.study
    own_truths = {name: as_text(truth) for name, truth in study.truths.items() if not TRUTHS.name(truth)}
    facts = {
        **_of_predictors(result),
        "truths": ", ".join(study.truths),
        **own_truths,
        "sizes": list(study.sizes),
        "datasets": study.datasets,
        "seed": study.seed,
        **software(),
    }
    return {name: str(value) for name, value in facts.items()}


def _of_predictors(result: AnyAudit) -> dict[str, str]:
    if isinstance(result, AuditResult):
        return {"predictor": result.study.predictor.title, **_of_predictor(result.study.predictor)}
    return {
        f"predictor {name}: {fact}": text
        for name, predictor in result.study.predictors.items()
        for fact, text in _of_predictor(predictor).items()
    }


def _of_predictor(predictor: Predictor) -> dict[str, str]:
    return {
        "spec": PREDICTORS.spec(predictor),
        "checkpoint": "none known to pfnviz",  # a network's own provenance replaces this
        **predictor.provenance,
    }


def to_html(result: AnyAudit) -> str:
    """The whole report, with Plotly's script inside it."""
    titles = _titles(result)
    first = result if isinstance(result, AuditResult) else next(iter(result.by_name.values()))
    note = _FIGURES_NOTE.format(responses=first.study.responses)
    sections = {
        "Does the bias vanish?": document.paragraph(result.answer) + document.table(result.numbers),
        "Findings": document.bullets(result.findings),
        "Verdicts": document.table(result.table),
        "Bias, variance and reach, with 95% bands": document.figures(result) + document.paragraph(note),
        "Contract": document.table(result.contract),
        "Failed fits": document.table(result.failures),
        "By truth, beside the controls": document.table(_verdicts_by_truth(result.details, titles)),
    }
    attributions = dict.fromkeys(predictor.attribution for predictor in result.study.audited)
    return document.page(f"Audit of {listed(list(titles.values()))}", sections, provenance(result), attributions)


def _titles(result: AnyAudit) -> dict[str, str]:
    """The title of each audited predictor, by its name in the tables."""
    return {AUDITED: result.study.predictor.title} if isinstance(result, AuditResult) else result.study.titles


def _verdicts_by_truth(details: pd.DataFrame, titles: dict[str, str]) -> pd.DataFrame:
    """A row for each predictor and property, a column for each truth, and the controls' known answers."""
    titled = details.assign(predictor=details.predictor.replace(CONTROL_TITLES | titles))
    table = titled.pivot_table("verdict", ["predictor", "property"], "truth", aggfunc="first", sort=False)
    known_answers = {CONTROL_TITLES[name]: control.known_answers for name, control in CONTROLS.items()}
    table["known answer"] = [known_answers.get(title, {}).get(name, "") for title, name in table.index]
    return table.rename_axis(columns=None).reset_index()
