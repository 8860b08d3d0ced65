"""The calculator as one HTML file that loads nothing."""

from dataclasses import asdict

import numpy as np
from markupsafe import Markup

from samefold import __version__
from samefold.export.equation.equation import Equation
from samefold.export.equation.formulas import Name, written
from samefold.export.reasons import NEGLIGIBLE
from samefold.report.calculator import wording
from samefold.report.calculator.wording import Wording
from samefold.report.html import render


def calculator_page(equation: Equation, words: Wording) -> bytes:
    def named(name: Name) -> str:
        return f"{name.kind}s[{name.place}]"

    steps = (f"steps.push({written(step.formula, 'script', named)});" for step in equation.steps)
    fields = [
        asdict(field)
        # JSON has no infinity.
        | {"gaps": np.nan_to_num(field.gaps).tolist(), "hasReason": field.has_reason}
        | {"hint": wording.hint(field), "invalid": wording.INVALID[field.kind]}
        for field in equation.fields
    ]
    data = {
        "fields": fields,
        "lists": [own.values for own in equation.lists],
        "results": [name.place for name in equation.results],
        "negligible": NEGLIGIBLE,
        "words": {"missing": wording.MISSING, "far": wording.FAR, "risk": words.risk},
    }
    data |= {key: getattr(equation, key) for key in ("classes", "positive", "divisors")}
    # The formulas hold numbers and places alone.
    given = {"formulas": Markup("\n".join(steps)), "no_result": wording.NO_RESULT}
    return render("calculator.html", data=data, words=words, version=__version__, **given).encode()
