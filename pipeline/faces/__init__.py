"""Face tracks, face clusters and active speaker detection."""
