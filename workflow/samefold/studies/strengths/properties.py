"""The columns of the table of strengths, each with the cut-offs that turn a value into a rating."""

from dataclasses import dataclass

# A size that grows by this factor with the rows is rated one step lower, however small it still is.
GROWS_WITH_ROWS = 2.3
GROWTH_MARGIN = 0.3
ONE_STEP_LOWER = {"+": "0", "0": "-", "-": "-"}


@dataclass(frozen=True)
class Property:
    unit: str
    good: float
    """A value at or beyond this is rated +."""
    bad: float
    """A value at or beyond this, on the other side, is rated -."""
    margin: float
    """A value this close to a cut-off is borderline, however well its repeats agree."""
    is_ratio: bool = False
    """Whether `margin` is a share of the value."""
    repeats: int = 2
    """The fewest tables that the experiment draws."""
    digits: str = ".1f"
    """As the report shows the value."""

    @property
    def higher_is_better(self) -> bool:
        return self.good > self.bad

    def rating(self, value: float) -> str:
        """Of the digits that are shown, so that a reader can check it against the cut-offs."""
        sign, value = 1 if self.higher_is_better else -1, float(format(value, self.digits))
        if sign * value >= sign * self.good:
            return "+"
        return "-" if sign * value <= sign * self.bad else "0"

    def is_borderline(self, value: float, uncertainty: float = 0, margins: float = 1) -> bool:
        reach = max(uncertainty, margins * self.margin * (value if self.is_ratio else 1))
        return self.rating(value - reach) != self.rating(value + reach)


# The cut-offs lie in gaps between the built-in models' values, so that few ratings are a toss-up.
PROPERTIES = {
    "explanatory_value": Property("%", 91, 80, 2),
    "concise_representation": Property("kB", 40, 400, 0.2, is_ratio=True, repeats=1, digits=".2g"),
    "scoring": Property("points", 5.5, 16, 0.75),
    "categorical_features": Property("points", 3, 7, 0.75),
    "missing_features": Property("points", 2.5, 7, 0.75),
    "correlated_features": Property("points", 3, 7, 0.75),
    "irrelevant_features": Property("points", 3, 7, 0.75),
    "unscaled_features": Property("points", 3, 7, 0.75),
    "label_noise": Property("points", 3.5, 7, 0.75),
    "fit_speed": Property("ms", 25, 75, 0.3, is_ratio=True, digits=".3g"),
    "predict_speed": Property("ms", 3, 8, 0.3, is_ratio=True, digits=".3g"),
}
