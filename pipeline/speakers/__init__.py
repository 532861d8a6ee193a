"""Who speaks when: voice activity, speaker embeddings and diarization."""
