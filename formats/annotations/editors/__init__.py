"""The files of annotation editors: ELAN, Praat, Transcriber and ViPER."""
