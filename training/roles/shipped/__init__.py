"""How the shipped role model is made: from transcripts, a catalogue and a few labelled videos."""
