"""The stopping rules. `registry` lists them, and `rule` says what each provides."""
