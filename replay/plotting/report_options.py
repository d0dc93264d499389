"""The choices that a report takes, beside those of its fit."""

from typing import Annotated, Literal

from replay.options import Options, about


class ReportOptions(Options, frozen=True):
    title: Annotated[str, about("Title", "the report's title; else the study's folder")] = ""
    page_size: Annotated[Literal["A4", "Letter"], about("Page size", "the paper")] = "A4"
    fit: Annotated[bool, about("Fit the stopping rules", "leave out the fit")] = True
