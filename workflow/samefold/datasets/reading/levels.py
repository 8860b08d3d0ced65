"""Decide which spellings of a category are one level."""

import re
import unicodedata
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal

import pandas as pd

from samefold.datasets.labels import folded
from samefold.datasets.rare import ORDINARY_SHARE
from samefold.datasets.reading.cells import PLAIN_NUMBER, Cells
from samefold.datasets.schema import ColumnSchema, Unlisted
from samefold.messages import UserError, counted, listing, quoted

TRUTH_AS_NUMBER = {"true": "1", "false": "0"}
TRUTH_WORDS = {
    **dict.fromkeys(("true", "t", "yes", "y", "ja", "wahr", "oui", "vrai", "1"), "1"),
    **dict.fromkeys(("false", "f", "no", "n", "nein", "falsch", "non", "faux", "0"), "0"),
}
SHORT_ANSWERS = {*TRUTH_WORDS, "m", "w", "male", "female"}


def _plain(text: str) -> str:
    """Without the differences that nobody means: 1.0 for 1, doubled spaces, composed accents."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return re.sub(r"^(-?\d+)[.,]00?$", r"\1", text)


def _caseless(text: str) -> str:
    """Also without what is usually a slip: letter case, character width, a closing full stop."""
    return folded(_plain(text)).removesuffix(".")


def _doubtful(text: str) -> str:
    """Also without what differs where two files were joined: 7 for 007, 1 for TRUE."""
    text = _caseless(text)
    return TRUTH_AS_NUMBER.get(text) or re.sub(r"^0+(?=\d+$)", "", text)


def _loose(text: str) -> str:
    """Also without what a program changes in a number: a plus, trailing zeros, an exponent."""
    text = _doubtful(text)
    number = text.replace(",", ".")
    if len(number) < 28 and re.fullmatch(PLAIN_NUMBER, number) and not re.search(r"e.{5}", number):
        return str(Decimal(number).normalize())
    return text


def _alike(values: "pd.Series[str]", key: Callable[[str], str]) -> list[list[str]]:
    """The sets of spellings that share a key, each with its commonest spelling first."""
    by_key: dict[str, list[str]] = {}
    counts = values.value_counts().sort_index().sort_values(ascending=False, kind="stable")
    for spelling in counts.index.tolist():
        by_key.setdefault(key(spelling), []).append(spelling)
    return [spellings for spellings in by_key.values() if len(spellings) > 1]


def _renamed(values: "pd.Series[str]", names: Mapping[str, str]) -> "pd.Series[str]":
    return values.map(dict(names)).fillna(values).astype("str") if names else values


def _are_slips(spellings: Sequence[str], are_answers: bool) -> bool:
    """Whether they are one word. In a code, such as aB3 or the genotype AaBb, case may count."""
    key = _caseless(spellings[0])
    if are_answers or re.search(r"(?<![^\W_])[^\W\d_]{5,}(?![^\W_])", key):
        return are_answers or not _is_genotype(key)
    is_usual = all(
        text in (text.lower(), text.upper(), text.title()) or " " in text for text in spellings
    )
    has_word = re.search(r"(?<![^\W_])(?:[^\W\d_]{3,}|^no$|^ok$)(?![^\W_])", key)
    return bool(is_usual and has_word and not _is_genotype(key))


def _is_slip_of(value: str, level: str) -> bool:
    return _plain(value) == _plain(level) or _are_slips([value, level], are_answers=False)


def _is_genotype(key: str) -> bool:
    return bool(re.fullmatch(r"(?:([a-z])/?\1+ ?)+", key))


def unify(
    values: "pd.Series[str]", letter_case: str | None, cells: Cells, must_decide: bool = False
) -> tuple["pd.Series[str]", str | None]:
    """Give each level one spelling, and say so without quoting a rare one.

    With `must_decide`, a difference that `letter_case` leaves open is an error.
    """
    if letter_case == "keep" or not (merged := _alike(values, _doubtful)):
        return values, None
    given = values
    if letter_case is None:
        are_answers = {_caseless(text) for text in values.dropna().unique()} <= SHORT_ANSWERS
        merged = _alike(values, _plain)
        values = _joined(values, merged)
        merged = [each for each in _alike(values, _caseless) if _are_slips(each, are_answers)]
    values = _joined(values, merged)
    notes = []
    if (is_changed := ((values != given) & given.notna()).to_numpy()).any():
        old, new = (each.iloc[is_changed.argmax()] for each in (given, values))
        if _is_common(values, new):
            others = given[is_changed].nunique() - 1
            more = f", and {counted(others, 'other spelling')} likewise" * bool(others)
            notes.append(f"{quoted(old)} is read as {quoted(new)}{more}")
        else:
            notes.append(f"spellings of one value are joined, as in {cells.place(is_changed)}")
    clashes = _alike(values, _doubtful) if letter_case is None else []
    for common, rare, *_ in clashes:
        place = cells.place((values == rare).to_numpy())
        if must_decide and not _is_genotype(_caseless(common)):
            raise UserError(
                f"Column {quoted(values.name)} has {quoted(rare)} in {place} "
                f"and {quoted(common)} elsewhere. "
                "Set `letter_case: merge` if they are the same, or `letter_case: keep` if not."
            )
        if common == clashes[0][0]:
            pair = f"{quoted(common)} and {quoted(rare)}"
            pair = pair if _is_common(values, common) else "values that are spelt nearly alike"
            notes.append(f"{pair} ({place}) are kept apart; `letter_case: merge` joins them")
            if not must_decide:
                break
    return values, "; ".join(notes)


def _joined(values: "pd.Series[str]", sets: list[list[str]]) -> "pd.Series[str]":
    return _renamed(values, {other: first for first, *others in sets for other in others})


def _is_common(values: "pd.Series[str]", value: str) -> bool:
    return bool((values == value).mean() >= ORDINARY_SHARE)


def describe_unlisted(values: "pd.Series[str]", rare: Collection[str]) -> Unlisted:
    distinct = pd.Series(values.unique()).dropna()
    digits = distinct[distinct.str.fullmatch(r"\d+")]
    is_filled = digits.str.len().nunique() == 1 and digits.str.startswith("0").any()
    share = float(f"{values.isin(rare).sum() / values.count():.2g}")
    described = Unlisted(len(rare), share, len(digits.iloc[0]) if is_filled else None)
    if distinct.str.lower().str.lstrip("0").duplicated().any():
        return replace(described, case="exact")
    is_upper, is_lower = (
        distinct.str.upper().equals(distinct),
        distinct.str.lower().equals(distinct),
    )
    if is_upper == is_lower:
        return described
    return replace(described, case="upper" if is_upper else "lower")


def align(cells: Cells, trained: ColumnSchema) -> tuple["pd.Series[str]", list[str], list[str]]:
    """Spell new values as the known levels are. Also a note on what changed, and the unknown ones.

    A code decides only where one side has no label for it, since two files
    that both have labels may number them differently.
    """
    values, levels, codes = cells.series(), trained.levels, trained.codes
    given = pd.Series(values.unique()).dropna().tolist()
    if cells.is_in_frame and cells.numbers is not None:
        _refuse_lost_spellings(cells, given, levels)
    unknown = sorted(set(given) - set(levels))
    names = _respelt(unknown, levels)
    if trained.unlisted and trained.unlisted.case == "exact":  # Aa may be a rare value, not AA.
        names = {old: new for old, new in names.items() if _is_slip_of(old, new)}
    own_codes = {level: code for code, level in cells.declared.levels.items() if level != code}
    if codes:
        bare = [value for value in unknown if value not in own_codes]
        by_code = {value: codes[code] for value, code in _respelt(bare, list(codes)).items()}
    else:
        known = _respelt([own_codes[value] for value in unknown if value in own_codes], levels)
        by_code = {level: known[code] for level, code in own_codes.items() if code in known}
    names = (_as_truths(unknown, levels) if unknown else {}) | by_code | names
    changes = listing((f"{quoted(value)} as {quoted(level)}" for value, level in names.items()), 5)
    notes = [f"Column {quoted(cells.name)}: read {changes}."] if names else []
    if trained.unlisted:
        names = {value: _as_unlisted(value, trained.unlisted) for value in unknown} | names
    values = _renamed(values, {value: name for value, name in names.items() if value != name})
    return values, notes, sorted({names.get(value, value) for value in unknown} - set(levels))


def _as_unlisted(value: str, unlisted: Unlisted) -> str:
    if unlisted.width and value.isdecimal():
        return value.zfill(unlisted.width)
    return {"upper": value.upper(), "lower": value.lower()}.get(unlisted.case or "", value)


def _refuse_lost_spellings(cells: Cells, numbers: Sequence[str], levels: Sequence[str]) -> None:
    """pandas reads both 7 and 007 as the number 7."""
    given = set(map(_loose, numbers))
    for first, second, *_ in _alike(pd.Series(levels, dtype="str"), _loose):
        if _loose(first) in given:
            raise UserError(
                f"In the column {quoted(cells.name)}, a number could be the category "
                f"{quoted(first)} or {quoted(second)}. Read the column as text."
            )


def _as_truths(unknown: Sequence[str], levels: Sequence[str]) -> dict[str, str]:
    """Only where both sides plainly are truth values: F may be female, and 1 beside 2 may be no."""
    meanings = [(TRUTH_WORDS.get(_caseless(level)), level) for level in levels]
    truths = [pair for pair in meanings if pair[0]]
    others = [value for value in unknown if _caseless(value) not in TRUTH_WORDS]
    if others or sorted(str(truth) for truth, _ in truths) != ["0", "1"]:
        return {}
    return {value: dict(truths)[TRUTH_WORDS[_caseless(value)]] for value in unknown}


def _respelt(values: Sequence[str], levels: Sequence[str]) -> dict[str, str]:
    """The one level that each value may be, where there is just one."""
    names: dict[str, str] = {}
    for key in (str, _plain, _caseless, _loose) if values else ():
        candidates: dict[str, list[str]] = {}
        for level in levels:
            candidates.setdefault(key(level), []).append(level)
        for value in values:
            if len(found := candidates.get(key(value), [])) == 1:
                names.setdefault(value, found[0])
    return names
