"""Name the fastest and the slowest model in the same way wherever times are shown."""

from collections.abc import Mapping

from samefold.drawing.numbers import seconds
from samefold.messages import listing

# Two times of the same work can differ by this share.
NOISE = 0.25
MOST_NAMED = 3


def fastest_and_slowest(times: Mapping[str, float], work: str) -> str:
    """`times` are seconds by the models' titles, and `work` is such as "to fit"."""
    order = sorted(times, key=times.__getitem__)
    fastest, slowest = order[0], order[-1]
    if len(order) == 1:
        return f"{fastest} takes {seconds(times[fastest])} {work}."
    close = [title for title in order[1:] if times[title] <= (1 + NOISE) * times[fastest]]
    text = f"The fastest {work} is {fastest} ({seconds(times[fastest])})"
    if slowest in close:
        return f"{text}, but every model is within {NOISE:.0%} of it."
    if close:
        text += f", with {listing(close, MOST_NAMED)} within {NOISE:.0%} of it"
    return f"{text}; the slowest is {slowest} ({seconds(times[slowest])})."
