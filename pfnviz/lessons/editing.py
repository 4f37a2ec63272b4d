"""What becomes of an address when the reader changes a setting."""

from typing import NamedTuple

from pfnviz.errors import InputError
from pfnviz.lessons.address import Address, Changes
from pfnviz.lessons.form import Form
from pfnviz.lessons.settings import Settings, read_settings


class Edited(NamedTuple):
    address: Address
    remarks: list[str]  # on other settings that had to give way, in plain text


def settings_after(address: Address, changes: Changes) -> Settings:
    """Return what the address means after these `changes`, or raise an `InputError` if the page refuses one."""
    settings = read_settings(address.changed(changes))
    problems = settings.form.problems
    for name in changes:
        if name in problems:
            raise InputError(f"That edit was refused, so {name} stays as it was. {problems[name]}")
    return settings


def edited(address: Address, changes: Changes) -> Edited:
    """Return the address after these `changes`, or raise an `InputError` if the page cannot use one of them.

    Settings at their defaults are left out, to keep links short. So are those that the changes have left without a
    use, as x2 is when d falls to 1.
    """
    settings = settings_after(address, changes)
    form = settings.form
    remarks = [
        f"Your earlier {name} does not fit the other settings, so the page shows its default. {problem}"
        for name, problem in form.problems.items()
    ]
    dropped = [*form.problems, *settings.unknown, *(name for name in changes if _is_at_default(form, name))]
    return Edited(form.address.changed(dict.fromkeys(dropped)), remarks)


def _is_at_default(form: Form, name: str) -> bool:
    return name in form.defaults and form.address.get(name) == form.defaults[name]
