"""The slow stages: what each saves, and what its result depends on."""
