"""Fill a template. Whatever it is given is escaped."""

import base64
import re
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from samefold.naming import numbered
from samefold.report import charts


def render(template: str, **values: object) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    taken: set[str] = set()

    def new_id(*words: str) -> str:
        plain = "-".join(re.findall(r"[a-z0-9]+", " ".join(words).lower()))
        taken.add(name := next(name for name in numbered(plain, "-") if name not in taken))
        return name

    environment.globals |= {"new_id": new_id, "charts": charts}
    environment.filters |= {"data_uri": _data_uri, "prose": _prose, "inches": _inches}
    environment.filters["breakable"] = _breakable
    return environment.get_template(template).render(values)


def _data_uri(svg: str) -> str:
    """As an image, a figure can run no script and its ids cannot clash with another's."""
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def _inches(svg: str) -> tuple[float, float]:
    size = re.search(r'width="([\d.]+)pt" height="([\d.]+)pt"', svg)
    return (float(size[1]) / 72, float(size[2]) / 72) if size else (5, 4)


def _breakable(text: str) -> Markup:
    """A long name may wrap after its underscores."""
    return Markup(re.sub(r"\w{25,}", lambda name: name[0].replace("_", "_<wbr>"), escape(text)))


def _prose(text: str) -> Markup:
    """Show `settings` as code. A user's label stands in quotes, and keeps its backticks."""
    pattern = r"(?<!\w)&#39;.*?&#39;(?!\w)|`([^`]+)`"
    marked = re.sub(pattern, lambda at: f"<code>{at[1]}</code>" if at[1] else at[0], escape(text))
    return Markup(marked)
