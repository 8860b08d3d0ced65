"""Say when new numbers are not written in the unit that training saw."""

from samefold.messages import quoted

WRITTEN_AS = {None: "plain numbers", "%": "percentages", "duration": "durations"}
READ_AS = {"%": "50% is read as 0.5 and 50 as 50", "duration": "A duration is read as seconds"}


def unit_key(unit: str | None) -> str | None:
    """The same for kg, Kg and kgs."""
    key = unit and unit.lower().replace("μ", "µ").removesuffix(".")
    return key.removesuffix("s") if key and len(key) > 2 else key


def with_unit(value: float, unit: str | None) -> str:
    """A number that has been read, as its column writes it."""
    if unit == "%":
        return f"{100 * value:z.10g}%"
    return f"{value:z.10g} {'seconds' if unit == 'duration' else unit or ''}".rstrip()


def about_unit(name: str, trained: str | None, new: str | None) -> str | None:
    if unit_key(trained) == unit_key(new):
        return None
    then, now = (WRITTEN_AS.get(unit, f"amounts in {unit}") for unit in (trained, new))
    reading = READ_AS.get(trained or "") or READ_AS.get(new or "") or "Nothing is converted"
    return (
        f"Column {quoted(name)} held {then} in training, and holds {now} now. "
        f"{reading}, so check that both are on one scale."
    )
