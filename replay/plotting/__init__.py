"""Pictures of an analysis, for the window, for figures and for video."""
