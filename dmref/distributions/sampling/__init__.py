"""Seeded random bits, and the samplers that use them."""
