"""Shot boundaries, recurring camera set-ups, and stills for the report."""
