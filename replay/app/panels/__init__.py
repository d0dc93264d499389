"""The window's tabs, side panels and bars."""
