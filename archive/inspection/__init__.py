"""Looking inside a result: what each extractor found, and how it was weighed."""
