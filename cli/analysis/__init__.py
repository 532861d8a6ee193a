"""The commands that make results, and the models that they need."""
