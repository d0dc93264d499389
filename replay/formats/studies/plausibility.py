"""The gate, for the modules that still import it from here."""

from replay.analysis.plausibility.gate import Gate as Gate
