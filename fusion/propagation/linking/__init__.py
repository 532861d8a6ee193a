"""Which turns and face tracks are one person."""
