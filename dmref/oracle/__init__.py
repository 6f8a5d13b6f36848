"""The oracle: it judges an implementation against the true values. Start at `checking`.

settings, cases/   what to ask
targets/           how to ask it
grading/           how to judge an answer
operations/        each operation in one record
reports/           what comes out
peers/             adapters for well-known libraries
"""
