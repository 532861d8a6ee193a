"""The role model: text, audio and image branches, and the MLP that fuses their embeddings."""
