"""The report of a fit: first as data, and from that as text and as files."""
