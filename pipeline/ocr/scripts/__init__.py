"""Reading the scripts that PP-OCR lacks."""
