"""Where a column could be read another way, its note says so and names the setting."""

import pytest
from saved_tables import advice, column_named, read, with_column


@pytest.mark.parametrize(
    ("values", "role", "phrase"),
    [
        ([*range(100, 130), *"abcdefg" * 2], "categorical", "as in row 32"),
        (["b", "c", "b", "B"], "categorical", "'b' and 'B' (row 5) are kept apart"),
        ([f"2024-01-{day}" for day in range(10, 24)] + ["unknown"] * 14, "date", "14 cells"),
        ([10**17 + row % 3 for row in range(12)], "categorical", "16 digits or more"),
    ],
)
def test_the_note_says_how_the_column_was_read(tmp_path, values, role, phrase):
    column = column_named(read(tmp_path, with_column(values)), "x")
    assert column.role == role and phrase in column.note


def test_a_code_for_gaps_is_pointed_out_only_where_it_stands_apart(tmp_path):
    content = with_column([1.5, 2.5, -999, 3.5])
    fix = advice(column_named(read(tmp_path, content), "x").note, "missing")
    assert column_named(read(tmp_path, content, **fix), "x").missing == 1
    assert column_named(read(tmp_path, with_column([450, 999, 1200])), "x").note is None
