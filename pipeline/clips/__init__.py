"""`castlist clips`: finding a person's sound bites, and taking them out of their recordings."""
