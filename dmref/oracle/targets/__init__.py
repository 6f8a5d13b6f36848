"""How to ask an implementation."""
