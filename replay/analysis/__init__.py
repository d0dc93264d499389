"""A study analysed: its result tables, and its slices for one screen or one moment."""
