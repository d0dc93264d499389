"""Pictures of an analysis, for the screen, for figures and for video."""
