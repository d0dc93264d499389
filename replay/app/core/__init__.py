"""What the widgets share: the open study, the cursor, the clock and background work."""
