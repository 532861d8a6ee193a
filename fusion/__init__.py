"""From cues to a result: linking faces and voices, and naming them. Touches no file and no video."""
