"""All that follows a finished fit: the model, the report and the files that were asked for."""

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from dmref.cli import BAD_INPUT, INTERRUPTED
from dmref.cli.progress import Meter
from dmref.cli.report import data, tables, text
from dmref.cli.report.estimates import Estimates
from dmref.cli.report.layout import write_records
from dmref.errors import DmrefError
from dmref.estimation.mixture import MixtureFit
from dmref.estimation.single import Fit
from dmref.files import FitSettings, write_mixture
from dmref.files.models import main_files

Result = TypeVar("Result")

BRIEF_DIGITS = 6  # of a mixture's parameters on the terminal, unless --digits is given


class FitWriter:
    """It writes the model first, so that a later step that fails loses only its own result."""

    def __init__(
        self, fit: MixtureFit, single_fit: Fit | None, arguments: argparse.Namespace
    ) -> None:
        self.fit, self.single_fit, self.arguments, self.status = fit, single_fit, arguments, 0
        self.is_mixture = len(fit.mixture.weights) > 1
        self.digits: int = arguments.digits or data.SHOWN_DIGITS
        if self.is_mixture:  # fewer digits make a mixture quicker, and not its report shorter
            self.digits = max(self.digits, data.SHOWN_DIGITS)

    def write_all(self) -> int:
        """Write the model, the report and the tables, and return the command's exit status."""
        if self.arguments.model:
            self._save(self.arguments.model)
        try:
            report = self._report()
            if self.arguments.json:
                print(json.dumps(report, indent=2))
            else:
                text.show(report)
            sys.stdout.flush()
        except KeyboardInterrupt:
            self.status = INTERRUPTED
        finally:
            self._write_files()
        return INTERRUPTED if self.fit.stopped == "interrupted" else self.status

    def _attempt(self, stage: str, work: Callable[[], Result]) -> Result | None:
        """The result of one step, or None. After Ctrl-C, no further step is started."""
        try:
            if self.status != INTERRUPTED:
                with Meter(stage):
                    return work()
        except KeyboardInterrupt:
            self.status = INTERRUPTED
        except (DmrefError, OSError, MemoryError) as error:
            self._failed(stage, error)
        return None

    def _failed(self, stage: str, error: Exception) -> None:
        self.status = BAD_INPUT
        print(f"dmref fit: {stage} failed: {str(error) or 'out of memory'}", file=sys.stderr)

    def _save(self, prefix: str) -> None:
        """Write the model, even after Ctrl-C or to another folder, since it took a whole fit."""
        try:
            with Meter(f"writing {prefix}"):
                write_model(self.fit, prefix)
        except KeyboardInterrupt:
            self.status = INTERRUPTED
            write_model(self.fit, prefix)
        except (DmrefError, OSError) as error:
            self._failed(f"writing {prefix}", error)
            other = self._attempt("saving it elsewhere", partial(_write_elsewhere, self.fit))
            if not other:
                return
            prefix = other
        print(f"wrote {' and '.join(main_files(prefix))}", file=sys.stderr)
        if not self.is_mixture and self.fit.boundaries[0]:
            print(text.FINITE_A_REMARK, file=sys.stderr)

    def _report(self) -> data.Report:
        """The report as data. For the terminal, only what will be shown is worked out."""
        fit, single_fit, arguments = self.fit, self.single_fit, self.arguments
        brief = not arguments.json
        digits = (arguments.digits or BRIEF_DIGITS) if brief and self.is_mixture else self.digits
        estimates = Estimates(fit, digits)
        with Meter("working out the report"):
            report = data.fit_report(estimates, single_fit, self.digits)
            if not self.is_mixture:
                listed = data.listed_categories(fit, brief)
                report |= data.one_component(estimates, single_fit, listed)
        compare = partial(data.differences, estimates)
        report["differences"] = self._attempt("comparing the components", compare)
        if self.is_mixture:
            return report
        report["intervals"] = self._attempt(
            "finding the intervals", partial(data.intervals, single_fit)
        )
        test = partial(data.overdispersion, fit, single_fit)
        report["overdispersion"] = self._attempt("testing for overdispersion", test)
        if arguments.draws is not None:
            sample = partial(data.posterior, fit, listed, arguments.draws, arguments.seed)
            report["posterior"] = self._attempt("sampling the posterior", sample)
        return report

    def _write_files(self) -> None:
        fit, digits, estimates = self.fit, self.digits, Estimates(self.fit, self.digits)
        writers: dict[str, Callable[[str], None]] = {
            "summary": lambda path: write_records(path, data.components(estimates)),
            "responsibilities": lambda path: tables.write_responsibilities(path, fit, digits),
            "composition": lambda path: write_records(path, estimates.composition()),
            "shares": lambda path: tables.write_shares(path, fit, self.single_fit, digits),
        }
        for option, write in writers.items():
            if path := getattr(self.arguments, option):
                self._attempt(f"writing the {option}", partial(write, path))


def write_model(fit: MixtureFit, prefix: str) -> None:
    """Write the model with its method, prior and strength, which `--start` reads."""
    prior = None if fit.prior is None else (fit.prior.shape, fit.prior.rate)
    write_mixture(fit.mixture, prefix, settings=FitSettings(fit.method, prior, fit.strength))


def _write_elsewhere(fit: MixtureFit) -> str:
    """Write the model into a new temporary folder, and return its prefix."""
    prefix = os.path.join(tempfile.mkdtemp(prefix="dmref-"), "model")
    write_model(fit, prefix)
    return prefix
