"""How to judge an answer."""
