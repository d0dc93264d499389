"""From a tracker's files to a study."""
