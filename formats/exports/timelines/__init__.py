"""Clips in a row, for an editing desk: as an EDL, in Final Cut's two kinds of XML, or as OpenTimelineIO."""
