"""The functions that `import replay` offers, and that the window and the command call."""
