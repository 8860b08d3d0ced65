"""The console command's arguments. Each command imports what it needs, so --help is instant."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name

from samefold import __version__
from samefold.messages import ERROR_PREFIX, UserError

INTERRUPTED = 130


def main(argv: Sequence[str] | None = None) -> int:
    parser = _parser()
    options, rest = parser.parse_known_args(argv)
    if rest and options.command != "run":
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    options.rest, options.argv = rest, sys.argv[1:] if argv is None else argv
    try:
        return int(resolve_name(f"samefold.cli.{options.command}:main")(options))
    except (UserError, OSError) as error:
        print(f"{ERROR_PREFIX}{error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return INTERRUPTED


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="samefold",
        description="Which classifier should I use on this table, and how sure can I be?",
        epilog="Example: samefold run patients.xlsx --target outcome --group patient",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"samefold {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, usage: str | None = None) -> argparse.ArgumentParser:
        return commands.add_parser(
            name, help=summary, description=summary, usage=usage, allow_abbrev=False
        )

    run = command(
        "run",
        "Compare classifiers, and write reports/index.html.",
        "samefold run [TABLE --target COLUMN] [options] [Snakemake's flags and targets]",
    )
    run.epilog = (
        "Without a TABLE it continues this folder's last comparison. In a new folder it runs "
        "config/config.yaml, or else a demonstration."
    )
    _add_table_options(run)
    run.add_argument("--configfile", type=Path, metavar="FILE", help="settings, in YAML")
    run.add_argument("--cores", metavar="N", help="default: all")
    run.add_argument("--slurm", action="store_true", help="submit the fits to a Slurm cluster")
    run.add_argument("-d", "--directory", type=Path, default=Path(), help="where results go")
    run.add_argument("--retry", action="store_true", help="try the failed fits again")

    init = command("init", "Write a commented config to config/config.yaml.")
    init.add_argument("table", nargs="?", type=Path, metavar="TABLE")
    _add_table_options(init)

    ui = command("ui", "Open MLflow on 127.0.0.1 for this folder's runs.")
    ui.add_argument("--port", type=int, help="default: 5000, or else a free one")
    ui.add_argument("--no-browser", action="store_true", help="only print the address")

    predict = command("predict", "Classify new rows with the saved model.")
    predict.add_argument(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help=".csv, .xlsx or .parquet; default: reports/predictions/<TABLE>.csv",
    )
    predict.add_argument(
        "--reasons", type=int, metavar="N", help="give each row's N strongest reasons, in words"
    )
    predict.add_argument(
        "--coverage",
        type=float,
        metavar="SHARE",
        help="give the classes that cannot be ruled out; 0.9 keeps the true one for 9 rows in 10",
    )
    _add_model_options(predict)

    calculator = command(
        "calculator", "Write an additive model as a page or a workbook that needs no Python."
    )
    calculator.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help=".html or .xlsx"
    )
    _add_saved_model(calculator)

    validate = command("validate", "Test the saved model on a labelled table, and write a report.")
    validate.add_argument(
        "-o", "--output", type=Path, metavar="FOLDER", help="default: reports/validation/<TABLE>"
    )
    validate.add_argument(
        "--development",
        type=Path,
        metavar="TABLE",
        help="the table that the model was fitted on; default: the one that its results name",
    )
    _add_model_options(validate)
    columns = validate.add_argument_group("about the TABLE's columns; default: as in development")
    _add_column_options(columns)
    for key, summary in (
        ("sample_weight", "let all rows weigh the same"),
        ("follow_up", "the target is the class at the model's horizon already"),
    ):
        flag = f"--no-{key.replace('_', '-')}"
        columns.add_argument(flag, dest=key, action="store_false", default=None, help=summary)

    clean = command("clean", "Remove the stored fits that the results no longer need.")
    clean.add_argument("-d", "--directory", type=Path, default=Path(), help="where results are")

    command("schema", "Print the config's JSON Schema, for editors.")
    return parser


def _add_table_options(parser: argparse.ArgumentParser) -> None:
    table = parser.add_argument_group(
        "about the TABLE (CSV, xlsx, Parquet, SPSS, Stata, SAS, R or ARFF)"
    )
    _add_column_options(table)
    table.add_argument("--positive", metavar="CLASS", help="the class to detect, such as a disease")
    table.add_argument("--centre", metavar="COLUMN", help="leave each centre out in turn")
    for flag, metavar, summary in (
        ("--external", "TABLE", "also test every model on this cohort"),
        ("--drop", "COLUMN", "leave a column out"),
        ("--categorical", "COLUMN", "read a column's numbers as categories"),
        ("--numeric", "COLUMN", "use a column of numbers that looks like codes"),
        ("--dates", "COLUMN", "read a column as dates, such as a spreadsheet's serial numbers"),
        ("--text", "COLUMN", "read a column as free text"),
    ):
        table.add_argument(flag, action="append", metavar=metavar, help=f"{summary}; repeatable")
    table.add_argument(
        "--letter-case",
        choices=("merge", "keep"),
        help="whether values such as p1 and P1 are the same",
    )
    _add_layout_options(table)
    parser.add_argument("--metric", help="ranks the models; default: auc")
    parser.add_argument(
        "--effort",
        choices=("quick", "standard", "thorough"),
        help="chooses the models, in place of those that a config lists; default: standard",
    )
    parser.add_argument(
        "--budget",
        metavar="TIME",
        help="bounds the whole run, and chooses the models that fit into it: 90s, 5m, 1h",
    )
    parser.add_argument(
        "--final-model",
        metavar="NAME",
        help="the model to save, or `best`; default: the recommended one",
    )


def _add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("table", type=Path, metavar="TABLE")
    _add_saved_model(parser)
    _add_layout_options(parser)


def _add_saved_model(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model", metavar="FILE", help="or a data set's name; default: the one in reports/models/"
    )
    parser.add_argument(
        "--trust",
        action="append",
        default=[],
        metavar="TYPE",
        help="allow a type in a model that someone else saved; repeatable",
    )


def _add_column_options(parser: argparse._ActionsContainer) -> None:
    parser.add_argument("--target", metavar="COLUMN", help="the column that holds the classes")
    parser.add_argument("--group", metavar="COLUMN", help="keep each subject's rows together")
    parser.add_argument(
        "--group-pattern",
        metavar="REGEX",
        help="the part of the group's column that names the subject",
    )
    parser.add_argument(
        "--no-group",
        dest="group",
        action="store_false",
        default=None,
        help="treat all rows as independent, even where they look like subjects or copies",
    )
    parser.add_argument("--id", metavar="COLUMN", help="identifies a row, and is no feature")
    parser.add_argument("--sample-weight", metavar="COLUMN", help="the rows' sampling weights")
    parser.add_argument(
        "--follow-up",
        metavar="COLUMN",
        help="the time to the event, or to the last contact if there was no event",
    )
    parser.add_argument(
        "--horizon", type=float, metavar="N", help="predict the event by this time of --follow-up"
    )
    parser.add_argument(
        "--competing",
        action="append",
        metavar="VALUE",
        help="a value of the target that rules the event out; repeatable",
    )
    parser.add_argument(
        "--subgroup",
        dest="subgroups",
        action="append",
        metavar="COLUMN",
        help="also give the scores in its subgroups; repeatable",
    )


def _add_layout_options(parser: argparse._ActionsContainer) -> None:
    parser.add_argument(
        "--no-header",
        dest="header",
        action="store_false",
        default=None,
        help="the first row is data, and the columns are column_1, column_2, ...",
    )
    parser.add_argument(
        "--header", action="store_true", default=None, help="the first row names the columns"
    )
    parser.add_argument(
        "--columns",
        nargs="+",
        action="extend",
        metavar="NAME",
        help="names for all columns, in the file's order",
    )
    parser.add_argument("--sheet", help="a workbook's sheet, by name or number")
    parser.add_argument(
        "--separator",
        metavar="CHARACTER",
        help="what divides the cells: a character, `tab` or `whitespace`",
    )
    parser.add_argument("--decimal", metavar="MARK", help="`.` or `,`")
    parser.add_argument("--date-format", metavar="FORMAT", help="such as %%d/%%m/%%Y")
    parser.add_argument("--encoding", help="other than UTF-8, UTF-16 and Windows-1252")
    parser.add_argument(
        "--missing",
        action="append",
        metavar="[COLUMN=]TEXT",
        help="a marker for a missing value, in that column or in all; repeatable",
    )
    parser.add_argument(
        "--not-missing",
        action="append",
        metavar="[COLUMN=]TEXT",
        help="a usual marker that is a value, as in region=NA; repeatable",
    )
    parser.add_argument(
        "--skip-rows", action="append", type=int, metavar="N", help="leave a row out; repeatable"
    )
