import pytest

import pfnviz
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.studies.learners.trees import Trees


def test_a_tree_keeps_its_bias_while_the_ensemble_moves_to_finer_trees():
    result = pfnviz.run("trees")  # stored
    assert result.answer.startswith("These trees cannot. Even with endless data")
    tree, ensemble = (rows for _, rows in result.table.groupby("predictor", sort=False))
    study = Trees()
    trained = study.summarize(Run(study.plan(), Store.from_environment()).done)
    for rows, limiting_tree in ((tree[2:], trained.tree), (ensemble[-1:], trained.ensemble.trees[-1])):
        limit = trained.limiting_bias2(limiting_tree)
        assert (abs(rows.bias2 - limit) < 3 * rows.bias2_se).all()
        assert (rows.bias2_se < 0.04 * limit).all()
    weights = result.tables["weights"]
    assert (weights.value * weights.splits).groupby(weights.n).sum().is_monotonic_increasing


def test_a_split_placed_by_hand_decides_the_bias():
    def run(place):
        return pfnviz.run("trees", truth="step(d=1)", split_at=place, sizes=[64, 4096], datasets=3)

    def measured_bias2(result):
        return result.table.query("n == 4096").bias2.iloc[0]

    on_the_step = run(0)
    assert measured_bias2(on_the_step) < 0.001
    assert on_the_step.answer.startswith("Only by luck")
    assert measured_bias2(run(1)) > 0.02
    with pytest.raises(pfnviz.InputError, match="different numbers"):
        run([1, 1])
