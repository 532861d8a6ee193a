"""The transcript: packing speech into windows, and transcribing them."""
