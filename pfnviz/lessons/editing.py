"""What becomes of an address when the reader changes a setting."""

from typing import NamedTuple

from pfnviz.errors import InputError
from pfnviz.lessons.address import Address, Changes
from pfnviz.lessons.form import Form
from pfnviz.lessons.settings import read_settings


class Edited(NamedTuple):
    address: Address
    remarks: list[str]  # on other settings that had to give way, in plain text


def edited(address: Address, changes: Changes) -> Edited:
    """Return the address after these `changes`, or raise an `InputError` if the page cannot use one of them.

    Settings at their defaults are left out, to keep links short. So are those that the changes have left without a
    use, as x2 is when d falls to 1.
    """
    changed = address.changed(changes)
    settings = read_settings(changed)
    form = settings.form
    for name in changes:
        if name in form.problems:
            raise InputError(f"That edit was refused, so {name} stays as it was. {form.problems[name]}")
    remarks = [
        f"Your earlier {name} does not fit the other settings, so the page shows its default. {problem}"
        for name, problem in form.problems.items()
    ]
    dropped = [*form.problems, *settings.unknown, *(name for name in changes if _is_at_default(form, name))]
    return Edited(changed.changed(dict.fromkeys(dropped)), remarks)


def _is_at_default(form: Form, name: str) -> bool:
    return name in form.defaults and form.address.get(name) == form.defaults[name]
