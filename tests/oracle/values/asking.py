"""Cases and outcomes of one operation, with plain functions in the place of a target."""

from dmref.oracle.operations import OPERATIONS
from dmref.oracle.targets.protocol import plain


class Direct:
    def __init__(self, function):
        self.function = function

    def answers(self, requests):
        return (plain(self.function(*arguments.values())) for _, arguments in requests)


def cases_of(name, settings):
    return [
        case for regime in settings.regimes for case in OPERATIONS[name].cases(regime, settings)
    ]


def outcomes_of(name, function, settings):
    return OPERATIONS[name].judge(cases_of(name, settings), Direct(function), settings)


def failures_of(name, function, settings):
    outcomes = outcomes_of(name, function, settings)
    return (outcome for outcome in outcomes if outcome.grade.falls_short_of(settings.require))
