"""Charts laid out as figures, and saved as files or video."""
