"""Cues that other tools made."""
