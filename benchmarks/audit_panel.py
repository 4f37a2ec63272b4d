"""How often the audit is right: `python -m benchmarks.audit_panel [FIRST_SEED COUNT]`, for docs/your-predictor.md.

Each of the `CASES` is audited at the default sizes. The measurements are stored, so a changed rule is judged anew
without computing them again. Try changes on seeds from 100 on, and keep the default seeds for the report.
"""

import sys
from collections.abc import Iterable

import pandas as pd

from benchmarks.audit_cases import CASES, PROPERTIES, Case
from pfnviz.arrays import Arrays
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.stats.verdicts import INCONCLUSIVE, Judgement
from pfnviz.studies.audit.audit import Audit
from pfnviz.studies.audit.controls import AUDITED, LOCALIZATION
from pfnviz.studies.audit.evidence import Evidence
from pfnviz.studies.audit.experiments import LOCALIZED, Experiment
from pfnviz.studies.audit.properties import judge_properties
from pfnviz.truths import as_truth

SEEDS = range(20)
OUTCOMES = ("right", "wrong", "inconclusive")


def measure(case: Case, seed: int, datasets: int = Audit.datasets) -> Evidence:
    """The audit's measurements of one case. To save time, no control runs, and no localization that is not asked."""
    study = Audit(predictor=case.predictor, truths=case.truth, datasets=datasets, seed=seed)
    plan = {}
    for label, work in study.plan().items():
        is_audited = isinstance(label, Experiment) and label.predictor_name == AUDITED
        if is_audited and (label.kind != LOCALIZED or LOCALIZATION in case.known_answers):
            plan[label] = work
    done: dict[object, Arrays] = {label: {} for label in study.plan()}
    done.update(Run(plan, Store.from_environment()).finish())
    (truth_name,) = study.truths
    return Evidence(study, done, AUDITED, truth_name)


def judge(case: Case, seed: int) -> dict[str, Judgement]:
    """The audit's judgement of each property."""
    return judge_properties(measure(case, seed))


def outcomes(seeds: Iterable[int]) -> pd.DataFrame:
    """A row for each seed, case and property with a known answer, which says which of the `OUTCOMES` it had."""
    rows = []
    for seed in seeds:
        for case in CASES:
            judgements = judge(case, seed)
            for name, known_answer in case.known_answers.items():
                verdict = judgements[name].verdict
                outcome = "right" if verdict == known_answer else "wrong"
                if verdict == INCONCLUSIVE:
                    outcome = "inconclusive"
                rows.append((f"{case.name} on {case.truth}", as_truth(case.truth).d, name, outcome))
    return pd.DataFrame(rows, columns=["case", "d", "property", "outcome"])


def main() -> None:
    seeds = SEEDS
    if sys.argv[1:]:
        first, count = map(int, sys.argv[1:])
        seeds = range(first, first + count)
    table = outcomes(seeds)

    by_property = pd.crosstab(table.property, table.outcome).reindex(index=PROPERTIES, columns=OUTCOMES, fill_value=0)
    low_dimensions = table[table.d <= 2]
    is_decided = low_dimensions.outcome != "inconclusive"
    by_property["decided for d ≤ 2"] = is_decided.groupby(low_dimensions.property).mean().map("{:.1%}".format)
    print(by_property.to_string())

    by_case = pd.crosstab([table.case, table.property], table.outcome).reindex(columns=OUTCOMES, fill_value=0)
    print("\nThe cases that were not right on every seed:")
    print(by_case[by_case.right < len(seeds)].to_string())


if __name__ == "__main__":
    main()
