"""The tabs beside the views."""
