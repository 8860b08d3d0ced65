"""What the commands that use a saved model share: finding it, and reading a table for it."""

import shlex
import sys
from argparse import Namespace
from pathlib import Path

from pydantic import ValidationError

from samefold.cli.flags import layout_options
from samefold.config import FileLayout
from samefold.export.model_file import UntrustedTypes
from samefold.export.predictor import Predictor
from samefold.export.saved_model import load_predictor
from samefold.messages import UserError, counted, listing
from samefold.naming import file_stem
from samefold.steps import paths

MODELS = Path(paths.REPORTS, paths.MODELS)


def load(options: Namespace) -> Predictor:
    sys.path.append(str(Path.cwd()))  # For users' own estimators.
    try:
        return load_predictor(model_file(options.model), options.trust)
    except UntrustedTypes as error:
        name, *given = options.argv
        flags = [word for trusted in error.types for word in ("--trust", trusted)]
        command = shlex.join(["samefold", name, *flags, *given])
        raise UserError(f"{error.reason} If you trust the file, run `{command}`.") from None


def model_file(wanted: str | None) -> Path:
    saved = sorted(MODELS.glob("*.skops"))
    if wanted is None and len(saved) == 1:
        return saved[0]
    named = [] if wanted is None else [Path(wanted), Path(MODELS, f"{file_stem(wanted)}.skops")]
    if found := [path for path in named if path.is_file()]:
        return found[0]
    choices = (
        f"Choose one with --model: {listing(saved)}." if saved else "`samefold run` saves one."
    )
    if wanted is not None:
        raise UserError(f"There is no model '{wanted}'. {choices}")
    raise UserError(f"{MODELS}/ holds {counted(len(saved), 'model')}. {choices}")


def layout_of(options: Namespace) -> FileLayout:
    try:
        return FileLayout.model_validate(layout_options(options))
    except ValidationError as error:
        first = error.errors()[0]
        raise UserError(f"--{first['loc'][0]}: {first['msg']}") from None
