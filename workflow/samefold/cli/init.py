"""`samefold init`: write a commented config."""

from argparse import Namespace
from pathlib import Path

import yaml

from samefold.cli.config_files import write_config
from samefold.cli.flags import NEEDS_A_TABLE, additions, dataset_entry, top_level_options
from samefold.cli.settings import last_settings
from samefold.cli.template import config_text
from samefold.engine.loading import load_config
from samefold.messages import UserError
from samefold.steps.paths import CONFIG


def main(options: Namespace) -> int:
    if Path(CONFIG).exists():
        raise UserError(f"{CONFIG} exists already. Edit it, or move it away first.")
    if options.table is None and additions(options, Path()):
        raise UserError(NEEDS_A_TABLE)
    text = config_text(dataset_entry(options.table, options, Path()), top_level_options(options))
    load_config(yaml.safe_load(text))
    # A bare `samefold run` would continue the last comparison.
    command = "samefold run" + (f" --configfile {CONFIG}" if last_settings(Path()) else "")
    write_config(Path(CONFIG), text, Path())
    print(f"Wrote {CONFIG}. Edit it, and then run `{command}`.")
    return 0
