"""The window's main views, one to a tab."""
