"""EM on large data: the step of `dmref.textbook.em_step`, made fast and then repeated."""
