"""Text detection and recognition, and the caption model that finds a name in a line."""
