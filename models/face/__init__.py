"""Face detection, face embeddings and lip landmarks."""
