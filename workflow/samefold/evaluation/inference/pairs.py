"""Every model against every other, for comparisons that were planned, such as of added value."""

from collections.abc import Sequence
from itertools import combinations

from samefold.evaluation.inference.design import Design, Estimate
from samefold.evaluation.inference.differences import Difference, holm
from samefold.evaluation.inference.verdict import Pair


def all_pairs(
    names: Sequence[str], estimates: Sequence[Estimate], design: Design, span: float
) -> tuple[Pair, ...]:
    """Each pair once, in the order of `names`. No two values differ by more than `span`."""
    gaps = {
        (names[one], names[other]): Difference.between(estimates[one], estimates[other], design)
        for one, other in combinations(range(len(names)), 2)
    }
    p_values = [gap.p_value for gap in gaps.values()]
    pairs = []
    for (models, gap), p_value, adjusted in zip(
        gaps.items(), p_values, holm(p_values).tolist(), strict=True
    ):
        interval = gap.interval()
        low, high = max(interval.low, -span), min(interval.high, span)
        pairs.append(Pair(*models, gap.value, low, high, p_value, adjusted))
    return tuple(pairs)
