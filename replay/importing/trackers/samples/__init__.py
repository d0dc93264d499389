"""Reading gaze samples from ASC files and tables, a stretch at a time."""
