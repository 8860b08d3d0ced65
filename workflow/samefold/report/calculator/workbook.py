"""The calculator as a workbook of live formulas, without macros. No formula holds a user's text.

Each formula is stored with its value, as some programs show that until a cell changes.
"""

from io import BytesIO
from math import isfinite
from typing import Any

import xlsxwriter
from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell

from samefold.export.equation.equation import Equation, Field
from samefold.export.equation.formulas import Name, written
from samefold.export.reasons import NEGLIGIBLE
from samefold.report.calculator import wording
from samefold.report.calculator.wording import Wording
from samefold.report.sheets import write_text

# A sheet's number for 1 January 1970.
EPOCH = 25569
FORMATS = {
    **{"number": "General", "category": "@", "time": "hh:mm"},
    **{"date": "yyyy-mm-dd", "datetime": "yyyy-mm-dd hh:mm"},
}
LABEL, VALUE, HINT, REASON, REMARK = range(5)
HOW = "Type a case over the typical values in the yellow cells. An empty cell counts as missing."
CASE = 2
"""The column of the steps. Those after it repeat them, each with one field at its typical value."""


def calculator_workbook(equation: Equation, words: Wording) -> bytes:
    with xlsxwriter.Workbook(file := BytesIO(), {"in_memory": True}) as book:
        sheets = _Sheets(book, equation)
        sheets.write_lists()
        sheets.write_steps()
        sheets.write_entries(words)
        sheets.write_results(words)
        for sheet in book.worksheets():  # Without a password: it only guards against slips.
            sheet.protect(options={"format_columns": True, "format_rows": True})
    return file.getvalue()


