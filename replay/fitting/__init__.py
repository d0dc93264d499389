"""Which stopping rule readers follow, and with what parameters."""
