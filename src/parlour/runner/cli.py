"""The command line's grammar, and how its errors reach the user."""

import argparse
import os
import signal
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from parlour.runner import commands
from parlour.study.cluster import SCHEDULER_VARIABLE, connect


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return the exit status."""
    options = _parser().parse_args(arguments)
    for stop in (signal.SIGINT, signal.SIGTERM):  # a script's `&` leaves SIGINT ignored
        signal.signal(stop, signal.default_int_handler)
    try:
        if getattr(options, "scheduler", None):
            with connect(options.scheduler):  # fail now, not in the middle of a notebook
                os.environ[SCHEDULER_VARIABLE] = options.scheduler
        return int(options.command(options) or 0)
    except KeyboardInterrupt:
        print(
            "\nInterrupted. Finished work is kept, and the same command resumes.", file=sys.stderr
        )
        return 130
    except (ValueError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "python -m parlour", description="Rerun, check and extend the Parlour notebooks."
    )
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(
        name: str,
        function: Callable[[argparse.Namespace], int | None],
        *shared: argparse.ArgumentParser,
    ) -> argparse.ArgumentParser:
        summary = function.__doc__
        sub = subparsers.add_parser(
            name, help=summary, description=summary, parents=list(shared), allow_abbrev=False
        )
        sub.set_defaults(command=function)
        return sub

    some = argparse.ArgumentParser(add_help=False)
    some.add_argument(
        "notebooks", nargs="*", metavar="NOTEBOOK", help="a path, name or number (default: all)"
    )
    workers = argparse.ArgumentParser(add_help=False)
    workers.add_argument("--jobs", type=_positive, metavar="N", help="cores to use (default: all)")
    workers.add_argument(
        "--scheduler",
        metavar="ADDRESS",
        default=os.environ.get(SCHEDULER_VARIABLE),
        help="a Dask scheduler to send the work to",
    )
    batch = argparse.ArgumentParser(add_help=False, parents=[workers])
    batch.add_argument("--out", type=Path, metavar="DIR", help="default: under results/")
    batch.add_argument("--force", action="store_true", help="rerun even what has not changed")
    tuning = argparse.ArgumentParser(add_help=False)
    tuning.add_argument("--profile", default="paper", help="quick or paper (default)")
    _add_settings(tuning, "set a notebook parameter")

    command("run", commands.run, some, tuning, batch)
    command("list", commands.list_notebooks, some)
    sweep = command("sweep", commands.sweep, tuning, batch)
    sweep.add_argument("notebook", metavar="NOTEBOOK", help="a path, name or number")
    sweep.add_argument(
        "--grid",
        type=_assignment,
        action="extend",
        nargs="+",
        required=True,
        metavar="NAME=A,B,C",
        help="values to try",
    )
    sweep.add_argument("--table", metavar="NAME", help="the table to gather (default: the claims)")
    command("verify", commands.verify, some, batch)
    command("reference", commands.reference, some, batch)
    command("copy", commands.copy).add_argument("folder", type=Path, metavar="DIR")

    deals = command("deals", commands.deals, workers)
    deals.add_argument("n", type=_positive, metavar="N", help="how many")
    deals.add_argument("--seed", type=int, default=0)
    deals.add_argument("--out", type=Path, metavar="FILE", help="default: results/deals-SEED.npz")

    train = command("train", commands.train)
    train.add_argument(
        "--out", type=Path, default=commands.RESULTS / "predictor.npz", metavar="FILE"
    )
    train.add_argument(
        "--deals", metavar="PATH", help="15,000 deals or more (default: the shipped set)"
    )
    _add_settings(train, "change the recipe, as in epochs=60")
    train.add_argument(
        "--studies",
        action="store_true",
        help="also run the learning curve and ablations, into FILE's folder",
    )
    leads = command("train-leads", commands.train_leads)
    leads.add_argument("archive", metavar="ARCHIVE", help="a file or folder of played boards")
    leads.add_argument(
        "--out", type=Path, default=commands.RESULTS / "lead_model.npz", metavar="FILE"
    )
    leads.add_argument("--seed", type=int, default=0)
    champion = command("train-champion", commands.train_champion, workers)
    champion.add_argument("--out", type=Path, default=commands.RESULTS, metavar="DIR")
    return parser


def _add_settings(parser: argparse.ArgumentParser, summary: str) -> None:
    parser.add_argument(
        "--set",
        type=_assignment,
        action="extend",
        nargs="+",
        default=[],
        metavar="NAME=VALUE",
        help=summary,
    )


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name.strip(), value


def _positive(text: str) -> int:
    if not text.replace("_", "").isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)
