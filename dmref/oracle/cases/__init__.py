"""What to ask an implementation."""
