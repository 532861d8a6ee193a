"""One module for each metric, and the counts and intervals that they share."""
