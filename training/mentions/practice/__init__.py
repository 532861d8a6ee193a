"""Practice programmes, made of model-written phrases and real sentences."""
