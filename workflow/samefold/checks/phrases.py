"""A few words that give a class away among many that do not, as "discharged home" does."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.stats import hypergeom

from samefold.arrays import Bools, Floats, Ints
from samefold.models.words import recurring_terms

# Where a script has no spaces, each character is a word. The letters of a code are one too.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
WORD = rf"[{UNSPACED}]|[^\W\d_{UNSPACED}]+|\d+"
MOST_ROWS = 2000
# Honest text also tells the classes apart, but it takes many words to do so.
MOST_PHRASES = 3
LEAST_FOUND, LEAST_ADDED = 0.5, 0.1
# How much more often the class has them than all the others together.
TIMES_AS_OFTEN = 25
LEAST_OF_THE_CLASSES = 0.25
CHANCE_OF_A_FLUKE = 1e-4


@dataclass(frozen=True)
class Telltale:
    code: int
    """The class that they give away."""
    inside: float
    outside: float
    """The share of its rows that have them, and of the other rows."""


def find_telltale(texts: pd.Series, target: Ints, units: Ints) -> Telltale | None:
    """Phrases are chosen on one half of the units and counted on the other. Rows are shuffled."""
    classes = np.unique(target)
    is_taken = pd.Series(target).groupby(target).cumcount() < MOST_ROWS / len(classes)
    rows = np.flatnonzero(is_taken)
    target, is_first = target[rows], _first_half(target[rows], units[rows])
    phrases = recurring_terms(texts.iloc[rows], WORD)
    found = []
    for code in classes:
        has_one = np.zeros(len(rows), dtype=np.bool_)
        for half in (is_first, ~is_first):
            chosen = _choose(phrases[half], target[half], code)
            has_one[~half] = phrases[~half][:, chosen].sum(axis=1) > 0
        shares, is_member = _weights(target) * has_one, target == code
        inside, outside = has_one[is_member].mean(), shares[~is_member].sum()
        luck = hypergeom.sf(has_one[is_member].sum() - 1, len(rows), is_member.sum(), has_one.sum())
        if inside >= max(LEAST_FOUND, TIMES_AS_OFTEN * outside) and luck < CHANCE_OF_A_FLUKE:
            found.append(Telltale(int(code), float(inside), float(has_one[~is_member].mean())))
    # Of twenty topics, one may well have a word of its own.
    if len(found) < LEAST_OF_THE_CLASSES * len(classes):
        return None
    return max(found, key=lambda each: each.inside - each.outside)


def _first_half(target: Ints, units: Ints) -> Bools:
    """Each class's units take turns."""
    _, first, unit = np.unique(units, return_index=True, return_inverse=True)
    turns = pd.Series(first).groupby(target[first]).rank().to_numpy()
    is_first: Bools = turns[unit] % 2 == 0
    return is_first


def _weights(target: Ints) -> Floats:
    """Each class weighs 1."""
    return 1 / np.bincount(target)[target]


def _choose(phrases: csr_array, target: Ints, code: int) -> list[int]:
    """One by one, the phrase that finds the most further rows of the class, and hardly others."""
    weights, is_member = _weights(target), target == code
    outside = (weights * ~is_member) @ phrases
    inside = (weights * is_member) @ phrases
    # Half as strict as the test, so that one stray row does not bar the right phrase.
    is_pure = 2 * inside >= TIMES_AS_OFTEN * outside
    chosen: list[int] = []
    is_open = is_member.copy()
    while is_pure.any() and len(chosen) < MOST_PHRASES:
        gains = ((weights * is_open) @ phrases - outside) * is_pure
        if gains.max() < LEAST_ADDED:
            break
        chosen.append(int(gains.argmax()))
        is_open &= phrases[:, chosen].sum(axis=1) == 0
    return chosen
