"""The settings of a data set: its source, its columns and its folds."""

import codecs
import os
import re
from collections.abc import Iterable
from pathlib import PurePath
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    ValidationInfo,
    field_validator,
    model_validator,
)

from samefold.config.fields import Name, Params, Section, Share, Text, Texts, as_list
from samefold.config.markers import Markers
from samefold.messages import listing, quoted


class Resampling(Section):
    """How the rows are split into training and test parts."""

    method: Literal["kfold", "holdout", "leave_one_out", "time", "predefined"] = "kfold"
    folds: int = Field(default=5, ge=2, le=1000)
    """The number of test folds, for kfold and time."""
    repeats: int = Field(default=1, ge=1, le=1000)
    """How often kfold or holdout is repeated with another shuffle."""
    test_size: float = Field(default=0.5, gt=0, lt=1)
    """The share of rows that holdout tests on."""
    column: Text | None = None
    """For time, the dates or numbers that order the rows. For predefined, the folds' names."""
    date_format: str | None = None
    """How the time column writes dates, such as %d/%m/%Y."""

    @model_validator(mode="after")
    def _keys_fit_the_method(self) -> Self:
        needs = {
            "repeats": (self.repeats > 1, ("kfold", "holdout")),
            "test_size": (self.test_size != 0.5, ("holdout",)),
            "column": (self.column is not None, ("time", "predefined")),
            "date_format": (self.date_format is not None, ("time",)),
        }
        for key, (is_set, methods) in needs.items():
            if is_set and self.method not in methods:
                raise ValueError(
                    f"`{key}` has no effect with method {self.method}. "
                    f"Remove it, or set `method: {methods[0]}`."
                )
        if self.method == "predefined" and self.column is None:
            raise ValueError("method predefined needs `column`, the column that names the folds.")
        return self


class Group(Section):
    """Rows that belong together, such as one patient's visits, and are never split."""

    column: Text
    pattern: str | None = None
    """A regular expression. Its first bracket, or else its whole match, names the group."""

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str | None) -> str | None:
        try:
            re.compile(pattern or "")
        except re.error as error:
            raise ValueError(f"this is not a regular expression: {error}.") from None
        return pattern


def _from_name(value: object) -> object:
    return {"column": value} if isinstance(value, str | int) and value is not False else value


GroupSetting = Annotated[
    Group | Literal[False] | None,
    BeforeValidator(_from_name, json_schema_input_type=Group | str | Literal[False] | None),
]


class CohortFollowUp(Section):
    """Where a cohort's follow-up is not written as the development table's is."""

    column: Text | None = None
    horizon: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    """The same length of time, in the unit of the cohort's column."""
    competing: Texts = ()
    """Further values of the target that rule the event out."""


class FollowUp(Section):
    """The question is then whether the event happens by the horizon."""

    column: Text
    """The time from each row's start to its event, or else to its last contact."""
    horizon: float = Field(gt=0, allow_inf_nan=False)
    """In the unit of that column."""
    event: Text | None = None
    """The target's value for the event. By default the data set's `positive`."""
    competing: Texts | None = None
    """The target's values that rule the event out, such as a death from another cause."""


class OperatingPoint(Section):
    """With two classes, the least that one rate must reach, or else the threshold itself."""

    sensitivity: Share | None = None
    specificity: Share | None = None
    ppv: Share | None = None
    npv: Share | None = None
    threshold: float | None = Field(default=None, gt=0, lt=1)
    """The probability from which a row is called positive."""

    @model_validator(mode="after")
    def _one_demand(self) -> Self:
        if len(self.model_dump(exclude_none=True)) != 1:
            raise ValueError(
                "name exactly one rate, as in `{sensitivity: 0.9}`, or else a `threshold`."
            )
        return self

    @property
    def demand(self) -> tuple[str, float]:
        return next(iter(self.model_dump(exclude_none=True).items()))


class Costs(Section):
    """With two classes, what each kind of mistake costs. Only the ratio of the two matters."""

    false_negative: float = Field(default=1, ge=1e-6, le=1e9)
    false_positive: float = Field(default=1, ge=1e-6, le=1e9)

    @property
    def threshold(self) -> float:
        """From this probability on, calling a row positive is expected to cost less."""
        return self.false_positive / (self.false_positive + self.false_negative)


def require_one_threshold(point: OperatingPoint | None, costs: Costs | None) -> None:
    if point and costs:
        raise ValueError("`costs` and `operating_point` both set the threshold. Remove one.")


