"""An encoder for each role that a feature may have. A new one is a file here and a line below."""

from dataclasses import replace

from samefold.datasets.dataset import Dataset
from samefold.models.encoders import categorical, date, numeric, text
from samefold.models.training import Training

ENCODERS = {
    "numeric": numeric.ENCODER,
    "categorical": categorical.ENCODER,
    "date": date.ENCODER,
    "text": text.ENCODER,
}


def described(data: Dataset, is_time_ordered: bool) -> Dataset:
    """With each column's `made_of`, as in a fit on all rows."""
    times = data.blocks if is_time_ordered else None
    rows, said = Training(data.features, data.target, data.groups, times), dict[str, str]()
    features = [each for each in data.columns if each.name in data.features and not each.is_score]
    for role, encoder in ENCODERS.items():
        said |= encoder.made_of([each.name for each in features if each.role == role], rows)
    return replace(data, columns=tuple(replace(x, made_of=said.get(x.name)) for x in data.columns))
