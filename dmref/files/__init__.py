"""Count data and model files, in and out."""
