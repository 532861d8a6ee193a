"""From captions and mentions to claims: a name, and the turns or faces that it may belong to."""
