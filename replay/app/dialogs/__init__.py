"""Dialogs that preview a task, and then run it."""
