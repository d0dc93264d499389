"""Whether two tables can be a recording of reading, whichever files they came from."""
