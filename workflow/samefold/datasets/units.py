"""Say when new numbers are not written in the unit that training saw."""

from samefold.messages import quoted


def about_unit(name: str, trained: str | None, new: str | None) -> str | None:
    if trained == new:
        return None
    then, now = ({None: "plain numbers", "%": "percent"}.get(unit, unit) for unit in (trained, new))
    fault = f"Column {quoted(name)} was in {then} in training, and is in {now} now."
    if "%" in (trained, new):
        return f"{fault} 50% is read as 0.5 and 50 as 50, so check that both are on one scale."
    return f"{fault} Nothing is converted, so check that the amounts are in the same unit."
