"""What holds for every study."""

import re

import pytest

import pfnviz
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store, first_indices, length
from pfnviz.figures import figures_of
from pfnviz.figures.data import figure_data
from pfnviz.pretraining import classical
from pfnviz.studies import STUDIES
from pfnviz.studies.base import MIN_DATASETS

# These show the smaller sizes while they wait for the largest. The others may wait for a start on every piece of work.
SHOWN_EARLY = {
    "approximation",
    "asymptotics",
    "audit",
    "bias_variance",
    "convergence",
    "coverage",
    "decomposition",
    "evaluation",
    "locality",
    "optimality",
    "remedies",
    "sensitivity",
    "windows",
}


def finished(name):
    """The study as it ships, and all its work."""
    study = STUDIES.load(name).presets()[0]
    return study, Run(study.plan(), Store.from_environment()).done


def cut(done, counts):
    """The work, of which the pieces in `counts` have only that many of their indices."""
    return done | {label: first_indices(done[label], count) if count else {} for label, count in counts.items()}


def last_pieces(done):
    """The labels of the work at the largest size. In a study without sizes, the last label of the plan."""
    sizes = {label: label.n for label in done if hasattr(label, "n")}
    if not sizes:
        return list(done)[-1:]
    return [label for label, n in sizes.items() if n == max(sizes.values())]


def assert_can_be_shown(outcome):
    assert outcome is not None
    assert outcome.answer
    for sentence in (outcome.answer, *outcome.findings):
        assert not re.search(r"\bnan\b", sentence), sentence
    assert len(outcome.numbers)
    for name, draw in figures_of(outcome.study).items():
        assert len(figure_data(draw(outcome))), name


@pytest.mark.parametrize("name", STUDIES.entries)
def test_a_study_can_be_drawn_at_every_stage_of_its_work(name):
    study, done = finished(name)
    nothing = dict.fromkeys(done, 0)
    a_little_of_each = {label: 3 + position % 3 for position, label in enumerate(done)}
    every_other_piece = {label: 5 * (position % 2) for position, label in enumerate(done)}
    for counts in (nothing, a_little_of_each, every_other_piece):
        if outcome := study.summarize(cut(done, counts)):
            assert_can_be_shown(outcome)

    outcome = study.summarize(done)
    assert_can_be_shown(outcome)
    assert all(len(getattr(outcome, table)) for table in outcome.tables if table != "failures")


@pytest.mark.parametrize("name", STUDIES.entries)
def test_a_study_is_drawn_before_its_last_pieces_are_finished(name):
    study, done = finished(name)
    last = last_pieces(done)
    before_they_begin = study.summarize(cut(done, dict.fromkeys(last, 0)))
    if before_they_begin or name in SHOWN_EARLY:
        assert_can_be_shown(before_they_begin)

    halves = {label: max(length(done[label]) // 2, MIN_DATASETS) for label in last}
    assert_can_be_shown(study.summarize(cut(done, halves)))


def test_before_its_largest_size_the_audit_gives_the_numbers_of_the_one_before():
    study, done = finished("audit")
    early = study.summarize(cut(done, dict.fromkeys(last_pieces(done), 0)))
    assert list(early.numbers)[:2] == ["truth", "squared bias at 1,024 rows"]
    assert list(early.numbers.truth) == list(study.summarize(done).numbers.truth)


@pytest.mark.parametrize(
    ("study", "settings", "message"),
    [
        ("priors", {"d": 3}, "d must"),
        ("posterior", {"add": [(0, 2)]}, "pairs"),
        ("posterior", {"prior": "scm"}, "not known"),
        ("convergence", {"prior": "gp"}, r"p\* is not known"),
        ("approximation", {"prior": "gp(length=2)"}, "Without predictors"),
        ("training", {"steps": 30}, "multiple of 20"),
        ("monte_carlo", {"sizes": [10]}, "Each size"),
        ("sensitivity", {"sizes": [10]}, "two sizes"),
        ("trees", {"truth": "sine(d=2)"}, "d up to 1"),
        ("windows", {"truth": "sine(d=3)", "prior": "gp"}, "For the prior gp"),
        ("attention", {"network": "pfn"}, "network must"),
        ("attention_limit", {"truth": "rings(d=3)", "network": "attention(weights=random)"}, "Above d = 2"),
    ],
)
def test_bad_settings_are_named(study, settings, message):
    with pytest.raises(pfnviz.InputError, match=message):
        pfnviz.run(study, **settings)


@pytest.mark.parametrize("name", ["windows", "trees"])
def test_pre_training_is_a_stored_task_and_not_part_of_building_the_study(name, monkeypatch):
    settings = {"prior": "logistic", "sizes": [20], "datasets": 3, "seed": 11}
    computed = pfnviz.run(name, **settings).table
    monkeypatch.setattr(classical, "draw_episode", lambda *_: pytest.fail("it pre-trained"))
    STUDIES.create(name, **settings | {"seed": 12}).plan()
    assert pfnviz.run(name, **settings).table.equals(computed)


@pytest.mark.parametrize(("name", "fewer"), [("sensitivity", {}), ("locality", {}), ("remedies", {"sweep": ()})])
def test_before_the_large_sizes_arrive_it_shows_the_study_of_the_small_ones(name, fewer):
    study = STUDIES.load(name)()
    done, sizes = Run(study.plan(), Store.from_environment()).done, study.sizes[:2]
    arrived = {label: arrays for label, arrays in done.items() if getattr(label, "n", None) in (None, *sizes)}
    early = study.summarize({label: arrived.get(label, {}) for label in done})
    expected = pfnviz.run(name, sizes=sizes, **fewer)
    assert early.findings == list(expected.findings)
    assert early.table.equals(expected.table)
    assert all(len(figure_data(draw(early))) for draw in figures_of(study).values())


@pytest.mark.parametrize("name", ["sensitivity", "size_prior"])
def test_a_bootstrap_on_a_few_data_sets_gives_no_interval(name):
    few, enough = (pfnviz.run(name, datasets=count) for count in (24, 25))
    assert few.table.value.notna().all()
    assert few.table[["se", "low", "high"]].isna().all(axis=None)
    assert "too few data sets" in few.findings[0]
    assert "shrinks" not in few.findings[0]
    assert len(figure_data(few.figure()))
    assert enough.table.notna().all(axis=None)
