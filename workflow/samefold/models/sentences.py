"""A text's score from a pretrained sentence encoder. It is saved, and copied into MLflow models.

A file names the encoder that it downloads and runs, so a stranger's is loaded only on trust.
"""

import os
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from samefold.arrays import Floats, Ints
from samefold.messages import UserError, quoted
from samefold.models.reuse import by_text
from samefold.models.words import TextScore

FILES = ("tokenizer.json", "onnx/model.onnx")
MOST_TOKENS = 128


class SentenceScore(TextScore):
    """The regression is on the mean of the encoder's vectors for a text's first tokens."""

    def __init__(self, encoder: str) -> None:
        self.encoder = encoder

    def _learn_columns(self, texts: "pd.Series[Any]", groups: Ints | None) -> Any:
        return self._columns(texts)

    def _columns(self, texts: "pd.Series[Any]") -> Any:
        return by_text(self.encoder, partial(_vectors, self.encoder), texts)

    def _weights(self, matrix: Any, y: Ints) -> None:
        return None


def _vectors(encoder: str, texts: Sequence[str]) -> Floats:
    """One text at a time, as the padding of a batch would change the last digits."""
    (tokenizer, session), means = _loaded(encoder), []
    for text in texts:
        ids = np.array([tokenizer.encode(text).ids], dtype=np.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        [vectors, *_] = session.run(None, {x.name: given[x.name] for x in session.get_inputs()})
        means.append(vectors[0].mean(axis=0))
    return np.asarray(means / np.linalg.norm(means, axis=1, keepdims=True))


@cache
def _loaded(encoder: str) -> tuple[Any, Any]:
    for name in ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"):
        os.environ.setdefault(name, "1")
    try:
        import onnxruntime
        from huggingface_hub import hf_hub_download
        from tokenizers import Tokenizer, Truncation
    except ImportError:
        command = "pip install onnxruntime 'tokenizers>=1' huggingface_hub"
        raise UserError(f"A sentence encoder needs three more libraries: {command}") from None
    onnxruntime.disable_telemetry_events()  # In case the program had imported it before.
    folder = Path(encoder).expanduser()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    try:
        words, network = (
            str(folder / name) if folder.is_dir() else hf_hub_download(encoder, name)
            for name in FILES
        )
        tokenizer = Tokenizer.from_file(words)
        tokenizer.truncation, tokenizer.padding = Truncation(max_length=MOST_TOKENS), None
        return tokenizer.compile(), onnxruntime.InferenceSession(network, options)
    except Exception as error:  # Each of the three libraries has errors of its own.
        raise UserError(
            f"The sentence encoder {quoted(encoder)} could not be loaded. It must be a model on "
            f"huggingface.co, or a folder, with {' and '.join(FILES)}. "
            f"{str(error).strip().splitlines()[0]}"
        ) from None
