"""Write the setting that a message recommends, so that it can be pasted into the config."""

import sys
from collections.abc import Iterable

import yaml

from samefold.config.datasets import FileLayout

MOST_ROWS_NAMED = 20


class _Dumper(yaml.SafeDumper):
    """Quotes all but simple words, as a reader would to be safe."""

    def represent_text(self, text: str) -> yaml.ScalarNode:
        style = None if text.isidentifier() else "'" if text.isprintable() else '"'
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def setting(key: str, value: object) -> str:
    text = yaml.dump(
        {key: value}, Dumper=_Dumper, default_flow_style=True, allow_unicode=True, width=sys.maxsize
    )
    return f"`{text.strip()[1:-1]}`"


def skip_rows(layout: FileLayout, lines: Iterable[int]) -> str:
    new = [int(line) for line in lines]
    text = setting("skip_rows", sorted([*layout.skip_rows, *new[:MOST_ROWS_NAMED]]))
    return text if len(new) <= MOST_ROWS_NAMED else f"{text} (the first of {len(new):,})"
