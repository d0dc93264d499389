"""Running the paper's experiment: its plan, its two runners, and the logs that come back."""
