"""Controls speak in words, the address keeps the specs, and an edit loses nothing."""

import pytest

from pfnviz.errors import InputError
from pfnviz.lessons import Address, Form
from pfnviz.lessons.editing import edited
from pfnviz.lessons.pickers import predictors
from pfnviz.lessons.settings import read_settings
from pfnviz.predictors import PREDICTORS


def control(address, name):
    return next(each for each in read_settings(address).form.controls if each.name == name)


def entered(address, name, value):
    return edited(address, control(address, name).change(address, value))


def predictor_list(text):
    form = Form(Address.of("any", predictors=text))
    predictors.predictors(form, ["pfn"])
    return form.controls[0]


def test_a_list_shows_titles_and_a_typed_spec_is_shown_in_words():
    offered = predictor_list("pfn,knn(k=3)")
    assert offered.value == ["pfn", "knn(k=3)"]
    assert offered.options["knn(k=3)"] == PREDICTORS.build("knn(k=3)").title
    assert not [label for label in offered.options.values() if "_" in label or label[0].islower()]


def test_predictors_with_the_same_title_stay_apart():
    offered = predictor_list("window(bandwidth=0.5001),window(bandwidth=0.5002)")
    assert len({offered.options[spec] for spec in offered.value}) == 2


def test_a_list_can_keep_its_repeats_and_each_has_a_chip_of_its_own():
    address = Address.of("any", numbers="1,2,1,1")
    form = Form(address)
    assert form.several("Numbers", "numbers", [], [], int, fewest=0, repeats=True) == (1, 2, 1, 1)
    (chips,) = form.controls
    assert len(set(chips.value)) == 4
    assert address.changed(chips.change(address, chips.value[:2] + chips.value[3:])).get("numbers") == "1,2,1"


def test_an_edit_writes_the_address_and_a_default_leaves_it():
    changed = entered(Address("figure-1"), "truth", "xor").address
    assert changed.parameters == {"truth": "xor(d=5)"}
    assert entered(changed, "truth", "sine").address == Address("figure-1")


def test_a_refused_edit_names_the_reason():
    with pytest.raises(InputError, match=r"sizes stays as it was\. Each size must be"):
        entered(Address.of("asymptotics", sizes="10,20"), "sizes", ["10", "20", "0"])


def test_a_setting_that_loses_its_use_leaves_the_address():
    address, remarks = entered(Address.of("localization", truth="rings(d=2)", x2=1), "truth/d", 1)
    assert (address.parameters, remarks) == ({"truth": "rings(d=1)"}, [])


def test_a_setting_that_no_longer_fits_gets_a_remark():
    address, (remark,) = entered(Address.of("decomposition", x1=2.9), "truth/features", "bounded")
    assert "x1" not in address.parameters
    assert "Your earlier x1 does not fit" in remark