class FileLayout(Section):
    """How a file is written. Whatever is unset is taken from the file itself."""

    header: bool = True
    """Whether a row names the columns. Without one they are column_1, column_2, ..."""
    columns: Texts = ()
    """Names for all columns, in the file's order. They replace the header's."""
    separator: str | None = None
    """One character, or `tab`, or `whitespace` for runs of spaces."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark. The other one is then read as a thousands separator."""
    date_format: str | None = None
    """How dates are written where their cells do not show it, such as %d/%m/%Y."""
    encoding: str | None = None
    """Needed only for encodings other than UTF-8, UTF-16 and Windows-1252."""
    sheet: Text | None = None
    """The workbook's sheet, by name or by number from 1."""
    skip_rows: Annotated[
        tuple[int, ...], BeforeValidator(as_list, json_schema_input_type=list[int] | int)
    ] = ()
    """Rows to leave out, such as units or totals, numbered as an editor or spreadsheet does."""
    missing: Markers = ()
    """More cell values that mean 'missing': [-999] in every column, or {age: [999]} in one."""
    not_missing: Markers = ()
    """Usual missing markers that are real values, such as {region: [NA]} for North America."""

    @field_validator("separator")
    @classmethod
    def _one_character(cls, separator: str | None) -> str | None:
        spelled = {"tab": "\t", "\\t": "\t", "whitespace": " ", "\\s+": " "}
        separator = separator and spelled.get(separator, separator)
        if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
            raise ValueError("use one character, or `tab`, or `whitespace`.")
        return separator

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, encoding: str | None) -> str | None:
        try:
            return encoding and codecs.lookup(encoding).name
        except LookupError:
            raise ValueError(f"unknown encoding {quoted(encoding)}; try utf-8 or cp1250.") from None


# What of a layout concerns the cells, and so a data frame's text too.
FRAME_LAYOUT = {"decimal", "date_format", "missing", "not_missing"}


class WithPath(FileLayout):
    """A layout beside the `path` of its file."""

    @field_validator("path", check_fields=False)
    @classmethod
    def _with_home(cls, path: str | None) -> str | None:
        return path and os.path.expanduser(path)  # noqa: PTH111  Path's raises on `~$book.xlsx`.


class Cohort(WithPath):
    """A second table with the same columns, on which the models are tested and never trained."""

    name: Name
    """Shown in the report. By default the file's name."""
    path: str
    """The table, relative to the working directory."""
    target: Text | None = None
    """The column that holds the classes, if its name is not the data set's."""
    group: GroupSetting = None
    """Replaces the data set's."""
    id: Text | None = None
    """Replaces the data set's."""
    sample_weight: Literal[False] | Text | None = None
    """Replaces the data set's. With false, the cohort's rows weigh the same."""
    follow_up: Annotated[
        CohortFollowUp | Literal[False] | None,
        BeforeValidator(
            _from_name, json_schema_input_type=CohortFollowUp | str | Literal[False] | None
        ),
    ] = None
    """Replaces parts of the data set's. With false, the target is the class at the horizon."""

    @model_validator(mode="before")
    @classmethod
    def _named(cls, value: Any) -> Any:
        if isinstance(value, str | PurePath):
            value = {"path": value}
        if isinstance(value, dict) and isinstance(path := value.get("path"), str | PurePath):
            return {"name": PurePath(path).stem, **value, "path": str(path)}
        return value


class FrameCohort(Cohort):
    """The settings of a data frame, which is handed over beside them."""

    path: str = ""


def _as_cohorts(value: object) -> object:
    return [value] if isinstance(value, dict | PurePath) else as_list(value)


class Reading(WithPath):
    """The keys of a data set that decide its rows and columns."""

    generator: str | None = None
    params: Params = Field(default_factory=dict)
    """Arguments of the generator."""
    target: Text | None = None
    """The column that holds the classes."""
    group: GroupSetting = None
    """Rows that are never split. Unset, they are those that samefold finds; with false, none."""
    id: Text | None = None
    """The column that identifies a row. It is copied to `predictions`, and is never a feature."""
    sample_weight: Text | None = None
    """The column of sampling weights: for how many of the population each row stands."""
    follow_up: Annotated[FollowUp | None, BeforeValidator(_from_name)] = None
    """For an outcome that takes time. The target then says whether the event was seen."""
    centre: Text | None = None
    """The column of hospitals or other sites. Each is left out in turn, in place of the folds."""
    scores: Texts = ()
    """Columns of existing predictions, read as numbers. A model's `score` adds its own."""
    features: Texts = ()
    """Use only these columns."""
    drop: Texts = ()
    """Leave these columns out."""
    categorical: Texts = ()
    """Columns whose values are categories, even where they look like numbers or identifiers."""
    numeric: Texts = ()
    """Columns whose values are numbers, even where they look like codes or identifiers."""
    dates: Texts = ()
    """Columns of dates or times, even where they look like numbers, as serial dates do."""
    text: Texts = ()
    """Columns of free text, even where they look like categories or identifiers."""
    letter_case: Literal["merge", "keep"] | None = None
    """Whether values that differ only in letter case are one value. Unset, words are."""


