"""Name the fastest and the slowest models in the same way wherever times are shown."""

from collections.abc import Mapping

from samefold.drawing.numbers import seconds
from samefold.messages import listing

# Two timings of the same work can differ by this factor, or by so many seconds.
NOISE, JITTER = 1.5, 0.001
MOST_NAMED = 4


def fastest_and_slowest(times: Mapping[str, float], work: str) -> str:
    """`times` are seconds by the models' titles, and `work` is such as "to fit"."""
    order = sorted(times, key=times.__getitem__)
    least, most = times[order[0]], times[order[-1]]
    if len(order) == 1:
        return f"{order[0]} takes {seconds(least)} {work}."
    fastest = [title for title in order if _are_close(least, times[title])]
    if fastest == order:
        return f"All models take about as long {work} ({_span(least, most)})."
    slowest = [title for title in order[len(fastest) :] if _are_close(times[title], most)]

    def named(titles: list[str]) -> str:
        verb, spread = (
            "is" if len(titles) == 1 else "are",
            _span(times[titles[0]], times[titles[-1]]),
        )
        return f"{verb} {listing(titles, MOST_NAMED)} ({spread})"

    text = f"The fastest {work} {named(fastest)}. The slowest {named(slowest)}."
    has_group = len(fastest) > 1 or len(slowest) > 1
    return text + " The timings are too noisy to order models that are named together." * has_group


def _are_close(shorter: float, longer: float) -> bool:
    return longer <= max(NOISE * shorter, shorter + JITTER)


def _span(least: float, most: float) -> str:
    return " to ".join(dict.fromkeys(map(seconds, (least, most))))
