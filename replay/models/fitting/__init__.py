"""Fitting stopping rules to the stops that readers made."""
