"""Names across videos, and galleries of known people."""
