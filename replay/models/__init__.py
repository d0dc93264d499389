"""The models: arrays in, arrays out. No files and no Qt."""
