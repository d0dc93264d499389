"""The filters and orders of the list of screens, which are defined in `overview`."""

from replay.analysis.overview import Listing

__all__ = ["Listing"]
