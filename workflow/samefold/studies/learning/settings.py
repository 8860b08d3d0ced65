"""The config's `learning`."""

from pydantic import Field

from samefold.config.fields import FoldCount, Rows, Section, Texts


class Learning(Section):
    """The study of the score against the number of training rows."""

    models: Texts = ()
    """Names from `models`. By default all, but on generated data slow kinds only if they lead."""
    sizes: int = Field(default=4, ge=2, le=20)
    """How many points a curve has: all training rows, half of them, a quarter, and so on."""
    rows: Rows = 3000
    """A larger data set is sampled down to about this many rows."""
    folds: FoldCount = 5
    """The most folds that are fitted for each size."""


SETTINGS = Learning, Learning()
