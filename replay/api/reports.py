"""A study's report. It needs Qt, but no display."""

from pathlib import Path
from typing import Any

from replay.api import studies
from replay.api.keywords import FilePath, keywords
from replay.api.studies import Source
from replay.fitting.fit_options import OF_ONE_FIT, FitOptions
from replay.options import refuse_unused
from replay.plotting.canvas import fonts
from replay.plotting.export import report_pdf
from replay.plotting.report_options import ReportOptions
from replay.progress import Progress, part, silent
from replay.study.settings import Settings


@keywords(ReportOptions.fields(), FitOptions.fields(), Settings.fields())
def report(source: Source, out: FilePath, *, progress: Progress = silent, **options: Any) -> int:
    """Writes one PDF: participants, quality, exclusions, measures, the fit, settings and methods.

    Parameters
    ----------
    source : Study or Analysis
        An analysis keeps its space and its trials. Settings not given stay as the source has them.
    out : path
        It ends in .pdf.

    Returns
    -------
    int
        The number of pages.

    Raises
    ------
    InputError
        If there is no such variable or value, or an option does not apply.

    Examples
    --------
    >>> replay.report(replay.load(), "report.pdf", by="participant", fit=False) > 1
    True
    """
    fonts.start(on_display=True)
    given, chosen = set(options), ReportOptions.taken_from(options)
    refuse_unused(given, () if chosen.fit else OF_ONE_FIT, "to a report without a fit")
    fitting = FitOptions.taken_from(options)
    analysis = studies.analyze(source, progress=part(progress, 0, 0.2), **options)
    return report_pdf.write(analysis, Path(out), chosen, fitting, part(progress, 0.2, 1))
