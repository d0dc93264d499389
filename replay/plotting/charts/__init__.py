"""The charts: each is a function of an analysis and a cursor."""
