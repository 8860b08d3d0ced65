"""Whatever is done to a file, reading it ends in a table or in a message."""

import random
import re
from contextlib import suppress

import numpy as np
import pytest
from saved_tables import read_new_rows, save

from samefold.config import DatasetSpec, FileLayout, Resampling
from samefold.datasets.reading import read_dataset
from samefold.messages import UserError

ROWS = [
    "1.5,2024-01-03,red,a",
    "<0.5,2024-01-04,blue,b",
    "12,2024-02-01,red,b",
    "3e2,2024-02-02,blue,a",
    "-4,2024-03-01,red,a",
    "0.25,2024-03-19,blue,b",
]
CSV = "\n".join(["x,seen,colour,outcome", *ROWS, ""])
SEEDS = {
    "csv": CSV,
    "titled": "A study\n\n" + re.sub(r"2024-(..)-(..)", r"\2/\1/24", CSV).replace(",", ";"),
    "arff": "@relation r\n@attribute x real\n@attribute seen date 'yyyy-MM-dd'\n"
    "@attribute colour {red,blue}\n@attribute outcome {a,b}\n@data\n{0 7,1 2024-01-01,3 b}\n"
    + "\n".join(ROWS).replace("<", ""),
}
MARKS = [*",;\t |\n\r\"'{}%\\?.-+<>≤$€()#:/e0\0\ufeff\u00a0\uff17²٣", "\r\n", '""', ",,,", "\n\n"]
CELLS = [
    *("", "NA", "inf", "nan", "1e40", "1e999", "9" * 400, "1,234", "1.234,5", "(5%)", "$-1", "5-"),
    *("<", ">1,000", "< -5%", "TRUE", "Total", "x", "outcome", "column_1", "x (1)", "@data"),
    *("0001-01-01", "9999-12-31 23:59", "31/02/24", "1 Mai 2024", "25:61", "30:00:00", "45000"),
    *("99999 days 999999:00:00", "2024-01-01T10:00+99", "'\\ud800'", "'\\777'", "{1}", "sep=,"),
]
ROLES = {"x": "numeric", "seen": "date", "colour": "categorical"}


def mutated(text, chance):
    for _ in range(chance.choice([1, 1, 2, 5])):
        parts = re.split(chance.choice(["([,;\n])", "([,;\n])", "(\n)"]), text)
        at, place = chance.randrange(0, len(parts), 2), chance.randrange(len(text) + 1)
        swapped = "".join(
            [*parts[:at], chance.choice(chance.choice([CELLS, parts])), *parts[at + 1 :]]
        )
        inserted = text[:place] + chance.choice(MARKS) + text[place:]
        cut = text[:place] + text[place + chance.choice([1, 1, 5, 500]) :]
        everywhere = re.sub(
            chance.choice([r"(?m)^[^,;@x\n]+", "2024-..-..|../../24"]),
            lambda _: chance.choice(CELLS),
            text,
        )
        text = chance.choice([swapped, swapped, inserted, inserted, cut, everywhere])
    return text


def is_read(path, chance):
    with suppress(UserError):
        new = read_new_rows(path, FileLayout(), ROLES, {"colour": ["red", "blue"]})
        assert len(new.features) == len(new.rows) == len(new.table)
    timed = chance.choice([{}, {"method": "time", "column": "seen"}])
    own = chance.choice(
        [{}, {}, {"decimal": ","}, {"numeric": "x"}, {"dates": "x"}, {"missing": [12, "red"]}]
    )
    with suppress(UserError):
        spec = DatasetSpec(path=str(path), target="outcome", **own)
        dataset = read_dataset(spec, Resampling(**timed))
        numbers = dataset.features.select_dtypes(float).to_numpy()
        assert len(numbers) == len(dataset.target) and not (np.abs(numbers) > 3.5e38).any()
        return True
    return False


@pytest.mark.parametrize("seed", SEEDS)
def test_any_file_ends_in_a_table_or_a_message(tmp_path, seed):
    chance = random.Random(seed)
    outcomes = {is_read(save(tmp_path, mutated(SEEDS[seed], chance)), chance) for _ in range(60)}
    assert outcomes == {True, False}
