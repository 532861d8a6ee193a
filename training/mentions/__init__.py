"""Trains the name tagger and the attribution model: `python -m castlist.training.mentions DATA_DIR`."""
