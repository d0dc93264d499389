"""Word meanings: semantic spaces, similarity, LSA and calibration."""
