"""Removing a person from an output folder, for good."""
