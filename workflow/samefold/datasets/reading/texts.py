"""Tell free text and names from categories and codes."""

import numpy as np
import pyarrow.compute as pc

from samefold.datasets.dataset import MOST_LEVELS
from samefold.datasets.reading.cells import Cells
from samefold.datasets.reading.grid import Strings, fits

# Fewer distinct values than this are too few to call a column an identifier or free text.
FEW = 10
NEARLY_ALL = 0.9
SAMPLE = 2000
# These scripts put no space between words, and about two characters make one.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
WORD = rf"{UNSPACED}{{1,2}}|[\pL\pM]{{2,}}"
DIVIDERS = r"[\s|;,]+"
# An address or a path is one value, however many words are joined in it.
JOINED = r"\S*[_@/\\\d]\S*"
LEAST_WORDS_OF_PROSE = 3


def is_prose(cells: Cells) -> bool:
    """Many different values of several words."""
    distinct = cells.unique(cells.present)
    return len(distinct) > FEW and _word_counts(_sample(distinct)).mean() >= LEAST_WORDS_OF_PROSE


def is_free_text(cells: Cells) -> bool:
    """Whether the words of its values say more than the values as wholes can."""
    distinct, rows = cells.unique(cells.present), int(cells.present.sum())
    if len(distinct) <= FEW:
        return False
    sample = _sample(distinct)
    words = _word_counts(sample)
    is_long, are_many = words.mean() >= LEAST_WORDS_OF_PROSE, len(distinct) > MOST_LEVELS
    # 'Study patient 17' is a numbering.
    if not is_long and len(pc.replace_substring_regex(sample, r"\d+", "").unique()) <= FEW:
        return False
    if np.mean(words >= 2) > 0.5:
        if 2 * len(distinct) > rows or (are_many and (is_long or 4 * len(distinct) > rows)):
            return True
        # Lists, such as a film's genres, combine a few words in many ways.
        vocabulary = pc.split_pattern_regex(sample, DIVIDERS).flatten().unique()
        return are_many and 2 * len(vocabulary) < len(sample)
    return len(distinct) >= NEARLY_ALL * rows and _are_names(sample, words)


def _sample(distinct: Strings) -> Strings:
    spread = distinct.take(np.arange(0, len(distinct), 1 + len(distinct) // SAMPLE))
    return pc.utf8_slice_codeunits(spread, 0, 200)


def _word_counts(sample: Strings) -> np.ndarray:
    is_one_code = fits(sample, JOINED) & ~fits(sample, rf".*(?:{UNSPACED}{{3}}|[|;,]).*")
    return np.where(is_one_code, 0, pc.count_substring_regex(sample, WORD))


def _are_names(sample: Strings, words: np.ndarray) -> bool:
    """Unlike abbreviations and letters drawn at random, names are long and have many vowels."""
    consonants = np.mean(pc.count_substring_regex(sample, "(?i)[b-df-hj-np-tv-xz]").to_numpy())
    length = np.mean(pc.utf8_length(sample).to_numpy())
    is_short = length < 4 and fits(sample, "[a-z.]+").all()
    return bool(np.mean(words > 0) > 0.8 and consonants < 0.7 * length and not is_short)
