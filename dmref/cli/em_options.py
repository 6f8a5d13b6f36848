"""What `dmref fit` and `dmref select` share: EM's flags, its processes and its progress."""

import argparse
import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from typing import Any

from dmref.cli.progress import Meter
from dmref.errors import InvalidValueError, quote
from dmref.estimation.mixture import METHODS
from dmref.estimation.mixture.fitting import DEFAULT_DIGITS
from dmref.estimation.mixture.search.attempts import MOST_STARTS
from dmref.estimation.prior import GammaPrior


def add_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("fitting").add_argument
    add("--method", choices=METHODS, help="default: map; smoothed for rows like text")
    add("--prior", metavar="SHAPE,RATE", help="map's Gamma prior on each alpha (default 0.1,0.1)")
    add("--strength", metavar="B", help="that of smoothed (default: chosen on held-out rows)")
    add("-I", "--iterations", type=int, metavar="N", help="stop after N steps")
    add(
        "-E",
        "--epsilon",
        metavar="E",
        help="stop when the log-likelihood changes by less, relatively",
    )
    add("--digits", type=int, help=f"converge to so many digits (default {DEFAULT_DIGITS})")
    add("--seed", type=int, default=0, help="fixes the result, whatever --jobs is (default 0)")
    add(
        "--starts",
        type=int,
        metavar="N",
        help="fresh starts (default: up to 6, by the data's size)",
    )
    add("--moves", type=int, metavar="N", help="tries to better the best start (default: by size)")
    add("--jobs", type=int, metavar="N", help="processes (default: one for each core)")


def prior(arguments: argparse.Namespace) -> GammaPrior | None:
    if arguments.prior is None:
        return None
    if len(parts := arguments.prior.split(",")) != 2:
        raise InvalidValueError(f"--prior takes SHAPE,RATE, not {quote(arguments.prior)}")
    return GammaPrior(*parts)


def digits(arguments: argparse.Namespace) -> int:
    return DEFAULT_DIGITS if arguments.digits is None else int(arguments.digits)


@contextmanager
def options(arguments: argparse.Namespace) -> Iterator[dict[str, Any]]:
    """The keywords for `fit_mixture`, good until the block ends."""
    names = "method", "strength", "iterations", "epsilon", "seed", "starts", "moves"
    given = {name: getattr(arguments, name) for name in names}
    given |= {"prior": prior(arguments), "digits": digits(arguments)}
    with _pool(arguments) as executor, Meter("fitting") as meter:
        yield given | {"executor": executor, "progress": meter}


class _Pool(ProcessPoolExecutor):
    """Work ends with the workers. Python 3.11 prints a traceback if some was cancelled first."""

    def submit(self, function: Any, /, *arguments: Any, **keywords: Any) -> Future[Any]:
        future = super().submit(function, *arguments, **keywords)
        future.cancel = lambda: False  # type: ignore[method-assign]
        return future


@contextmanager
def _pool(arguments: argparse.Namespace) -> Iterator[Executor | None]:
    jobs = (os.cpu_count() or 1) if arguments.jobs is None else arguments.jobs
    if jobs < 1:
        raise InvalidValueError(f"--jobs must be at least 1, not {jobs}")
    if jobs == 1:
        yield None
        return
    others = set(multiprocessing.active_children())
    useful = max(MOST_STARTS, arguments.starts or 0)
    with _Pool(min(jobs, useful), initializer=_serve) as pool:
        try:
            yield pool
        except BrokenExecutor:
            raise OSError(
                "a worker process died, perhaps for want of memory; try --jobs 1"
            ) from None
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _serve() -> None:
    """A worker leaves Ctrl-C to the main process, and does not outlive it."""

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