class DatasetSpec(Reading):
    """A generated data set or a user's table."""

    name: Name = ""
    """Shown in the report. By default the generator's or the file's name."""
    path: str | None = None
    """The table, relative to the working directory."""
    positive: Text | None = None
    """With two classes, the one that sensitivity, PPV and F1 describe."""
    subgroups: Texts = ()
    """Columns in whose subgroups the scores are also given. They need not be features."""
    external: Annotated[
        tuple[Cohort, ...],
        BeforeValidator(_as_cohorts, json_schema_input_type=list[Cohort | str] | Cohort | str),
    ] = ()
    """Tables from elsewhere, on which the models fitted to this one are tested."""
    resampling: Resampling | None = None
    """Replaces the top-level resampling for this data set."""
    operating_point: OperatingPoint | None = None
    """Replaces the top-level operating point or costs for this data set."""
    costs: Costs | None = None
    """Replaces the top-level costs or operating point for this data set."""
    final_model: Text | None = None
    """Replaces the top-level final model for this data set."""
    surface_features: Texts = ()
    """The two numeric columns that decision surfaces are drawn over."""

    @field_validator("external")
    @classmethod
    def _distinct_names(cls, cohorts: tuple[Cohort, ...]) -> tuple[Cohort, ...]:
        names = [cohort.name for cohort in cohorts]
        if repeated := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"duplicate name {quoted(repeated[0])}. Give each its own `name`.")
        return cohorts

    @model_validator(mode="before")
    @classmethod
    def _named(cls, value: Any) -> Any:
        if isinstance(value, str):
            value = {"generator": value}
        if isinstance(value, dict) and "name" not in value:
            source = value.get("generator") or PurePath(str(value.get("path"))).stem
            return {"name": source, **value}
        return value

    @model_validator(mode="after")
    def _keys_fit_the_source(self) -> Self:
        self._check_source()
        require_one_threshold(self.operating_point, self.costs)
        if self.generator is None and self.target is None:
            raise ValueError("a table needs `target`, the column that holds the classes.")
        if self.generator is None and self.params:
            raise ValueError("`params` are a generator's arguments. Remove them for a table.")
        table_only = {*FileLayout.model_fields, "target", "group", "id"}
        table_only |= {"categorical", "numeric", "dates", "text"}
        table_only |= {"sample_weight", "follow_up", "centre"}
        misplaced = sorted(table_only & self.model_dump(exclude_defaults=True).keys())
        if self.generator and misplaced:
            raise ValueError(f"remove {listing(misplaced)}: only a table with a `path` has them.")
        if self.centre and self.resampling:
            raise ValueError("`centre` and `resampling` both set the folds. Remove one.")
        if len(set(self.surface_features)) not in (0, 2):
            raise ValueError("`surface_features` takes two different columns.")
        return self

    @property
    def reading(self) -> Reading:
        own = {key: getattr(self, key) for key in Reading.model_fields}
        if self.follow_up and self.follow_up.event is None:
            own["follow_up"] = self.follow_up.model_copy(update={"event": self.positive})
        return Reading.model_construct(**own)

    def _check_source(self) -> None:
        if (self.generator is None) == (self.path is None):
            raise ValueError("give either `generator` or `path`.")


class FrameSpec(DatasetSpec):
    """The settings of a data frame, which is handed over beside them. No config file has one."""

    @model_validator(mode="before")
    @classmethod
    def _named(cls, value: Any) -> Any:
        return {"name": "data", **value} if isinstance(value, dict) else value

    @field_validator("target", "positive", "group", "id", "sample_weight", "centre", mode="before")
    @classmethod
    def _as_name(cls, value: object, info: ValidationInfo) -> object:
        """In a frame, any value can name a column or a class."""
        is_ungrouped = value is False and info.field_name == "group"
        return value if is_ungrouped or isinstance(value, dict | Group | None) else str(value)

    @field_validator(
        *("features", "drop", "categorical", "numeric", "subgroups", "scores"),
        *("dates", "text", "surface_features"),
        mode="before",
    )
    @classmethod
    def _as_names(cls, values: object) -> object:
        if isinstance(values, str) or not isinstance(values, Iterable):
            values = [] if values is None else [values]
        return [str(value) for value in values]

    def _check_source(self) -> None:
        foreign = {"path", "generator", *FileLayout.model_fields} - FRAME_LAYOUT
        if misplaced := sorted(foreign & self.model_dump(exclude_defaults=True).keys()):
            raise ValueError(f"remove {listing(misplaced)}, which a data frame has no use for.")
