"""The oracle: it judges an implementation against the true values. Start at `checking`.

cases/             what to ask
targets/           how to ask it
grading/           how to judge an answer
operations/        each operation in one record
diagnosis/         from failures to their smallest inputs and likely causes
reports/           what comes out
running/           the steps of one check
peers/             adapters for well-known libraries
"""
