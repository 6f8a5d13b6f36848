"""From failures to findings: the smallest input, the likely cause, and a search for worse."""
