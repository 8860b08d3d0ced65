"""An encoder for each role that a feature may have. A new one is a file here and a line below."""

from samefold.datasets.dataset import Dataset
from samefold.models.encoders import categorical, date, numeric, text
from samefold.models.training import Training

ENCODERS = {
    "numeric": numeric.ENCODER,
    "categorical": categorical.ENCODER,
    "date": date.ENCODER,
    "text": text.ENCODER,
}


def made_of(data: Dataset, is_time_ordered: bool = False) -> dict[str, str]:
    """What a fit on all rows makes of each column, where its role does not say it all."""
    rows = Training(
        data.features, data.target, data.groups, data.blocks if is_time_ordered else None
    )
    features = [each for each in data.columns if each.name in data.features and not each.is_score]
    return {
        name: words
        for role, encoder in ENCODERS.items()
        for name, words in encoder.made_of(
            [x.name for x in features if x.role == role], rows
        ).items()
    }
