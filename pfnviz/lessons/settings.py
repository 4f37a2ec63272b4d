"""From an address to the studies that it asks for."""

from collections.abc import Mapping
from dataclasses import dataclass

from pfnviz.errors import InputError, one_of
from pfnviz.lessons import claim_box
from pfnviz.lessons.address import PRESENT, ROUTE, Address
from pfnviz.lessons.declared import from_fields
from pfnviz.lessons.form import Form, Upload
from pfnviz.lessons.lesson import Experiment, lesson_of
from pfnviz.lessons.outcome import Setup
from pfnviz.studies.base import Study


@dataclass(frozen=True)
class Settings:
    """All that an address means for its lesson."""

    form: Form
    setups: Mapping[int, Setup]  # by the number of their experiment
    failures: Mapping[int, InputError]  # of the experiments whose settings do not go together

    @property
    def unknown(self) -> list[str]:
        """The parameters of the address that the lesson has not read."""
        if self.failures:  # the reading may have stopped early
            return []
        return [name for name in self.form.address.parameters if name not in self.form.values]


def read_settings(address: Address, upload: Upload | None = None) -> Settings:
    form = Form(address, upload)
    form.switch("Presentation", PRESENT, False)
    form.read(ROUTE, "whole", lambda text: one_of(ROUTE, text, ("short", "whole")))
    claim_box.read(form)
    setups = {}
    failures = {}
    for number, experiment in enumerate(lesson_of(address.page).experiments):
        try:
            study = _study(experiment, form)
        except InputError as error:
            failures[number] = error
            continue
        if study is not None:
            setups[number] = Setup(address, number, study, form.values)
    return Settings(form, setups, failures)


def _study(experiment: Experiment, form: Form) -> Study | None:
    if isinstance(experiment.study, Study):
        return from_fields(form, experiment.study)
    return experiment.study(form) if experiment.study else None
