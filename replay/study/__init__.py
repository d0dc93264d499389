"""A study: its tables, settings and corrections."""