class _Sheets:
    def __init__(self, book: Any, equation: Equation) -> None:
        self._book, self._equation = book, equation
        self._form, self._steps, self._lists = map(
            book.add_worksheet, ("Calculator", "Steps", "Lists")
        )
        self._typical = [field.typical for field in equation.fields]
        self._bold, self._note = (
            self._look(bold=True),
            self._look(font_color="#535E6E", text_wrap=True),
        )
        self._first_entry = len(equation.classes) + 7
        # Below the steps: the probabilities, the case's class, and the count of bad entries.
        self._first_result = 1 + len(equation.fields) + len(equation.steps)
        self._class_row = self._first_result + 2 * len(equation.classes)

    def write_lists(self) -> None:
        fields, lists = self._equation.fields, self._equation.lists
        for column, own in enumerate(lists):
            self._lists.write_string(0, column, own.symbol, self._bold)
            self._lists.write_column(1, column, own.values)
        for column, field in enumerate(fields, len(lists)):
            for row, text in enumerate([field.name, *field.choices] * bool(field.choices)):
                write_text(self._lists, row, column, text, *[self._bold] * (row == 0))

    def write_steps(self) -> None:
        equation, sheet = self._equation, self._steps
        values = equation.values(self._typical)
        sheet.set_column(1, 1, 50)
        sheet.write_row(0, 0, ["Symbol", "Meaning", "This case"], self._bold)
        for at, field in enumerate(equation.fields):
            write_text(sheet, 1 + at, 1, field.name)
            sheet.write_formula(1 + at, CASE, self._read(at, field), None, field.typical)
            if field.has_reason:
                write_text(sheet, 0, CASE + 1 + at, f"With a typical {field.name}", self._bold)
                sheet.write_number(1 + at, CASE + 1 + at, field.typical)
        for row, step in enumerate(equation.steps, 1 + len(equation.fields)):
            sheet.write_string(row, 0, step.symbol)
            write_text(sheet, row, 1, step.meaning)
        self._write_column(CASE, None, values)
        for at in (at for at, field in enumerate(equation.fields) if field.has_reason):
            self._write_column(CASE + 1 + at, equation.changed_by(at), values)
        self._write_class(values)

    def write_entries(self, words: Wording) -> None:
        sheet, first = self._form, self._first_entry
        for column, width in enumerate((34, 20, 26, 46, 44)):
            sheet.set_column(column, column, width)
        header = self._look(bold=True, bottom=1)
        sheet.write_row(first - 1, 0, ["Entry", "Value", "About", "Reason", "Remark"], header)
        for at, field in enumerate(self._equation.fields):
            row = first + at
            look = self._look(
                num_format=FORMATS[field.kind],
                locked=False,
                bg_color="#FFF9E0",
                border=1,
                align="right",
            )
            write_text(sheet, row, LABEL, field.name, self._look(text_wrap=True))
            if field.choices:
                write_text(sheet, row, VALUE, field.choices[int(field.typical)], look)
                sheet.data_validation(
                    row, VALUE, row, VALUE, {"validate": "list", "source": f"={self._choices(at)}"}
                )
            else:
                sheet.write_number(row, VALUE, field.typical + _offset(field), look)
            write_text(
                sheet,
                row,
                HINT,
                wording.hint(field),
                self._look(font_color="#535E6E", align="left", indent=1),
            )
            if field.has_reason:
                sheet.write_formula(row, REASON, self._reason(at, words.risk), None, "")
            sheet.write_formula(
                row, REMARK, self._remark(at, field), self._look(font_color="#9A3B00"), ""
            )
        for row, text in enumerate(
            (words.reasons, words.about), first + len(self._equation.fields) + 1
        ):
            self._write_note(row, text)

    def write_results(self, words: Wording) -> None:
        equation, sheet = self._equation, self._form
        write_text(sheet, 0, 0, words.title, self._look(bold=True, font_size=14))
        sheet.write_string(1, 0, HOW)
        shares, bad = equation.probabilities(self._typical), self._on_steps(self._class_row + 1)
        for code, label in enumerate(equation.classes):
            is_risk = code == equation.positive
            write_text(
                sheet, 3 + code, LABEL, f"Probability of '{label}'", self._look(bold=is_risk)
            )
            formula = f'=IF({bad},"",{self._on_steps(self._first_result + code)})'
            look = self._look(num_format="0.0%", bold=is_risk, font_color="#0B5CAD")
            sheet.write_formula(3 + code, VALUE, formula, look, shares[code])
        row = 3 + len(equation.classes)
        if equation.divisors:
            formula = f'=IF({bad},"",INDEX({self._results(1)},{self._on_steps(self._class_row)}))'
            sheet.write_string(row, LABEL, "Classified as")
            label = equation.classes[self._chosen(shares)]
            sheet.write_formula(row, VALUE, formula, self._look(align="right"), label)
            write_text(
                sheet,
                row,
                HINT,
                words.rule,
                self._look(font_color="#535E6E", align="left", indent=1),
            )
        warning = self._look(bold=True, font_color="#9A3B00")
        sheet.write_formula(row + 1, LABEL, f'=IF({bad},"{wording.NO_RESULT}","")', warning, "")
        sheet.hide_gridlines(2)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        sheet.set_selection(self._first_entry, VALUE, self._first_entry, VALUE)
        if equation.positive is not None:
            sheet.freeze_panes(self._first_entry, 0)

    def _write_column(self, column: int, changed: set[Name] | None, values: list[float]) -> None:
        """What has not `changed` is taken from the case's own column."""
        equation = self._equation

        def named(name: Name) -> str:
            if name.kind == "list":
                return _on_lists(name.place, len(equation.lists[name.place].values))
            row = 1 + name.place + len(equation.fields) * (name.kind == "step")
            return str(
                xl_rowcol_to_cell(row, column if changed is None or name in changed else CASE)
            )

        for at, step in enumerate(equation.steps):
            if changed is None or Name("step", at) in changed:
                formula = written(step.formula, "sheet", named)
                self._steps.write_formula(
                    1 + len(equation.fields) + at, column, f"={formula}", None, values[at]
                )
        for row, name in enumerate(equation.results, self._first_result):
            self._steps.write_formula(row, column, f"={named(name)}", None, values[name.place])

    def _write_class(self, values: list[float]) -> None:
        equation, sheet, first = self._equation, self._steps, self._first_result
        shares, count = [values[name.place] for name in equation.results], len(equation.classes)
        for code, divisor in enumerate(equation.divisors or [1.0] * count):
            sheet.write_string(first + code, 0, "Result")
            write_text(sheet, first + code, 1, equation.classes[code])
            write_text(
                sheet,
                first + count + code,
                1,
                f"the claim of '{equation.classes[code]}' to the case",
            )
            formula = f"={xl_rowcol_to_cell(first + code, CASE)}/{divisor!r}"
            sheet.write_formula(first + count + code, CASE, formula, None, shares[code] / divisor)
        claims = xl_range_abs(first + count, CASE, first + 2 * count - 1, CASE)
        sheet.write_column(
            self._class_row, 1, ["the number of the case's class", "entries that cannot be read"]
        )
        sheet.write_formula(
            self._class_row,
            CASE,
            f"=MATCH(MAX({claims}),{claims},0)",
            None,
            self._chosen(shares) + 1,
        )
        bad = "+".join(self._is_invalid(at, field) for at, field in enumerate(equation.fields))
        sheet.write_formula(self._class_row + 1, CASE, f"=0+{bad}", None, 0)

    def _write_note(self, row: int, text: str) -> None:
        self._form.merge_range(row, LABEL, row, REASON, "", self._note)
        write_text(self._form, row, LABEL, text, self._note)
        self._form.set_row(row, 15 * (1 + len(text) // 120))

    def _read(self, at: int, field: Field) -> str:
        """As a number, or an empty text if it is missing. An unlisted category is -1."""
        entry = self._entry(at)
        if field.choices:
            choices = self._choices(at)
            place = f"SUMPRODUCT(EXACT({choices},{entry})*(ROW({choices})-1))-1"
            return f'=IF({entry}="",{len(field.choices) - 2},{place})'
        in_days = f"ROUND(({entry}-{_offset(field)})*86400,0)/86400"
        value = entry if field.kind == "number" else in_days
        for low, high in field.gaps:
            ends = (
                f"{entry}{sign}{end!r}"
                for sign, end in ((">=", low), ("<=", high))
                if isfinite(end)
            )
            value = f'IF(AND({",".join(ends)}),"",{value})'
        return f'=IF(ISNUMBER({entry}),{value},"")'

    def _is_invalid(self, at: int, field: Field) -> str:
        if field.choices:
            return f"({self._on_steps(1 + at)}<0)"
        return f'({self._entry(at)}<>"")*ISTEXT({self._entry(at)})'

    def _remark(self, at: int, field: Field) -> str:
        value, remark = self._on_steps(1 + at), '""'
        if field.limits:
            low, high = field.limits
            remark = f'IF(OR({value}<{low!r},{value}>{high!r}),"{wording.FAR}","")'
        is_missing = f"{value}={len(field.choices) - 2}" if field.choices else f'{value}=""'
        remark = f'IF({is_missing},"{wording.MISSING}",{remark})'
        return f'=IF({self._is_invalid(at, field)},"{wording.INVALID[field.kind]}",{remark})'

    def _reason(self, at: int, risk: str) -> str:
        positive, bad = self._equation.positive, self._on_steps(self._class_row + 1)
        code = self._on_steps(self._class_row) if positive is None else positive + 1
        own, typical = (f"INDEX({self._results(each)},{code})" for each in (CASE, CASE + 1 + at))
        change = f"({own}-{typical})"
        points = f"ROUND(100*ABS({change}),IF(ABS({change})<0.0095,1,0))"
        verb, noun = f'IF({change}>0,"raises","lowers")', f'IF({points}=1," point"," points")'
        words = f'{verb}&" {risk} by "&{points}&{noun}'
        return f'=IF({bad},"",IF(ABS({change})<{NEGLIGIBLE},"",{words}))'

    def _results(self, column: int) -> str:
        last = self._first_result + len(self._equation.classes) - 1
        return f"Steps!{xl_range_abs(self._first_result, column, last, column)}"

    def _chosen(self, shares: list[float]) -> int:
        divisors = self._equation.divisors or [1.0] * len(shares)
        return max(range(len(shares)), key=lambda code: shares[code] / divisors[code])

    def _choices(self, at: int) -> str:
        return _on_lists(len(self._equation.lists) + at, len(self._equation.fields[at].choices))

    def _entry(self, at: int) -> str:
        return f"Calculator!{xl_rowcol_to_cell(self._first_entry + at, VALUE)}"

    def _on_steps(self, row: int) -> str:
        return f"Steps!{xl_rowcol_to_cell(row, CASE)}"

    def _look(self, **style: Any) -> Any:
        return self._book.add_format({"valign": "top", **style})


def _on_lists(column: int, count: int) -> str:
    return f"Lists!{xl_range_abs(1, column, count, column)}"


def _offset(field: Field) -> int:
    return EPOCH if field.kind in ("date", "datetime") else 0
