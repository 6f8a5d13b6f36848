"""Programs on the protocol, and every way for one to misbehave."""

import tracemalloc

import pytest

import dmref
from tests.oracle.targets.asking import GREETING, answers_of, numbered, opened


def echo(before=""):
    """A program that answers with each request's number, after doing something else."""
    return f"""import json, os, sys, time
{GREETING}
for line in sys.stdin:
    number = json.loads(line)["x"][0]
    {before}
    print(json.dumps({{"value": number}}), flush=True)
"""


@pytest.mark.parametrize(
    ("deed", "problem"),
    [
        ("os._exit(3)", "crash"),
        ("print('hello', flush=True)", "malformed"),
        ("os.close(1)", "crash"),
    ],
)
def test_the_request_that_stops_a_program_is_the_one_blamed(program, deed, problem):
    with opened(command=program(echo(f"if number in (5, 6, 299): {deed}"))) as target:
        found = answers_of(target, numbered(600))
    assert found == [problem if number in (5, 6, 299) else number for number in range(600)]


def test_the_request_that_hangs_is_the_one_blamed(program):
    with opened(command=program(echo("if number == 70: time.sleep(600)")), timeout=2) as target:
        assert answers_of(target, numbered(99)) == [*range(70), "hang", *range(71, 99)]


def test_requests_are_sent_ahead_of_their_answers(program):
    code = f"""import sys
{GREETING}
for count in 2, 200:
    for line in [sys.stdin.readline() for _ in range(count)]:
        print('{{"value": 0}}', flush=True)
"""
    with opened(command=program(code)) as target:
        assert answers_of(target, numbered(200)) == [0] * 200


@pytest.mark.parametrize("first", ["chunk", "chunk.splitlines()[0]"], ids=["fails", "loses"])
def test_a_program_that_takes_one_read_for_one_request_is_not_blamed(program, first):
    code = f"""import json, os
{GREETING}
while chunk := os.read(0, 65536):
    print(json.dumps({{"value": json.loads({first})["x"][0]}}), flush=True)
"""
    with opened(command=program(code)) as target:
        assert answers_of(target, numbered(300)) == list(range(300)) and target.stops == 0


def test_answers_that_were_given_up_are_not_taken_for_later_ones(program):
    with opened(command=program(echo())) as target:
        first = target.answers(numbered(50))
        assert next(first) == 0
        assert target.call(*numbered(100)[-1]) == 99
        assert list(first) == list(range(1, 50))


@pytest.mark.parametrize(
    ("flood", "problem"),
    [("os.write(1, b'[],' * 9999)", "malformed"), ("os.write(2, b'x' * 99999)", "hang"),
     ("os.write(1, b' '); time.sleep(0.01)", "hang")],
)  # fmt: skip
def test_a_flood_costs_little_memory(program, flood, problem):
    command = program(f"import os, time\n{GREETING}while True: {flood}")
    tracemalloc.start()
    with opened(command=command, timeout=0.2 if problem == "hang" else 30) as target:
        assert answers_of(target, numbered(1)) == [problem]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10**7


def test_a_long_answer_is_no_flood(program):
    code = f"""{GREETING.replace("logpmf", "cov")}input()
print('{{"value": [' + ", ".join(["-1.2345678901234567e-100"] * 300**2) + "]}}")"""
    with opened(command=program(code)) as target:
        assert len(target.call("cov", {"alpha": [1.0] * 300, "n": 1})) == 300**2


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("import sys; sys.exit('no licence')", "exit status 1: no licence"),
        ("print('hello')", "not a JSON object"),
        ("""print('{"protocol": 2, "operations": []}')""", '"protocol": 1'),
        ("""print('{"protocol": 1, "operations": ["logpdf"]}')""", "'logpdf', which is none of"),
        ("""print('{"protocol": 1, "operations": [], "limits": {"K": 5}}')""", "max_categories"),
        ("""print('{"protocol": 1, "operations": [], "limits": {"max_n": "5"}}')""", "above 0"),
    ],
)
def test_a_bad_greeting_is_bad_input(program, code, message):
    with pytest.raises(dmref.InvalidValueError, match=message):
        dmref.check(command=program(code))


@pytest.mark.parametrize(
    ("reply", "problem"),
    [
        ('{"value": nan}', "malformed"),
        ('{"result": 0}', "malformed"),
        ('{"value": "-inf"}', "infinite"),
        ('{"error": "no\\u001b[2J"}', "exception"),
    ],
)
def test_a_bad_reply_is_wrong(program, reply, problem):
    code = f"{GREETING}import sys\nfor line in sys.stdin: print({reply!r}, flush=True)"
    report = dmref.check(command=program(code), inputs=[("logpmf", ([0, 0], [1.0, 1.0]))])
    assert report.failures[0].problem == problem and "\x1b" not in report.text()


def test_a_program_that_never_reads_is_a_hang(program):
    request = ("logpmf", {"x": [1] * 99_999, "alpha": [1.0] * 99_999})
    with opened(command=program(GREETING + "import time; time.sleep(600)"), timeout=0.05) as target:
        assert answers_of(target, [request]) == ["hang"]
