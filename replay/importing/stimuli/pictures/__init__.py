"""Pictures of screens: where each stood, and where its words are."""
