"""Doing the jobs of a run: in this process, in worker processes, or on a Ray cluster."""
