"""Fill a template. Whatever it is given is escaped."""

import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from string import punctuation
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from samefold.naming import numbered
from samefold.report import charts
from samefold.report.glossary import Glossary

LABEL_OR_CODE = re.compile(r"((?<!\w)&#39;.*?&#39;(?!\w)|`[^`]+`)")
KEPT_IN_A_URI = " " + "".join(sign for sign in punctuation if sign not in '"<>&%#')


def render(template: str, own_names: Iterable[str] = (), **values: object) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # A filter that links terms must run in the page's order.
    )
    taken: set[str] = set()
    glossary = Glossary(str(escape(name)) for name in own_names)

    def new_id(*words: str) -> str:
        plain = "-".join(re.findall(r"[a-z0-9]+", " ".join(words).lower()))
        taken.add(name := next(name for name in numbered(plain, "-") if name not in taken))
        return name

    environment.globals |= {"new_id": new_id, "charts": charts, "glossary": glossary}
    environment.filters |= {"data_uri": _data_uri, "inches": _inches, "breakable": _breakable}
    environment.filters["prose"] = partial(_prose, glossary)
    environment.filters["terms"] = partial(_prose, glossary, has_code=False)
    return environment.get_template(template).render(values)


def _data_uri(svg: str) -> Markup:
    """As an image, a figure can run no script and its ids cannot clash with another's.

    Base64 would make the page a sixth larger.
    """
    lean = re.sub(r"\s*\n\s*", " ", svg[svg.index("<svg") :])
    return Markup(f"data:image/svg+xml,{quote(lean, KEPT_IN_A_URI)}")


def _inches(svg: str) -> tuple[float, float]:
    size = re.search(r'width="([\d.]+)pt" height="([\d.]+)pt"', svg)
    return (float(size[1]) / 72, float(size[2]) / 72) if size else (5, 4)


def _breakable(text: str) -> Markup:
    """A long name may wrap after its underscores."""
    return Markup(re.sub(r"\w{25,}", lambda name: name[0].replace("_", "_<wbr>"), escape(text)))


def _prose(glossary: Glossary, text: str, has_code: bool = True) -> Markup:
    """Link terms, and show `settings` as code. A user's label stands in quotes, and stays as is."""
    pieces = LABEL_OR_CODE.split(str(escape(text)))
    for place, piece in enumerate(pieces):
        if place % 2 == 0:
            pieces[place] = glossary.link(piece)
        elif has_code and piece.startswith("`"):
            pieces[place] = f"<code>{piece[1:-1]}</code>"
    return Markup("".join(pieces))
