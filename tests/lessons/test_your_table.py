import pytest

from pfnviz.lessons import snippets
from pfnviz.lessons.address import Address
from pfnviz.lessons.controls import Select
from pfnviz.lessons.editing import edited
from pfnviz.lessons.page import open_page
from pfnviz.lessons.parts import Table, walk
from pfnviz.lessons.reader import read
from pfnviz.studies.evaluation.conclusion import Conclusion, Effect
from pfnviz.tables.problem import Problem
from tests.lessons.tries import tried


def test_localizing_gains_much_on_narrow_rings():
    result = tried("your-table", "Take narrow rings").result
    assert result.conclusion is Conclusion.YES
    assert result.ways["localized"].effect is Effect.HELPS
    assert result.ways["localized"].change < -0.1
    assert "the rings example" in result.answer


def test_localizing_gains_nothing_on_wine():
    assert tried("your-table", "Take three kinds of wine").result.conclusion is Conclusion.NO


def test_without_the_upload_its_address_shows_no_example_and_an_edit_keeps_every_parameter(monkeypatch):
    monkeypatch.setattr(Problem, "of", lambda *_: pytest.fail("A table was prepared."))
    address = Address.of("your-table", example="own", network="knn", sizes=50, test_rows=250, fitted=1, row=7)
    page = open_page(address)
    assert not page.settings.setups
    assert not page.notices
    assert edited(address, {"seed": 3}) == (address.changed({"seed": 3}), [])


def test_an_example_is_prepared_once(monkeypatch):
    address = Address.of("your-table", example="iris", fitted=1)
    open_page(address)
    monkeypatch.setattr(Problem, "of", lambda *_: pytest.fail("The table was prepared again."))
    assert edited(address, {"row": 5}).address.get("row") == "5"


@pytest.mark.parametrize(("wanted", "shown"), [(7, "7"), (9999, "1")])
def test_the_row_of_the_address_is_explained_if_it_was_scored(wanted, shown):
    parts = walk(read(f"/your-table?example=wine&row={wanted}").outcomes[0].parts)
    (picker,) = [part for part in parts if isinstance(part, Select)]
    (table,) = [part for part in parts if isinstance(part, Table)]
    assert picker.value == shown
    assert table.frame.index[0].startswith(f"row {shown} ·")
    assert len(table.frame) == 11


def test_bias_is_measured_only_when_asked_and_alike_whichever_model_a_link_names():
    def studies(**parameters):
        setups = open_page(Address.of("your-table", example="wine", **parameters)).settings.setups
        return [setup.study for setup in setups.values()]

    assert len(studies()) == len(studies(fitted="none")) == 1
    assert len(studies(fitted=1)) == 2
    assert studies(fitted="forest") == studies(fitted="logistic") == studies(fitted=1)


def test_the_csv_of_the_bias_names_the_model_and_the_quantities():
    address = Address.of("your-table", example="iris", network="constant", fitted=1)
    setup = open_page(address).settings.setups[2]
    done = {label: work.task(range(work.count)) for label, work in setup.study.plan().items()}
    table = setup.figure_table(setup.study.summarize(done), "curves")
    assert {"truth", "n", "bias2", "variance"} <= set(table)
    assert table.truth.value_counts().to_dict() == {"A random forest": 3, "Logistic regression": 3}
    assert table.bias2.notna().all()
    assert not snippets.can_repeat(setup.study)  # no text can name that truth
