"""`samefold calculator`: write an additive model as a page or a workbook."""

from argparse import Namespace
from pathlib import Path

from samefold.cli import saved, written
from samefold.cli.additive import best_additive
from samefold.export.equation.building import NoEquation, NotAdditive, equation_of
from samefold.messages import UserError, quoted
from samefold.naming import printable
from samefold.report.calculator.page import calculator_page
from samefold.report.calculator.wording import wording_of
from samefold.report.calculator.workbook import calculator_workbook
from samefold.steps.files import replacing

WRITERS = {".html": calculator_page, ".xlsx": calculator_workbook}


def main(options: Namespace) -> int:
    output: Path = options.output
    if output.suffix.lower() not in WRITERS:
        raise UserError(f"--output must end in .html or .xlsx, and it is '{output}'.")
    if output.exists() and not written.is_unchanged(output):
        raise UserError(
            f"'{output}' exists, and is not as samefold wrote it. Name another --output."
        )
    model = saved.load(options)
    try:
        equation = equation_of(model)
    except NoEquation as error:
        name, advice = quoted(model.contents["name"]), ""
        if isinstance(error, NotAdditive):
            advice = f" {best_additive(saved.model_file(options.model), model.contents)}"
        raise UserError(
            printable(f"There is no calculator for {name}, which {error}.{advice}")
        ) from None
    content = WRITERS[output.suffix.lower()](equation, wording_of(equation, model))
    with replacing(output) as temporary:
        temporary.write_bytes(content)
    written.remember(output)
    print(f"Calculator: {output.absolute()}")
    return 0
