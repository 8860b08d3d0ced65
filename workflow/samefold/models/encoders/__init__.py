"""An encoder for each role that a feature may have. A new one is a file here and a line below."""

from samefold.models.encoders import categorical, numeric

ENCODERS = {
    "numeric": numeric.ENCODER,
    "categorical": categorical.ENCODER,
}
