"""Judging an implementation: cases, grades, targets, shrinking, reports and vectors."""
