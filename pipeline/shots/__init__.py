"""Shot boundaries, and stills for the report."""
