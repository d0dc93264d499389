# Written by scripts/write_api.py, for editors and type checkers. Do not edit.
# ruff: noqa: E501, I001
# fmt: off
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Literal

import pandas as pd

from replay.analysis.design import Design
from replay.api.keywords import FilePath
from replay.api.studies import Source
from replay.formats.goal_texts import Texts
from replay.importing.assembly import Imported
from replay.progress import Progress
from replay.version import __version__ as __version__
from replay.errors import InputError as InputError
from replay.errors import StudyWarning as StudyWarning
from replay.study.study import Study as Study
from replay.plotting.export.picture import Picture as Picture
from replay.plotting.web.shared_replay import SharedReplay as SharedReplay
from replay.analysis.analysis import Analysis as Analysis
from replay.fitting.fit import Fit as Fit
from replay.simulation.planning import Plan as Plan
from replay.stopping.rule import Rule as Rule
from replay.stopping.searcher import Searcher as Searcher
from replay.study.settings import Settings as Settings
from replay.semantics.space import Space as Space

def load(
    folder: FilePath | None = None,
    *,
    encoding: str = "",
    progress: Progress = ...,
    exclude_participants: str | Sequence[str] = ...,
    exclude_screens: str | Sequence[str] = ...,
) -> Study:
    """Reads a study, with its saved settings and corrections.

    Parameters
    ----------
    folder : path, optional
        It holds stimuli/ and sessions/. Without it, the simulated example is read.
    encoding : str, optional
        Of tables that are not Unicode, such as cp1250. Else the saved one, or it is detected.
    progress : callable, optional
        Called with the share that is done and a few words. It may raise to cancel.
    exclude_participants : str | Sequence[str], default ()
        Exclude participants: by a measure of quality, as in "calibration_error>1".
    exclude_screens : str | Sequence[str], default ()
        Exclude screens: by a measure of quality, as in "off_text>30".

    Returns
    -------
    Study

    Raises
    ------
    InputError
        If a table cannot be read. The message names the file, the line and the remedy.

    Examples
    --------
    >>> replay.load()
    <Study of 4 participants, 80 trials, 480 screens, 8,565 fixations>
    """

def analyze(
    source: Source,
    *,
    progress: Progress = ...,
    where: str | Sequence[str] | Mapping[str, object] = ...,
    window_left: float = ...,
    window_right: float = ...,
    boxes: Literal['centred', 'space-after', 'space-before'] = ...,
    lines: Literal['auto', 'nearest'] = ...,
    reach_vertical: float = ...,
    reach_sideways: float = ...,
    short_fixations: Literal['drop', 'keep', 'merge'] = ...,
    shortest: float = ...,
    merge_within: float = ...,
    long_fixations: Literal['drop', 'keep'] = ...,
    longest: float = ...,
    glance: int = ...,
    finish_share: float = ...,
    ending_share: float = ...,
    ending_fixations: int = ...,
    space: FilePath | Space = ...,
    function_words: FilePath = ...,
    encoding: str = ...,
    rank: Literal['fixations', 'words'] = ...,
    slope: float = ...,
    intercept: float = ...,
    strong: float = ...,
    weak: float = ...,
    a: Fraction | float | str = ...,
    b: Fraction | float | str = ...,
    pi: Fraction | float | str = ...,
    success: float = ...,
    paragraph_events: Literal['relevance', 'sim'] = ...,
    regions: str = ...,
    exclude_screens: str | Sequence[str] = ...,
    exclude_participants: str | Sequence[str] = ...,
) -> Analysis:
    """Runs the models on every fixation.

    Parameters
    ----------
    source : Study or Analysis
        An analysis keeps its space and its trials. Settings not given stay as the source has them.
    progress : callable, optional
        Called with the share that is done and a few words. It may raise to cancel.
    where : str | Sequence[str] | Mapping[str, object], default ()
        Where: NAME=VALUE: only the trials with that value of a variable; several values of
        one name are alternatives.
    window_left : float, default 4.0
        Window behind: characters left of the fixation point.
    window_right : float, default 8.0
        Window ahead: characters right of the fixation point.
    boxes : {'centred', 'space-after', 'space-before'}, default 'centred'
        Characters in a box: where a word's characters lie in its box.
    lines : {'auto', 'nearest'}, default 'auto'
        Lines: auto corrects vertical drift; nearest takes the nearest line.
    reach_vertical : float, default 1.5
        Reach up and down: line pitches beyond a paragraph's outer lines.
    reach_sideways : float, default 1.0
        Reach sideways: line pitches beyond a paragraph's characters.
    short_fixations : {'drop', 'keep', 'merge'}, default 'keep'
        Short fixations: what to do with fixations under the shortest duration.
    shortest : float, default 80.0
        Shortest: ms under which a fixation is short.
    merge_within : float, default 20.0
        Merge within: pixels to the neighbour merged into.
    long_fixations : {'drop', 'keep'}, default 'keep'
        Long fixations: what to do with fixations over the longest duration.
    longest : float, default 800.0
        Longest: ms over which a fixation is long.
    glance : int, default 2
        Longest glance: fixations on another paragraph that do not yet begin a visit.
    finish_share : float, default 0.75
        Finished from: a paragraph is finished from this share of words processed.
    ending_share : float, default 0.2
        The ending: the share of a paragraph's words that are its ending.
    ending_fixations : int, default 3
        Finished after: a visit's fixations in the ending that finish the paragraph.
    space : FilePath | Space, default 'auto'
        Space: en, fr or a file of word vectors; auto is the bundled one that fits.
    function_words : FilePath, default ''
        Function words: a file of words that are neutral for Kantor's searcher.
    encoding : str, default ''
        Encoding: of tables that are not Unicode, such as cp1250; else it is detected.
    rank : {'fixations', 'words'}, default 'fixations'
        Rank counts: fixations in the visit, or words processed in the paragraph.
    slope : float, default -0.09
        Slope: the slope of Gap₀.
    intercept : float, default 1.768
        Intercept: Gap₀ at Rank 0.
    strong : float, default 0.25
        Strong above: a paragraph is strong above this sim.
    weak : float, default 0.05
        Weak below: a paragraph is weak below this sim.
    a : Fraction | float | str, default 20
        a: successes in the searcher's prior.
    b : Fraction | float | str, default 10
        b: failures in the searcher's prior.
    pi : Fraction | float | str, default 1/2
        π: the searcher continues while the mean belief is above this.
    success : float, default 0.25
        Success from: a word is a success from this cosine with the goal.
    paragraph_events : {'relevance', 'sim'}, default 'sim'
        Judge paragraphs by: what makes a paragraph a success for the searcher.
    regions : str, default ''
        Regions: a column of the stimuli whose runs of one value are measured as wholes.
    exclude_screens : str | Sequence[str], default ()
        Exclude screens: by a measure of quality, as in "off_text>30".
    exclude_participants : str | Sequence[str], default ()
        Exclude participants: by a measure of quality, as in "calibration_error>1".

    Returns
    -------
    Analysis
        Its `fixations`, `visits` and `words` are the result tables, and `quality` rates the data.

    Raises
    ------
    InputError
        If a setting will not do, or names a file that cannot be read.

    Warns
    -----
    StudyWarning
        For whatever would spoil the results.

    Examples
    --------
    >>> result = replay.analyze(replay.load(), rank="words", pi="4/11")
    >>> len(result.fixations)
    8565
    """

def save_tables(
    analysis: Analysis,
    folder: FilePath,
    *,
    by: str = "",
    progress: Progress = ...,
) -> None:
    """Writes the result tables, with columns.csv and settings.json, all or none.

    Parameters
    ----------
    analysis : Analysis
    folder : path
        It is made if it is not there.
    by : str, optional
        A variable, for each value of which summary.csv describes the reading.
    progress : callable, optional
        Called with the share that is done and a few words. It may raise to cancel.

    Raises
    ------
    InputError
        If a file that Replay did not write is in the way, or the folder cannot be written to.

    Examples
    --------
    >>> replay.save_tables(replay.analyze(replay.load()), "results")
    """

def summarize(
    analysis: Analysis,
    by: str = "",
) -> pd.DataFrame:
    """Gives the usual descriptive measures of reading: means of participants' means, with SEs.

    Parameters
    ----------
    analysis : Analysis
    by : str, optional
        A variable, for each value of which they are given.

    Returns
    -------
    pandas.DataFrame
        One row for each value and measure.

    Raises
    ------
    InputError
        If there is no such variable.

    Examples
    --------
    >>> replay.summarize(replay.analyze(replay.load()), by="participant")["value"].nunique()
    4
    """

def simulate(
    folder: FilePath | None = None,
    *,
    overwrite: bool = False,
    progress: Progress = ...,
    rule: str | Rule = ...,
    texts: FilePath = ...,
    effect: float | str = ...,
    participant_sd: float = ...,
    paragraph_sd: float = ...,
    typical_stop: float = ...,
    goals: int = ...,
    participant_slope_sd: float | str = ...,
    goal_slope_sd: float | str = ...,
    lost: float = ...,
    participants: int = ...,
    seed: int = ...,
    noise: Literal['paper', 'tidy'] = ...,
    glancing: float = ...,
    peeking: float = ...,
    rank: Literal['fixations', 'words'] = ...,
    window_left: float = ...,
    window_right: float = ...,
    a: Fraction | float | str = ...,
    b: Fraction | float | str = ...,
    success: float = ...,
    space: FilePath | Space = ...,
    slope: float = ...,
    intercept: float = ...,
    pi: Fraction | float | str = ...,
) -> Study:
    """Makes a study of simulated readers, in the paper's design.

    Parameters
    ----------
    folder : path, optional
        Where to write it.
    overwrite : bool, default False
        Replace the study that is there, keeping its tables in replaced/.
    progress : callable, optional
        Called with the share that is done and a few words. It may raise to cancel.
    rule : {'gap', 'kantor', 'satisfaction', 'give_up', 'sim', 'prior_sim', 'rank', 'words'}, default 'gap'
        Rule: what the readers stop by.
    texts : FilePath, default ''
        Texts: a file of your own goals and paragraphs, as for `replay space design`.
    effect : float | str, default 'usual'
        Effect: log odds of stopping for one unit of the rule's evidence; usual is 1.5 for
        Gap.
    participant_sd : float, default 0.4
        Participants' SD: how much participants differ, in log odds of stopping.
    paragraph_sd : float, default 0.2
        Paragraphs' SD: how much paragraphs differ, in log odds of stopping.
    typical_stop : float, default 15.0
        Typical stop: the rank near which readers stop.
    goals : int, default 0
        Goals: how many each participant reads; 0 is all.
    participant_slope_sd : float | str, default '0'
        Participants' slope SD: how much participants differ in the effect; usual is as much
        as the effect itself.
    goal_slope_sd : float | str, default '0'
        Goals' slope SD: how much goals differ in the effect; usual is half as much as the
        effect itself.
    lost : float, default 0.0
        Lost trials: the share of trials that is lost.
    participants : int, default 4
        Participants: how many; the paper had 22.
    seed : int, default 11
        Seed: the defaults give the example study.
    noise : {'paper', 'tidy'}, default 'tidy'
        Noise: tidy readers keep within two ranks of their threshold; paper is as noisy as
        people.
    glancing : float, default 0.0
        Glancing: the chance of a glance at the other paragraph after a fixation with a Gap
        over 0.45; it is a sixth of that after any other.
    peeking : float, default 0.0
        Peeking: the chance of a peek at the last word before leaving a strong paragraph; it
        is a fifth of that for any other.
    rank : {'fixations', 'words'}, default 'fixations'
        Rank counts: fixations in the visit, or words processed in the paragraph.
    window_left : float, default 4.0
        Window behind: characters left of the fixation point.
    window_right : float, default 8.0
        Window ahead: characters right of the fixation point.
    a : Fraction | float | str, default 20
        a: successes in the searcher's prior.
    b : Fraction | float | str, default 10
        b: failures in the searcher's prior.
    success : float, default 0.25
        Success from: a word is a success from this cosine with the goal.
    space : FilePath | Space, default 'auto'
        Space: en, fr or a file of word vectors; auto is the bundled one that fits.
    slope : float, default -0.09
        Slope: the slope of Gap₀.
    intercept : float, default 1.768
        Intercept: Gap₀ at Rank 0.
    pi : Fraction | float | str, default 1/2
        π: the searcher continues while the mean belief is above this.

    Returns
    -------
    Study

    Raises
    ------
    InputError
        If a study is in the way, or an option could change nothing for these readers.

    Examples
    --------
    >>> replay.simulate(participants=1, noise="paper", effect=2).fixations["trial"].nunique()
    20
    """

def import_files(
    files: FilePath | Iterable[FilePath],
    folder: FilePath,
    *,
    add: bool = False,
    overwrite: bool = False,
    progress: Progress = ...,
    column: Sequence[str] | Mapping[str, str] = ...,
    encoding: str = ...,
    eye: Literal['auto', 'left', 'right'] = ...,
    screen_size: str = ...,
    units: Literal['auto', 'centred', 'fractions', 'height', 'norm', 'pixels'] = ...,
    time_unit: Literal['auto', 'ms', 's', 'us'] = ...,
    flip_y: float = ...,
    gaze_scale: float = ...,
    gaze_shift: str | Sequence[float] = ...,
    trust_gaze: bool = ...,
    trial_message: str = ...,
    onset_message: str = ...,
    offset_message: str = ...,
    interest_period: str = ...,
    saccade_threshold: float = ...,
    shortest_fixation: float = ...,
    longest_gap: float = ...,
    group_by: str = ...,
    paragraphs: Literal['auto', 'lines', 'one'] = ...,
    split_x: str | Sequence[float] = ...,
    split_y: str | Sequence[float] = ...,
    picture_place: str = ...,
    font: FilePath = ...,
    font_size: float = ...,
    line_spacing: float = ...,
    text_left: float = ...,
    text_top: float = ...,
    text_width: float = ...,
) -> Imported:
    """Makes a study from a tracker's files, or adds to one.

    Parameters
    ----------
    files : path, or iterable of paths
        Recordings, reports, word boxes, texts and pictures. A folder stands for its files.
    folder : path
        The study's.
    add : bool, default False
        Add participants to the study that is there.
    overwrite : bool, default False
        Replace the study that is there, keeping its tables in replaced/.
    progress : callable, optional
        Called with the share that is done and a few words. It may raise to cancel.
    column : Sequence[str] | Mapping[str, str], default ()
        Columns: OURS=THEIRS: their column or trial variable for one of ours.
    encoding : str, default ''
        Encoding: of files that are not Unicode, such as cp1250; else it is detected.
    eye : {'auto', 'left', 'right'}, default 'auto'
        Eye: auto is the eye with more fixations.
    screen_size : str, default ''
        Screen size: WxH in pixels, as in 1920x1080.
    units : {'auto', 'centred', 'fractions', 'height', 'norm', 'pixels'}, default 'auto'
        Positions in: fractions of the screen; the last three are PsychoPy's, from the
        centre with y up.
    time_unit : {'auto', 'ms', 's', 'us'}, default 'auto'
        Durations in: the unit of a table's durations.
    flip_y : float, default 0.0
        Turn y over in (px): for gaze whose y runs upwards: the screen's height.
    gaze_scale : float, default 1.0
        Scale the gaze by: for gaze that was recorded in pixels of another size.
    gaze_shift : str | Sequence[float], default ()
        Shift the gaze by: X,Y: pixels to the right and down, after turning and scaling.
    trust_gaze : bool, default False
        Trust the gaze: import even if the gaze does not seem to fit the words.
    trial_message : str, default 'TRIALID'
        Trial message: the EyeLink message that starts a trial.
    onset_message : str, default ''
        Onset message: the EyeLink message sent when the text appears, or none; else a usual
        one is used.
    offset_message : str, default ''
        Offset message: the EyeLink message sent when the text goes.
    interest_period : str, default ''
        Interest period: the one to take from a Data Viewer report with several.
    saccade_threshold : float, default 5.0
        Saccade threshold: for gaze samples: times the recording's usual speed, which is its
        noise.
    shortest_fixation : float, default 40.0
        Shortest fixation (ms): for gaze samples: shorter ones are dropped.
    longest_gap : float, default 75.0
        Longest gap (ms): for gaze samples: a fixation goes on across lost samples up to
        this long.
    group_by : str, default 'auto'
        Group screens by: the variable that consecutive screens of one trial share: goal,
        none or a name.
    paragraphs : {'auto', 'lines', 'one'}, default 'auto'
        Paragraphs: inferred from the layout, one a screen, or one a line.
    split_x : str | Sequence[float], default ()
        Split at x: pixels at which paragraphs side by side part.
    split_y : str | Sequence[float], default ()
        Split at y: pixels at which stacked paragraphs part.
    picture_place : str, default ''
        Picture's place: where pictures stood on the screen: centre, fit, fill, top-left, or
        LEFT,TOP,WIDTH,HEIGHT in pixels.
    font : FilePath, default ''
        Font file: for texts with no boxes or picture; the default has Courier New's widths.
    font_size : float, default 0.0
        Font size (px): the font's em size in pixels.
    line_spacing : float, default 0.0
        Line spacing (px): pixels from one line to the next.
    text_left : float, default 0.0
        Text left (px): where the text's lines begin.
    text_top : float, default 0.0
        Text top (px): the top of its first line.
    text_width : float, default 0.0
        Text width (px): wrap lines at this width; 0 keeps the text's own.

    Returns
    -------
    Imported
        Its `summary` and `log.lines()` say what was done.

    Raises
    ------
    InputError
        If a file cannot be read, or is ambiguous.

    Examples
    --------
    >>> replay.import_files(["p01.asc"], "study", column={"goal": "topic"})  # doctest: +SKIP
    """

def fit(
    source: Source,
    *,
    rules: Iterable[Rule] = (),
    progress: Progress = ...,
    where: str | Sequence[str] | Mapping[str, object] = ...,
    condition: Literal['all', 'between', 'none', 'strong', 'weak'] = ...,
    evidence: str | Sequence[str] = ...,
    control: str | Sequence[str] = ...,
    differs_by: str = ...,
    by: str = ...,
    seed: int = ...,
    draws: int = ...,
    sensitivity: bool = ...,
    window_left: float = ...,
    window_right: float = ...,
    boxes: Literal['centred', 'space-after', 'space-before'] = ...,
    lines: Literal['auto', 'nearest'] = ...,
    reach_vertical: float = ...,
    reach_sideways: float = ...,
    short_fixations: Literal['drop', 'keep', 'merge'] = ...,
    shortest: float = ...,
    merge_within: float = ...,
    long_fixations: Literal['drop', 'keep'] = ...,
    longest: float = ...,
    glance: int = ...,
    finish_share: float = ...,
    ending_share: float = ...,
    ending_fixations: int = ...,
    space: FilePath | Space = ...,
    function_words: FilePath = ...,
    encoding: str = ...,
    rank: Literal['fixations', 'words'] = ...,
    slope: float = ...,
    intercept: float = ...,
    strong: float = ...,
    weak: float = ...,
    a: Fraction | float | str = ...,
    b: Fraction | float | str = ...,
    pi: Fraction | float | str = ...,
    success: float = ...,
    paragraph_events: Literal['relevance', 'sim'] = ...,
    regions: str = ...,
    exclude_screens: str | Sequence[str] = ...,
    exclude_participants: str | Sequence[str] = ...,
) -> Fit:
    """Fits the stopping rules, and says which one the stops support.

    Parameters
    ----------
    source : Study or Analysis
        An analysis keeps its space and its trials. Settings not given stay as the source has them.
    rules : list of Rule, optional
        Your own, which are tested beside Replay's.
    progress : callable, optional
        Called with the share that is done and a few words. It may raise to cancel.
    where : str | Sequence[str] | Mapping[str, object], default ()
        Where: NAME=VALUE: only the trials with that value of a variable; several values of
        one name are alternatives.
    condition : {'all', 'between', 'none', 'strong', 'weak'}, default 'strong'
        Condition: the first visits to fit.
    evidence : str | Sequence[str], default ()
        Evidence: a numeric column of the fixations or the words, to test as a rule.
    control : str | Sequence[str], default ()
        Control: a column of the fixations or the words, to hold constant in every model.
    differs_by : str, default ''
        Differs by: a variable: test whether each rule's effect differs with it.
    by : str, default ''
        By: a variable: also fit each of its values apart.
    seed : int, default 0
        Seed: for the split, the folds and the bootstrap.
    draws : int, default 1000
        Bootstrap draws: bootstrap draws for the intervals.
    sensitivity : bool, default False
        Sensitivity: also fit under other settings, and with each text given another goal.
    window_left : float, default 4.0
        Window behind: characters left of the fixation point.
    window_right : float, default 8.0
        Window ahead: characters right of the fixation point.
    boxes : {'centred', 'space-after', 'space-before'}, default 'centred'
        Characters in a box: where a word's characters lie in its box.
    lines : {'auto', 'nearest'}, default 'auto'
        Lines: auto corrects vertical drift; nearest takes the nearest line.
    reach_vertical : float, default 1.5
        Reach up and down: line pitches beyond a paragraph's outer lines.
    reach_sideways : float, default 1.0
        Reach sideways: line pitches beyond a paragraph's characters.
    short_fixations : {'drop', 'keep', 'merge'}, default 'keep'
        Short fixations: what to do with fixations under the shortest duration.
    shortest : float, default 80.0
        Shortest: ms under which a fixation is short.
    merge_within : float, default 20.0
        Merge within: pixels to the neighbour merged into.
    long_fixations : {'drop', 'keep'}, default 'keep'
        Long fixations: what to do with fixations over the longest duration.
    longest : float, default 800.0
        Longest: ms over which a fixation is long.
    glance : int, default 2
        Longest glance: fixations on another paragraph that do not yet begin a visit.
    finish_share : float, default 0.75
        Finished from: a paragraph is finished from this share of words processed.
    ending_share : float, default 0.2
        The ending: the share of a paragraph's words that are its ending.
    ending_fixations : int, default 3
        Finished after: a visit's fixations in the ending that finish the paragraph.
    space : FilePath | Space, default 'auto'
        Space: en, fr or a file of word vectors; auto is the bundled one that fits.
    function_words : FilePath, default ''
        Function words: a file of words that are neutral for Kantor's searcher.
    encoding : str, default ''
        Encoding: of tables that are not Unicode, such as cp1250; else it is detected.
    rank : {'fixations', 'words'}, default 'fixations'
        Rank counts: fixations in the visit, or words processed in the paragraph.
    slope : float, default -0.09
        Slope: the slope of Gap₀.
    intercept : float, default 1.768
        Intercept: Gap₀ at Rank 0.
    strong : float, default 0.25
        Strong above: a paragraph is strong above this sim.
    weak : float, default 0.05
        Weak below: a paragraph is weak below this sim.
    a : Fraction | float | str, default 20
        a: successes in the searcher's prior.
    b : Fraction | float | str, default 10
        b: failures in the searcher's prior.
    pi : Fraction | float | str, default 1/2
        π: the searcher continues while the mean belief is above this.
    success : float, default 0.25
        Success from: a word is a success from this cosine with the goal.
    paragraph_events : {'relevance', 'sim'}, default 'sim'
        Judge paragraphs by: what makes a paragraph a success for the searcher.
    regions : str, default ''
        Regions: a column of the stimuli whose runs of one value are measured as wholes.
    exclude_screens : str | Sequence[str], default ()
        Exclude screens: by a measure of quality, as in "off_text>30".
    exclude_participants : str | Sequence[str], default ()
        Exclude participants: by a measure of quality, as in "calibration_error>1".

    Returns
    -------
    Fit

    Raises
    ------
    InputError
        If the condition has too few visits.

    Examples
    --------
    >>> replay.fit(replay.load(), draws=20).comparison.supported
    'direct'
    """

def plan(
    *,
    progress: Progress = ...,
    rule: str | Rule = ...,
    texts: FilePath = ...,
    effect: float | str = ...,
    participant_sd: float = ...,
    paragraph_sd: float = ...,
    typical_stop: float = ...,
    goals: int = ...,
    participant_slope_sd: float | str = ...,
    goal_slope_sd: float | str = ...,
    lost: float = ...,
    power: float = ...,
    condition: Literal['all', 'between', 'none', 'strong', 'weak'] = ...,
    seed: int = ...,
    rank: Literal['fixations', 'words'] = ...,
    window_left: float = ...,
    window_right: float = ...,
    a: Fraction | float | str = ...,
    b: Fraction | float | str = ...,
    success: float = ...,
    space: FilePath | Space = ...,
    glance: int = ...,
    finish_share: float = ...,
) -> Plan:
    """Works out how many participants and goals a study needs, from simulated readers.

    Parameters
    ----------
    progress : callable, optional
        Called with the share that is done and a few words. It may raise to cancel.
    rule : {'gap', 'kantor', 'satisfaction', 'give_up', 'sim', 'prior_sim', 'rank', 'words'}, default 'gap'
        Rule: what the readers stop by.
    texts : FilePath, default ''
        Texts: a file of your own goals and paragraphs, as for `replay space design`.
    effect : float | str, default 'usual'
        Effect: log odds of stopping for one unit of the rule's evidence; usual is 1.5 for
        Gap.
    participant_sd : float, default 0.4
        Participants' SD: how much participants differ, in log odds of stopping.
    paragraph_sd : float, default 0.2
        Paragraphs' SD: how much paragraphs differ, in log odds of stopping.
    typical_stop : float, default 15.0
        Typical stop: the rank near which readers stop.
    goals : int, default 0
        Goals: how many each participant reads; 0 is all.
    participant_slope_sd : float | str, default 'usual'
        Participants' slope SD: how much participants differ in the effect; usual is as much
        as the effect itself.
    goal_slope_sd : float | str, default 'usual'
        Goals' slope SD: how much goals differ in the effect; usual is half as much as the
        effect itself.
    lost : float, default 0.1
        Lost trials: the share of trials that is lost.
    power : float, default 0.9
        Power: the chance wanted that the true rule is the supported one.
    condition : {'all', 'between', 'none', 'strong', 'weak'}, default 'strong'
        Condition: the first visits to fit.
    seed : int, default 0
        Seed: for the simulated readers.
    rank : {'fixations', 'words'}, default 'fixations'
        Rank counts: fixations in the visit, or words processed in the paragraph.
    window_left : float, default 4.0
        Window behind: characters left of the fixation point.
    window_right : float, default 8.0
        Window ahead: characters right of the fixation point.
    a : Fraction | float | str, default 20
        a: successes in the searcher's prior.
    b : Fraction | float | str, default 10
        b: failures in the searcher's prior.
    success : float, default 0.25
        Success from: a word is a success from this cosine with the goal.
    space : FilePath | Space, default 'auto'
        Space: en, fr or a file of word vectors; auto is the bundled one that fits.
    glance : int, default 2
        Longest glance: fixations on another paragraph that do not yet begin a visit.
    finish_share : float, default 0.75
        Finished from: a paragraph is finished from this share of words processed.

    Returns
    -------
    Plan

    Raises
    ------
    InputError
        If the texts give no visits in the condition, or the effect has the wrong sign.

    Examples
    --------
    >>> found = replay.plan(effect=1.5, power=0.8)
    >>> 10 < found.participants < 40
    True
    """

def write_experiment(
    texts: FilePath | Texts,
    out: FilePath,
    *,
    instructions: FilePath | None = None,
    space: FilePath | Space | None = None,
    progress: Progress = ...,
    procedure: Literal['pairs', 'single'] = ...,
    font_size: int = ...,
    lab_font_size: int = ...,
) -> Path:
    """Writes a folder with experiment.html, for a browser, and run_psychopy.py, for a tracker.

    Parameters
    ----------
    texts : dict or path
        Each goal's paragraphs, or a file of them.
    out : path
        The folder. Recordings that are in it already are left alone.
    instructions : path, optional
        An edited instructions.txt. Without it, the folder's own is used, or else the English one.
    space : path or Space, optional
        Its words are those into which Chinese or Japanese is split, if it has no spaces.
    progress : callable, optional
        Called with the share that is done and a few words. It may raise to cancel.
    procedure : {'pairs', 'single'}, default 'pairs'
        Procedure: pairs shows two paragraphs and keeps the better; single shows one, and
        asks whether it is related.
    font_size : int, default 20
        Font in the browser (px): the text's size in a browser, in pixels.
    lab_font_size : int, default 28
        Font in the lab (px): the text's size in pixels, under PsychoPy.

    Returns
    -------
    pathlib.Path
        The page.

    Raises
    ------
    InputError
        If a paragraph fits no screen, or a file that Replay did not write is in the way.

    Examples
    --------
    >>> texts = {"snow": ["Skiers fill the alpine resorts.", "Send the tax form today."]}
    >>> replay.write_experiment(texts, "experiment").name
    'experiment.html'
    """

def make_space(
    language: str,
    out: FilePath,
    *,
    keep: Iterable[str] = (),
    progress: Progress = ...,
) -> Space:
    """Makes a calibrated space for a language, and saves it for use as `space`.

    It needs the extra `languages`, and fetches an encoder of 470 MB from Hugging Face once.

    Parameters
    ----------
    language : str
        Its code, such as "de", or its English name.
    out : path
        It is word2vec text if the name ends in .txt or .vec.
    keep : iterable of str, optional
        Words to have besides the language's 50,000 commonest. They never leave this computer.
    progress : callable, optional
        Called with the share that is done and a few words. It may raise to cancel.

    Returns
    -------
    Space

    Raises
    ------
    InputError
        If the language is not offered, the extra is not installed, or the encoder cannot be had.

    Examples
    --------
    >>> replay.make_space("de", "de.npz")  # doctest: +SKIP
    """

def train_space(
    corpus: FilePath,
    out: FilePath,
    *,
    progress: Progress = ...,
    dimensions: int = ...,
    fold_in: Literal['centred', 'textbook'] = ...,
    seed: int = ...,
) -> Space:
    """Trains LSA on plain text, and saves it for use as `space`.

    Parameters
    ----------
    corpus : path
        A file, or a folder of .txt files.
    out : path
        It is word2vec text if the name ends in .txt or .vec.
    progress : callable, optional
        Called with the share that is done and a few words. It may raise to cancel.
    dimensions : int, default 300
        Dimensions: of the space.
    fold_in : {'centred', 'textbook'}, default 'centred'
        Fold-in: centred puts unrelated text at 0; textbook is plain LSA.
    seed : int, default 0
        Seed: for the solver's start.

    Returns
    -------
    Space

    Raises
    ------
    InputError
        If the corpus is too small for the dimensions.

    Examples
    --------
    >>> replay.train_space("corpus", "lsa.npz", dimensions=300)  # doctest: +SKIP
    """

def calibrate_space(
    vectors: FilePath,
    out: FilePath,
    *,
    corpus: FilePath | None = None,
    keep: Iterable[str] = (),
    progress: Progress = ...,
) -> Space:
    """Saves a copy of some word vectors on the paper's scale, where unrelated text scores 0.

    Parameters
    ----------
    vectors : path
    out : path
    corpus : path, optional
        Text in which to count the words. Without it, their order gives their frequencies.
    keep : iterable of str, optional
        Words to keep besides the first 200,000.
    progress : callable, optional
        Called with the share that is done and a few words. It may raise to cancel.

    Returns
    -------
    Space

    Raises
    ------
    InputError
        If the words are too few, or in alphabetical order with no corpus.

    Examples
    --------
    >>> replay.calibrate_space("cc.de.300.vec", "de.npz")  # doctest: +SKIP
    """

def design_stimuli(
    texts: FilePath | Texts,
    *,
    space: FilePath | Space = ...,
    slope: float = ...,
    intercept: float = ...,
    strong: float = ...,
    weak: float = ...,
) -> Design:
    """Scores candidate paragraphs against their goals, before anyone reads them.

    Parameters
    ----------
    texts : dict or path
        Each goal's paragraphs, or a file of them.
    space : FilePath | Space, default 'auto'
        Space: en, fr or a file of word vectors; auto is the bundled one that fits.
    slope : float, default -0.09
        Slope: the slope of Gap₀.
    intercept : float, default 1.768
        Intercept: Gap₀ at Rank 0.
    strong : float, default 0.25
        Strong above: a paragraph is strong above this sim.
    weak : float, default 0.05
        Weak below: a paragraph is weak below this sim.

    Returns
    -------
    Design
        Its `paragraphs` has each one's similarity, class and predicted stops, and its `curves` the
        similarity word by word.

    Raises
    ------
    InputError
        If there is no paragraph, or no space knows the words.

    Examples
    --------
    >>> texts = {"mountain tourism": ["Skiers fill the alpine resorts."]}
    >>> replay.design_stimuli(texts).paragraphs["class"].tolist()
    ['strong']
    """

def save_design(
    found: Design,
    folder: FilePath,
) -> None:
    """Writes paragraphs.csv and curves.csv.

    Parameters
    ----------
    found : Design
    folder : path

    Raises
    ------
    InputError
        If a file that Replay did not write is in the way.

    Examples
    --------
    >>> replay.save_design(replay.design_stimuli({"snow": ["The ice is cold."]}), "design")
    """

def figure(
    source: Source | Fit,
    out: FilePath | None = None,
    *,
    data: bool = False,
    progress: Progress = ...,
    participant: str | int = ...,
    trial: str | int = ...,
    screen: str | int = ...,
    showing: int = ...,
    where: str | Sequence[str] | Mapping[str, object] = ...,
    find: str = ...,
    only: Literal['all', 'between', 'checked', 'corrected', 'disagree', 'doubtful', 'excluded', 'finished', 'left-early', 'line-off', 'none', 'queue', 'starred', 'strong', 'weak'] = ...,
    sort: str = ...,
    descending: bool = ...,
    group: str = ...,
    paper: Literal['lopez-2', 'lopez-3', 'lopez-4', 'lopez-5', 'lopez-6', 'kantor-1'] = ...,
    style: FilePath = ...,
    save_style: FilePath = ...,
    panels: str | Sequence[Literal['page', 'timeline', 'gap', 'similarities', 'kantor', 'boundaries', 'heat', 'heat-all', 'heat-compare', 'readers', 'leaving', 'chance', 'effects', 'reader-effects', 'differences', 'median-stop', 'reproduction', 'survival', 'calibration', 'surprises', 'contrasts', 'conditions', 'choices', 'posterior', 'errors', 'counts', 'parameters', 'stops', 'lines', 'sensitivity']] = ...,
    fixation: int = ...,
    from_fixation: int = ...,
    width_mm: float = ...,
    height_mm: float = ...,
    dpi: int = ...,
    crop: Literal['paragraph', 'screen', 'text'] = ...,
    beside: bool = ...,
    layers: str | Sequence[Literal['picture', 'boxes', 'tints', 'window', 'fixations', 'saccades', 'coming', 'recorded', 'captions', 'stops']] = ...,
    numbers: bool = ...,
    fade: bool = ...,
    tint: str = ...,
    titles: bool = ...,
    wording: str | Sequence[str] | Mapping[str, str] = ...,
    caption: bool = ...,
    legends: bool = ...,
    letters: bool = ...,
    grey: bool = ...,
    font: str = ...,
    level: Literal['paragraphs', 'words'] = ...,
    measure: Literal['fixation_count', 'first_fixation', 'first_run', 'go_past', 'total_time', 'skipped', 'gaze_duration', 'regressions_in', 'regressions_out', 'processed_rank', 'first_pass_fixation', 'first_pass_count', 'single_fixation', 'rereading_time', 'run_count', 'second_run', 'last_run'] = ...,
    compare: str = ...,
    readers: str | Sequence[str] = ...,
    other_space: FilePath = ...,
    condition: Literal['all', 'between', 'none', 'strong', 'weak'] = ...,
    evidence: str | Sequence[str] = ...,
    control: str | Sequence[str] = ...,
    differs_by: str = ...,
    seed: int = ...,
    draws: int = ...,
    sensitivity: bool = ...,
    window_left: float = ...,
    window_right: float = ...,
    boxes: Literal['centred', 'space-after', 'space-before'] = ...,
    lines: Literal['auto', 'nearest'] = ...,
    reach_vertical: float = ...,
    reach_sideways: float = ...,
    short_fixations: Literal['drop', 'keep', 'merge'] = ...,
    shortest: float = ...,
    merge_within: float = ...,
    long_fixations: Literal['drop', 'keep'] = ...,
    longest: float = ...,
    glance: int = ...,
    finish_share: float = ...,
    ending_share: float = ...,
    ending_fixations: int = ...,
    space: FilePath | Space = ...,
    function_words: FilePath = ...,
    encoding: str = ...,
    rank: Literal['fixations', 'words'] = ...,
    slope: float = ...,
    intercept: float = ...,
    strong: float = ...,
    weak: float = ...,
    a: Fraction | float | str = ...,
    b: Fraction | float | str = ...,
    pi: Fraction | float | str = ...,
    success: float = ...,
    paragraph_events: Literal['relevance', 'sim'] = ...,
    regions: str = ...,
    exclude_screens: str | Sequence[str] = ...,
    exclude_participants: str | Sequence[str] = ...,
) -> Picture | None:
    """Saves or shows one figure, of the first screen that the keywords select.

    Parameters
    ----------
    source : Study, Analysis or Fit
        An analysis keeps its space and its trials. Settings not given stay as the source has them.
        A fit is drawn as it is, with any rules of your own.
    out : path, optional
        Its ending gives the format: .png, .svg, .pdf or .tiff.
    data : bool, default False
        Save each panel's numbers beside it.
    progress : callable, optional
        Called with the share that is done and a few words. It may raise to cancel.
    participant : str | int, default ''
        Participant: the participant.
    trial : str | int, default ''
        Trial: the trial.
    screen : str | int, default ''
        Screen: the screen.
    showing : int, default 0
        Showing: 2 for a screen's second showing in a trial.
    where : str | Sequence[str] | Mapping[str, object], default ()
        Where: NAME=VALUE: only the trials with that value of a variable; several values of
        one name are alternatives.
    find : str, default ''
        Find: words that the participant, trial, screen, goal, note, a paragraph's name or a
        variable must hold.
    only : {'all', 'between', 'checked', 'corrected', 'disagree', 'doubtful', 'excluded', 'finished', 'left-early', 'line-off', 'none', 'queue', 'starred', 'strong', 'weak'}, default 'all'
        Only: screens of one condition, with one mark, or where the rules disagree.
    sort : str, default 'none'
        Sort by: the order of the screens: participant, trial, screen, goal, place,
        paragraphs, fixations, condition, stop, gap_stop, kantor_stop, disagreement, error
        or a variable.
    descending : bool, default False
        Descending: reverse the order.
    group : str, default ''
        Group by: keep together the screens that share this; as for sorting.
    paper : {'lopez-2', 'lopez-3', 'lopez-4', 'lopez-5', 'lopez-6', 'kantor-1'}, default ''
        Paper's figure: one of the papers' own figures.
    style : FilePath, default ''
        Style: “journal” (no titles or drift stalks, a draft caption, 600 dpi), or a saved
        style's file.
    save_style : FilePath, default ''
        Save the style as: a .json file to keep this look in.
    panels : {'page', 'timeline', 'gap', 'similarities', 'kantor', 'boundaries', 'heat', 'heat-all', 'heat-compare', 'readers', 'leaving', 'chance', 'effects', 'reader-effects', 'differences', 'median-stop', 'reproduction', 'survival', 'calibration', 'surprises', 'contrasts', 'conditions', 'choices', 'posterior', 'errors', 'counts', 'parameters', 'stops', 'lines', 'sensitivity'}, default ('page', 'gap', 'kantor')
        Panels: the panels, in order.
    fixation : int, default 0
        At fixation: the moment to show; 0 is the whole screen.
    from_fixation : int, default 0
        From fixation: leave out the fixations before this.
    width_mm : float, default 174.0
        Width (mm): 84 is one column, and 174 is two.
    height_mm : float, default 0.0
        Height (mm): 0 is whatever the panels need.
    dpi : int, default 300
        Resolution (dpi): of PNG and TIFF.
    crop : {'paragraph', 'screen', 'text'}, default 'text'
        Crop to: how much of the screen to show.
    beside : bool, default False
        Page beside the plots: put the page in a row with the plots.
    layers : {'picture', 'boxes', 'tints', 'window', 'fixations', 'saccades', 'coming', 'recorded', 'captions', 'stops'}, default ('picture', 'tints', 'window', 'fixations', 'saccades', 'coming', 'recorded', 'captions', 'stops')
        Layers: what the page shows.
    numbers : bool, default False
        Fixation numbers: number the fixations.
    fade : bool, default True
        Fade old fixations: false to draw old fixations as strongly as the latest.
    tint : str, default ''
        Tint words by: a column of the stimuli, or a measure, in place of similarity.
    titles : bool, default True
        Titles: false to leave out the titles and subtitles.
    wording : str | Sequence[str] | Mapping[str, str], default ()
        Wording: PART=TEXT: your own words for title, subtitle, x, y, bar or a label's
        present words, as in b.title=Experiment 1; no text removes it.
    caption : bool, default False
        Draft caption: write a draft caption beside the figure.
    legends : bool, default True
        Legends: false to leave out the legends.
    letters : bool, default True
        Panel letters: false to leave out the letters a, b, c.
    grey : bool, default False
        Grey: shades of grey, for print.
    font : str, default ''
        Font: an installed font family, instead of the bundled one.
    level : {'paragraphs', 'words'}, default 'words'
        Searcher's level: what the searcher's events are.
    measure : {'fixation_count', 'first_fixation', 'first_run', 'go_past', 'total_time', 'skipped', 'gaze_duration', 'regressions_in', 'regressions_out', 'processed_rank', 'first_pass_fixation', 'first_pass_count', 'single_fixation', 'rereading_time', 'run_count', 'second_run', 'last_run'}, default 'total_time'
        Heat map of: the heat maps' measure.
    compare : str, default ''
        Compare by: the variable whose heat maps are compared: NAME, or NAME=A,B.
    readers : str | Sequence[str], default ()
        Readers: the participants in the readers panel.
    other_space : FilePath, default ''
        Other space: a second space, whose Gap is overlaid.
    condition : {'all', 'between', 'none', 'strong', 'weak'}, default 'strong'
        Condition: the first visits to fit.
    evidence : str | Sequence[str], default ()
        Evidence: a numeric column of the fixations or the words, to test as a rule.
    control : str | Sequence[str], default ()
        Control: a column of the fixations or the words, to hold constant in every model.
    differs_by : str, default ''
        Differs by: a variable: test whether each rule's effect differs with it.
    seed : int, default 0
        Seed: for the split, the folds and the bootstrap.
    draws : int, default 1000
        Bootstrap draws: bootstrap draws for the intervals.
    sensitivity : bool, default False
        Sensitivity: also fit under other settings, and with each text given another goal.
    window_left : float, default 4.0
        Window behind: characters left of the fixation point.
    window_right : float, default 8.0
        Window ahead: characters right of the fixation point.
    boxes : {'centred', 'space-after', 'space-before'}, default 'centred'
        Characters in a box: where a word's characters lie in its box.
    lines : {'auto', 'nearest'}, default 'auto'
        Lines: auto corrects vertical drift; nearest takes the nearest line.
    reach_vertical : float, default 1.5
        Reach up and down: line pitches beyond a paragraph's outer lines.
    reach_sideways : float, default 1.0
        Reach sideways: line pitches beyond a paragraph's characters.
    short_fixations : {'drop', 'keep', 'merge'}, default 'keep'
        Short fixations: what to do with fixations under the shortest duration.
    shortest : float, default 80.0
        Shortest: ms under which a fixation is short.
    merge_within : float, default 20.0
        Merge within: pixels to the neighbour merged into.
    long_fixations : {'drop', 'keep'}, default 'keep'
        Long fixations: what to do with fixations over the longest duration.
    longest : float, default 800.0
        Longest: ms over which a fixation is long.
    glance : int, default 2
        Longest glance: fixations on another paragraph that do not yet begin a visit.
    finish_share : float, default 0.75
        Finished from: a paragraph is finished from this share of words processed.
    ending_share : float, default 0.2
        The ending: the share of a paragraph's words that are its ending.
    ending_fixations : int, default 3
        Finished after: a visit's fixations in the ending that finish the paragraph.
    space : FilePath | Space, default 'auto'
        Space: en, fr or a file of word vectors; auto is the bundled one that fits.
    function_words : FilePath, default ''
        Function words: a file of words that are neutral for Kantor's searcher.
    encoding : str, default ''
        Encoding: of tables that are not Unicode, such as cp1250; else it is detected.
    rank : {'fixations', 'words'}, default 'fixations'
        Rank counts: fixations in the visit, or words processed in the paragraph.
    slope : float, default -0.09
        Slope: the slope of Gap₀.
    intercept : float, default 1.768
        Intercept: Gap₀ at Rank 0.
    strong : float, default 0.25
        Strong above: a paragraph is strong above this sim.
    weak : float, default 0.05
        Weak below: a paragraph is weak below this sim.
    a : Fraction | float | str, default 20
        a: successes in the searcher's prior.
    b : Fraction | float | str, default 10
        b: failures in the searcher's prior.
    pi : Fraction | float | str, default 1/2
        π: the searcher continues while the mean belief is above this.
    success : float, default 0.25
        Success from: a word is a success from this cosine with the goal.
    paragraph_events : {'relevance', 'sim'}, default 'sim'
        Judge paragraphs by: what makes a paragraph a success for the searcher.
    regions : str, default ''
        Regions: a column of the stimuli whose runs of one value are measured as wholes.
    exclude_screens : str | Sequence[str], default ()
        Exclude screens: by a measure of quality, as in "off_text>30".
    exclude_participants : str | Sequence[str], default ()
        Exclude participants: by a measure of quality, as in "calibration_error>1".

    Returns
    -------
    Picture or None
        Without `out`, a picture that a notebook shows.

    Raises
    ------
    InputError
        If nothing is selected, or an option belongs to a panel that the figure lacks.

    Warns
    -----
    StudyWarning
        If the page's words are too small to print.

    Examples
    --------
    >>> replay.figure(replay.load(), "a.svg", trial="01", fixation=12, panels="page,gap")
    """

def figures(
    source: Source | Fit,
    out: FilePath,
    format: str | None = None,
    *,
    data: bool = False,
    progress: Progress = ...,
    participant: str | int = ...,
    trial: str | int = ...,
    screen: str | int = ...,
    showing: int = ...,
    where: str | Sequence[str] | Mapping[str, object] = ...,
    find: str = ...,
    only: Literal['all', 'between', 'checked', 'corrected', 'disagree', 'doubtful', 'excluded', 'finished', 'left-early', 'line-off', 'none', 'queue', 'starred', 'strong', 'weak'] = ...,
    sort: str = ...,
    descending: bool = ...,
    group: str = ...,
    paper: Literal['lopez-2', 'lopez-3', 'lopez-4', 'lopez-5', 'lopez-6', 'kantor-1'] = ...,
    style: FilePath = ...,
    save_style: FilePath = ...,
    panels: str | Sequence[Literal['page', 'timeline', 'gap', 'similarities', 'kantor', 'boundaries', 'heat', 'heat-all', 'heat-compare', 'readers', 'leaving', 'chance', 'effects', 'reader-effects', 'differences', 'median-stop', 'reproduction', 'survival', 'calibration', 'surprises', 'contrasts', 'conditions', 'choices', 'posterior', 'errors', 'counts', 'parameters', 'stops', 'lines', 'sensitivity']] = ...,
    fixation: int = ...,
    from_fixation: int = ...,
    width_mm: float = ...,
    height_mm: float = ...,
    dpi: int = ...,
    crop: Literal['paragraph', 'screen', 'text'] = ...,
    beside: bool = ...,
    layers: str | Sequence[Literal['picture', 'boxes', 'tints', 'window', 'fixations', 'saccades', 'coming', 'recorded', 'captions', 'stops']] = ...,
    numbers: bool = ...,
    fade: bool = ...,
    tint: str = ...,
    titles: bool = ...,
    wording: str | Sequence[str] | Mapping[str, str] = ...,
    caption: bool = ...,
    legends: bool = ...,
    letters: bool = ...,
    grey: bool = ...,
    font: str = ...,
    level: Literal['paragraphs', 'words'] = ...,
    measure: Literal['fixation_count', 'first_fixation', 'first_run', 'go_past', 'total_time', 'skipped', 'gaze_duration', 'regressions_in', 'regressions_out', 'processed_rank', 'first_pass_fixation', 'first_pass_count', 'single_fixation', 'rereading_time', 'run_count', 'second_run', 'last_run'] = ...,
    compare: str = ...,
    readers: str | Sequence[str] = ...,
    other_space: FilePath = ...,
    condition: Literal['all', 'between', 'none', 'strong', 'weak'] = ...,
    evidence: str | Sequence[str] = ...,
    control: str | Sequence[str] = ...,
    differs_by: str = ...,
    seed: int = ...,
    draws: int = ...,
    sensitivity: bool = ...,
    window_left: float = ...,
    window_right: float = ...,
    boxes: Literal['centred', 'space-after', 'space-before'] = ...,
    lines: Literal['auto', 'nearest'] = ...,
    reach_vertical: float = ...,
    reach_sideways: float = ...,
    short_fixations: Literal['drop', 'keep', 'merge'] = ...,
    shortest: float = ...,
    merge_within: float = ...,
    long_fixations: Literal['drop', 'keep'] = ...,
    longest: float = ...,
    glance: int = ...,
    finish_share: float = ...,
    ending_share: float = ...,
    ending_fixations: int = ...,
    space: FilePath | Space = ...,
    function_words: FilePath = ...,
    encoding: str = ...,
    rank: Literal['fixations', 'words'] = ...,
    slope: float = ...,
    intercept: float = ...,
    strong: float = ...,
    weak: float = ...,
    a: Fraction | float | str = ...,
    b: Fraction | float | str = ...,
    pi: Fraction | float | str = ...,
    success: float = ...,
    paragraph_events: Literal['relevance', 'sim'] = ...,
    regions: str = ...,
    exclude_screens: str | Sequence[str] = ...,
    exclude_participants: str | Sequence[str] = ...,
) -> list[Path]:
    """Saves a figure of every screen that the keywords select.

    Parameters
    ----------
    source : Study, Analysis or Fit
        An analysis keeps its space and its trials. Settings not given stay as the source has them.
        A fit is drawn as it is, with any rules of your own.
    out : path
        A folder; or one booklet, if it ends in .pdf.
    format : {'png', 'svg', 'pdf', 'tiff'}, optional
        Of the files in a folder; PNG by default.
    data : bool, default False
        Save each panel's numbers beside each file.
    progress : callable, optional
        Called with the share that is done and a few words. It may raise to cancel.
    participant : str | int, default ''
        Participant: the participant.
    trial : str | int, default ''
        Trial: the trial.
    screen : str | int, default ''
        Screen: the screen.
    showing : int, default 0
        Showing: 2 for a screen's second showing in a trial.
    where : str | Sequence[str] | Mapping[str, object], default ()
        Where: NAME=VALUE: only the trials with that value of a variable; several values of
        one name are alternatives.
    find : str, default ''
        Find: words that the participant, trial, screen, goal, note, a paragraph's name or a
        variable must hold.
    only : {'all', 'between', 'checked', 'corrected', 'disagree', 'doubtful', 'excluded', 'finished', 'left-early', 'line-off', 'none', 'queue', 'starred', 'strong', 'weak'}, default 'all'
        Only: screens of one condition, with one mark, or where the rules disagree.
    sort : str, default 'none'
        Sort by: the order of the screens: participant, trial, screen, goal, place,
        paragraphs, fixations, condition, stop, gap_stop, kantor_stop, disagreement, error
        or a variable.
    descending : bool, default False
        Descending: reverse the order.
    group : str, default ''
        Group by: keep together the screens that share this; as for sorting.
    paper : {'lopez-2', 'lopez-3', 'lopez-4', 'lopez-5', 'lopez-6', 'kantor-1'}, default ''
        Paper's figure: one of the papers' own figures.
    style : FilePath, default ''
        Style: “journal” (no titles or drift stalks, a draft caption, 600 dpi), or a saved
        style's file.
    save_style : FilePath, default ''
        Save the style as: a .json file to keep this look in.
    panels : {'page', 'timeline', 'gap', 'similarities', 'kantor', 'boundaries', 'heat', 'heat-all', 'heat-compare', 'readers', 'leaving', 'chance', 'effects', 'reader-effects', 'differences', 'median-stop', 'reproduction', 'survival', 'calibration', 'surprises', 'contrasts', 'conditions', 'choices', 'posterior', 'errors', 'counts', 'parameters', 'stops', 'lines', 'sensitivity'}, default ('page', 'gap', 'kantor')
        Panels: the panels, in order.
    fixation : int, default 0
        At fixation: the moment to show; 0 is the whole screen.
    from_fixation : int, default 0
        From fixation: leave out the fixations before this.
    width_mm : float, default 174.0
        Width (mm): 84 is one column, and 174 is two.
    height_mm : float, default 0.0
        Height (mm): 0 is whatever the panels need.
    dpi : int, default 300
        Resolution (dpi): of PNG and TIFF.
    crop : {'paragraph', 'screen', 'text'}, default 'text'
        Crop to: how much of the screen to show.
    beside : bool, default False
        Page beside the plots: put the page in a row with the plots.
    layers : {'picture', 'boxes', 'tints', 'window', 'fixations', 'saccades', 'coming', 'recorded', 'captions', 'stops'}, default ('picture', 'tints', 'window', 'fixations', 'saccades', 'coming', 'recorded', 'captions', 'stops')
        Layers: what the page shows.
    numbers : bool, default False
        Fixation numbers: number the fixations.
    fade : bool, default True
        Fade old fixations: false to draw old fixations as strongly as the latest.
    tint : str, default ''
        Tint words by: a column of the stimuli, or a measure, in place of similarity.
    titles : bool, default True
        Titles: false to leave out the titles and subtitles.
    wording : str | Sequence[str] | Mapping[str, str], default ()
        Wording: PART=TEXT: your own words for title, subtitle, x, y, bar or a label's
        present words, as in b.title=Experiment 1; no text removes it.
    caption : bool, default False
        Draft caption: write a draft caption beside the figure.
    legends : bool, default True
        Legends: false to leave out the legends.
    letters : bool, default True
        Panel letters: false to leave out the letters a, b, c.
    grey : bool, default False
        Grey: shades of grey, for print.
    font : str, default ''
        Font: an installed font family, instead of the bundled one.
    level : {'paragraphs', 'words'}, default 'words'
        Searcher's level: what the searcher's events are.
    measure : {'fixation_count', 'first_fixation', 'first_run', 'go_past', 'total_time', 'skipped', 'gaze_duration', 'regressions_in', 'regressions_out', 'processed_rank', 'first_pass_fixation', 'first_pass_count', 'single_fixation', 'rereading_time', 'run_count', 'second_run', 'last_run'}, default 'total_time'
        Heat map of: the heat maps' measure.
    compare : str, default ''
        Compare by: the variable whose heat maps are compared: NAME, or NAME=A,B.
    readers : str | Sequence[str], default ()
        Readers: the participants in the readers panel.
    other_space : FilePath, default ''
        Other space: a second space, whose Gap is overlaid.
    condition : {'all', 'between', 'none', 'strong', 'weak'}, default 'strong'
        Condition: the first visits to fit.
    evidence : str | Sequence[str], default ()
        Evidence: a numeric column of the fixations or the words, to test as a rule.
    control : str | Sequence[str], default ()
        Control: a column of the fixations or the words, to hold constant in every model.
    differs_by : str, default ''
        Differs by: a variable: test whether each rule's effect differs with it.
    seed : int, default 0
        Seed: for the split, the folds and the bootstrap.
    draws : int, default 1000
        Bootstrap draws: bootstrap draws for the intervals.
    sensitivity : bool, default False
        Sensitivity: also fit under other settings, and with each text given another goal.
    window_left : float, default 4.0
        Window behind: characters left of the fixation point.
    window_right : float, default 8.0
        Window ahead: characters right of the fixation point.
    boxes : {'centred', 'space-after', 'space-before'}, default 'centred'
        Characters in a box: where a word's characters lie in its box.
    lines : {'auto', 'nearest'}, default 'auto'
        Lines: auto corrects vertical drift; nearest takes the nearest line.
    reach_vertical : float, default 1.5
        Reach up and down: line pitches beyond a paragraph's outer lines.
    reach_sideways : float, default 1.0
        Reach sideways: line pitches beyond a paragraph's characters.
    short_fixations : {'drop', 'keep', 'merge'}, default 'keep'
        Short fixations: what to do with fixations under the shortest duration.
    shortest : float, default 80.0
        Shortest: ms under which a fixation is short.
    merge_within : float, default 20.0
        Merge within: pixels to the neighbour merged into.
    long_fixations : {'drop', 'keep'}, default 'keep'
        Long fixations: what to do with fixations over the longest duration.
    longest : float, default 800.0
        Longest: ms over which a fixation is long.
    glance : int, default 2
        Longest glance: fixations on another paragraph that do not yet begin a visit.
    finish_share : float, default 0.75
        Finished from: a paragraph is finished from this share of words processed.
    ending_share : float, default 0.2
        The ending: the share of a paragraph's words that are its ending.
    ending_fixations : int, default 3
        Finished after: a visit's fixations in the ending that finish the paragraph.
    space : FilePath | Space, default 'auto'
        Space: en, fr or a file of word vectors; auto is the bundled one that fits.
    function_words : FilePath, default ''
        Function words: a file of words that are neutral for Kantor's searcher.
    encoding : str, default ''
        Encoding: of tables that are not Unicode, such as cp1250; else it is detected.
    rank : {'fixations', 'words'}, default 'fixations'
        Rank counts: fixations in the visit, or words processed in the paragraph.
    slope : float, default -0.09
        Slope: the slope of Gap₀.
    intercept : float, default 1.768
        Intercept: Gap₀ at Rank 0.
    strong : float, default 0.25
        Strong above: a paragraph is strong above this sim.
    weak : float, default 0.05
        Weak below: a paragraph is weak below this sim.
    a : Fraction | float | str, default 20
        a: successes in the searcher's prior.
    b : Fraction | float | str, default 10
        b: failures in the searcher's prior.
    pi : Fraction | float | str, default 1/2
        π: the searcher continues while the mean belief is above this.
    success : float, default 0.25
        Success from: a word is a success from this cosine with the goal.
    paragraph_events : {'relevance', 'sim'}, default 'sim'
        Judge paragraphs by: what makes a paragraph a success for the searcher.
    regions : str, default ''
        Regions: a column of the stimuli whose runs of one value are measured as wholes.
    exclude_screens : str | Sequence[str], default ()
        Exclude screens: by a measure of quality, as in "off_text>30".
    exclude_participants : str | Sequence[str], default ()
        Exclude participants: by a measure of quality, as in "calibration_error>1".

    Returns
    -------
    list of pathlib.Path

    Raises
    ------
    InputError
        If nothing is selected, or an option does not apply.

    Examples
    --------
    >>> len(replay.figures(replay.load(), "figures", "svg", participant="sim01", trial="01"))
    6
    """

def video(
    source: Source | Fit,
    out: FilePath,
    *,
    progress: Progress = ...,
    speed: float = ...,
    fps: int = ...,
    width_px: int = ...,
    slides: bool = ...,
    participant: str | int = ...,
    trial: str | int = ...,
    screen: str | int = ...,
    showing: int = ...,
    where: str | Sequence[str] | Mapping[str, object] = ...,
    find: str = ...,
    only: Literal['all', 'between', 'checked', 'corrected', 'disagree', 'doubtful', 'excluded', 'finished', 'left-early', 'line-off', 'none', 'queue', 'starred', 'strong', 'weak'] = ...,
    sort: str = ...,
    descending: bool = ...,
    group: str = ...,
    paper: Literal['lopez-2', 'lopez-3', 'lopez-4', 'lopez-5', 'lopez-6', 'kantor-1'] = ...,
    style: FilePath = ...,
    save_style: FilePath = ...,
    panels: str | Sequence[Literal['page', 'timeline', 'gap', 'similarities', 'kantor', 'boundaries', 'heat', 'heat-all', 'heat-compare', 'readers', 'leaving', 'chance', 'effects', 'reader-effects', 'differences', 'median-stop', 'reproduction', 'survival', 'calibration', 'surprises', 'contrasts', 'conditions', 'choices', 'posterior', 'errors', 'counts', 'parameters', 'stops', 'lines', 'sensitivity']] = ...,
    fixation: int = ...,
    from_fixation: int = ...,
    crop: Literal['paragraph', 'screen', 'text'] = ...,
    beside: bool = ...,
    layers: str | Sequence[Literal['picture', 'boxes', 'tints', 'window', 'fixations', 'saccades', 'coming', 'recorded', 'captions', 'stops']] = ...,
    numbers: bool = ...,
    fade: bool = ...,
    tint: str = ...,
    titles: bool = ...,
    wording: str | Sequence[str] | Mapping[str, str] = ...,
    legends: bool = ...,
    grey: bool = ...,
    font: str = ...,
    level: Literal['paragraphs', 'words'] = ...,
    measure: Literal['fixation_count', 'first_fixation', 'first_run', 'go_past', 'total_time', 'skipped', 'gaze_duration', 'regressions_in', 'regressions_out', 'processed_rank', 'first_pass_fixation', 'first_pass_count', 'single_fixation', 'rereading_time', 'run_count', 'second_run', 'last_run'] = ...,
    compare: str = ...,
    readers: str | Sequence[str] = ...,
    other_space: FilePath = ...,
    condition: Literal['all', 'between', 'none', 'strong', 'weak'] = ...,
    evidence: str | Sequence[str] = ...,
    control: str | Sequence[str] = ...,
    differs_by: str = ...,
    seed: int = ...,
    draws: int = ...,
    sensitivity: bool = ...,
    window_left: float = ...,
    window_right: float = ...,
    boxes: Literal['centred', 'space-after', 'space-before'] = ...,
    lines: Literal['auto', 'nearest'] = ...,
    reach_vertical: float = ...,
    reach_sideways: float = ...,
    short_fixations: Literal['drop', 'keep', 'merge'] = ...,
    shortest: float = ...,
    merge_within: float = ...,
    long_fixations: Literal['drop', 'keep'] = ...,
    longest: float = ...,
    glance: int = ...,
    finish_share: float = ...,
    ending_share: float = ...,
    ending_fixations: int = ...,
    space: FilePath | Space = ...,
    function_words: FilePath = ...,
    encoding: str = ...,
    rank: Literal['fixations', 'words'] = ...,
    slope: float = ...,
    intercept: float = ...,
    strong: float = ...,
    weak: float = ...,
    a: Fraction | float | str = ...,
    b: Fraction | float | str = ...,
    pi: Fraction | float | str = ...,
    success: float = ...,
    paragraph_events: Literal['relevance', 'sim'] = ...,
    regions: str = ...,
    exclude_screens: str | Sequence[str] = ...,
    exclude_participants: str | Sequence[str] = ...,
) -> int:
    """Saves the replay of the first screen that the keywords select.

    Parameters
    ----------
    source : Study, Analysis or Fit
        An analysis keeps its space and its trials. Settings not given stay as the source has them.
        A fit is drawn as it is, with any rules of your own.
    out : path
        It ends in .mp4 or .gif.
    progress : callable, optional
        Called with the share that is done and a few words. It may raise to cancel.
    speed : float, default 1.0
        Speed: 1 is real time.
    fps : int, default 25
        Frames a second: at most 50 for GIF.
    width_px : int, default 1280
        Width (px): the video's width.
    slides : bool, default False
        16:9, for slides: fill a 16:9 frame, with large labels.
    participant : str | int, default ''
        Participant: the participant.
    trial : str | int, default ''
        Trial: the trial.
    screen : str | int, default ''
        Screen: the screen.
    showing : int, default 0
        Showing: 2 for a screen's second showing in a trial.
    where : str | Sequence[str] | Mapping[str, object], default ()
        Where: NAME=VALUE: only the trials with that value of a variable; several values of
        one name are alternatives.
    find : str, default ''
        Find: words that the participant, trial, screen, goal, note, a paragraph's name or a
        variable must hold.
    only : {'all', 'between', 'checked', 'corrected', 'disagree', 'doubtful', 'excluded', 'finished', 'left-early', 'line-off', 'none', 'queue', 'starred', 'strong', 'weak'}, default 'all'
        Only: screens of one condition, with one mark, or where the rules disagree.
    sort : str, default 'none'
        Sort by: the order of the screens: participant, trial, screen, goal, place,
        paragraphs, fixations, condition, stop, gap_stop, kantor_stop, disagreement, error
        or a variable.
    descending : bool, default False
        Descending: reverse the order.
    group : str, default ''
        Group by: keep together the screens that share this; as for sorting.
    paper : {'lopez-2', 'lopez-3', 'lopez-4', 'lopez-5', 'lopez-6', 'kantor-1'}, default ''
        Paper's figure: one of the papers' own figures.
    style : FilePath, default ''
        Style: “journal” (no titles or drift stalks, a draft caption, 600 dpi), or a saved
        style's file.
    save_style : FilePath, default ''
        Save the style as: a .json file to keep this look in.
    panels : {'page', 'timeline', 'gap', 'similarities', 'kantor', 'boundaries', 'heat', 'heat-all', 'heat-compare', 'readers', 'leaving', 'chance', 'effects', 'reader-effects', 'differences', 'median-stop', 'reproduction', 'survival', 'calibration', 'surprises', 'contrasts', 'conditions', 'choices', 'posterior', 'errors', 'counts', 'parameters', 'stops', 'lines', 'sensitivity'}, default ('page', 'gap', 'kantor')
        Panels: the panels, in order.
    fixation : int, default 0
        At fixation: the moment to show; 0 is the whole screen.
    from_fixation : int, default 0
        From fixation: leave out the fixations before this.
    crop : {'paragraph', 'screen', 'text'}, default 'text'
        Crop to: how much of the screen to show.
    beside : bool, default False
        Page beside the plots: put the page in a row with the plots.
    layers : {'picture', 'boxes', 'tints', 'window', 'fixations', 'saccades', 'coming', 'recorded', 'captions', 'stops'}, default ('picture', 'tints', 'window', 'fixations', 'saccades', 'coming', 'recorded', 'captions', 'stops')
        Layers: what the page shows.
    numbers : bool, default False
        Fixation numbers: number the fixations.
    fade : bool, default True
        Fade old fixations: false to draw old fixations as strongly as the latest.
    tint : str, default ''
        Tint words by: a column of the stimuli, or a measure, in place of similarity.
    titles : bool, default True
        Titles: false to leave out the titles and subtitles.
    wording : str | Sequence[str] | Mapping[str, str], default ()
        Wording: PART=TEXT: your own words for title, subtitle, x, y, bar or a label's
        present words, as in b.title=Experiment 1; no text removes it.
    legends : bool, default True
        Legends: false to leave out the legends.
    grey : bool, default False
        Grey: shades of grey, for print.
    font : str, default ''
        Font: an installed font family, instead of the bundled one.
    level : {'paragraphs', 'words'}, default 'words'
        Searcher's level: what the searcher's events are.
    measure : {'fixation_count', 'first_fixation', 'first_run', 'go_past', 'total_time', 'skipped', 'gaze_duration', 'regressions_in', 'regressions_out', 'processed_rank', 'first_pass_fixation', 'first_pass_count', 'single_fixation', 'rereading_time', 'run_count', 'second_run', 'last_run'}, default 'total_time'
        Heat map of: the heat maps' measure.
    compare : str, default ''
        Compare by: the variable whose heat maps are compared: NAME, or NAME=A,B.
    readers : str | Sequence[str], default ()
        Readers: the participants in the readers panel.
    other_space : FilePath, default ''
        Other space: a second space, whose Gap is overlaid.
    condition : {'all', 'between', 'none', 'strong', 'weak'}, default 'strong'
        Condition: the first visits to fit.
    evidence : str | Sequence[str], default ()
        Evidence: a numeric column of the fixations or the words, to test as a rule.
    control : str | Sequence[str], default ()
        Control: a column of the fixations or the words, to hold constant in every model.
    differs_by : str, default ''
        Differs by: a variable: test whether each rule's effect differs with it.
    seed : int, default 0
        Seed: for the split, the folds and the bootstrap.
    draws : int, default 1000
        Bootstrap draws: bootstrap draws for the intervals.
    sensitivity : bool, default False
        Sensitivity: also fit under other settings, and with each text given another goal.
    window_left : float, default 4.0
        Window behind: characters left of the fixation point.
    window_right : float, default 8.0
        Window ahead: characters right of the fixation point.
    boxes : {'centred', 'space-after', 'space-before'}, default 'centred'
        Characters in a box: where a word's characters lie in its box.
    lines : {'auto', 'nearest'}, default 'auto'
        Lines: auto corrects vertical drift; nearest takes the nearest line.
    reach_vertical : float, default 1.5
        Reach up and down: line pitches beyond a paragraph's outer lines.
    reach_sideways : float, default 1.0
        Reach sideways: line pitches beyond a paragraph's characters.
    short_fixations : {'drop', 'keep', 'merge'}, default 'keep'
        Short fixations: what to do with fixations under the shortest duration.
    shortest : float, default 80.0
        Shortest: ms under which a fixation is short.
    merge_within : float, default 20.0
        Merge within: pixels to the neighbour merged into.
    long_fixations : {'drop', 'keep'}, default 'keep'
        Long fixations: what to do with fixations over the longest duration.
    longest : float, default 800.0
        Longest: ms over which a fixation is long.
    glance : int, default 2
        Longest glance: fixations on another paragraph that do not yet begin a visit.
    finish_share : float, default 0.75
        Finished from: a paragraph is finished from this share of words processed.
    ending_share : float, default 0.2
        The ending: the share of a paragraph's words that are its ending.
    ending_fixations : int, default 3
        Finished after: a visit's fixations in the ending that finish the paragraph.
    space : FilePath | Space, default 'auto'
        Space: en, fr or a file of word vectors; auto is the bundled one that fits.
    function_words : FilePath, default ''
        Function words: a file of words that are neutral for Kantor's searcher.
    encoding : str, default ''
        Encoding: of tables that are not Unicode, such as cp1250; else it is detected.
    rank : {'fixations', 'words'}, default 'fixations'
        Rank counts: fixations in the visit, or words processed in the paragraph.
    slope : float, default -0.09
        Slope: the slope of Gap₀.
    intercept : float, default 1.768
        Intercept: Gap₀ at Rank 0.
    strong : float, default 0.25
        Strong above: a paragraph is strong above this sim.
    weak : float, default 0.05
        Weak below: a paragraph is weak below this sim.
    a : Fraction | float | str, default 20
        a: successes in the searcher's prior.
    b : Fraction | float | str, default 10
        b: failures in the searcher's prior.
    pi : Fraction | float | str, default 1/2
        π: the searcher continues while the mean belief is above this.
    success : float, default 0.25
        Success from: a word is a success from this cosine with the goal.
    paragraph_events : {'relevance', 'sim'}, default 'sim'
        Judge paragraphs by: what makes a paragraph a success for the searcher.
    regions : str, default ''
        Regions: a column of the stimuli whose runs of one value are measured as wholes.
    exclude_screens : str | Sequence[str], default ()
        Exclude screens: by a measure of quality, as in "off_text>30".
    exclude_participants : str | Sequence[str], default ()
        Exclude participants: by a measure of quality, as in "calibration_error>1".

    Returns
    -------
    int
        The number of frames.

    Raises
    ------
    InputError
        If nothing is selected, or an option does not apply.

    Examples
    --------
    >>> frames = replay.video(replay.load(), "replay.mp4", speed=8, width_px=480)
    """

def share(
    source: Source,
    out: FilePath | None = None,
    *,
    progress: Progress = ...,
    all: bool = ...,
    anonymous: bool = ...,
    participant: str | int = ...,
    trial: str | int = ...,
    screen: str | int = ...,
    showing: int = ...,
    where: str | Sequence[str] | Mapping[str, object] = ...,
    find: str = ...,
    only: Literal['all', 'between', 'checked', 'corrected', 'disagree', 'doubtful', 'excluded', 'finished', 'left-early', 'line-off', 'none', 'queue', 'starred', 'strong', 'weak'] = ...,
    sort: str = ...,
    descending: bool = ...,
    group: str = ...,
    panels: str | Sequence[Literal['page', 'timeline', 'gap', 'similarities', 'kantor', 'boundaries', 'heat', 'heat-all', 'heat-compare', 'readers', 'leaving', 'chance', 'effects', 'reader-effects', 'differences', 'median-stop', 'reproduction', 'survival', 'calibration', 'surprises', 'contrasts', 'conditions', 'choices', 'posterior', 'errors', 'counts', 'parameters', 'stops', 'lines', 'sensitivity']] = ...,
    layers: str | Sequence[Literal['picture', 'boxes', 'tints', 'window', 'fixations', 'saccades', 'coming', 'recorded', 'captions', 'stops']] = ...,
    numbers: bool = ...,
    fade: bool = ...,
    tint: str = ...,
    level: Literal['paragraphs', 'words'] = ...,
    window_left: float = ...,
    window_right: float = ...,
    boxes: Literal['centred', 'space-after', 'space-before'] = ...,
    lines: Literal['auto', 'nearest'] = ...,
    reach_vertical: float = ...,
    reach_sideways: float = ...,
    short_fixations: Literal['drop', 'keep', 'merge'] = ...,
    shortest: float = ...,
    merge_within: float = ...,
    long_fixations: Literal['drop', 'keep'] = ...,
    longest: float = ...,
    glance: int = ...,
    finish_share: float = ...,
    ending_share: float = ...,
    ending_fixations: int = ...,
    space: FilePath | Space = ...,
    function_words: FilePath = ...,
    encoding: str = ...,
    rank: Literal['fixations', 'words'] = ...,
    slope: float = ...,
    intercept: float = ...,
    strong: float = ...,
    weak: float = ...,
    a: Fraction | float | str = ...,
    b: Fraction | float | str = ...,
    pi: Fraction | float | str = ...,
    success: float = ...,
    paragraph_events: Literal['relevance', 'sim'] = ...,
    regions: str = ...,
    exclude_screens: str | Sequence[str] = ...,
    exclude_participants: str | Sequence[str] = ...,
) -> SharedReplay:
    """Makes the replay into one web page, which plays in any browser with no network.

    It holds the selected screens of the first trial that has any; or, with `all`, every one.

    Parameters
    ----------
    source : Study or Analysis
        An analysis keeps its space and its trials. Settings not given stay as the source has them.
    out : path, optional
        Where to save it. It ends in .html.
    progress : callable, optional
        Called with the share that is done and a few words. It may raise to cancel.
    all : bool, default False
        All selected screens: hold every selected screen, not just one trial's.
    anonymous : bool, default False
        Numbers in place of names: replace the names of participants, trials and screens by
        numbers.
    participant : str | int, default ''
        Participant: the participant.
    trial : str | int, default ''
        Trial: the trial.
    screen : str | int, default ''
        Screen: the screen.
    showing : int, default 0
        Showing: 2 for a screen's second showing in a trial.
    where : str | Sequence[str] | Mapping[str, object], default ()
        Where: NAME=VALUE: only the trials with that value of a variable; several values of
        one name are alternatives.
    find : str, default ''
        Find: words that the participant, trial, screen, goal, note, a paragraph's name or a
        variable must hold.
    only : {'all', 'between', 'checked', 'corrected', 'disagree', 'doubtful', 'excluded', 'finished', 'left-early', 'line-off', 'none', 'queue', 'starred', 'strong', 'weak'}, default 'all'
        Only: screens of one condition, with one mark, or where the rules disagree.
    sort : str, default 'none'
        Sort by: the order of the screens: participant, trial, screen, goal, place,
        paragraphs, fixations, condition, stop, gap_stop, kantor_stop, disagreement, error
        or a variable.
    descending : bool, default False
        Descending: reverse the order.
    group : str, default ''
        Group by: keep together the screens that share this; as for sorting.
    panels : {'page', 'timeline', 'gap', 'similarities', 'kantor', 'boundaries', 'heat', 'heat-all', 'heat-compare', 'readers', 'leaving', 'chance', 'effects', 'reader-effects', 'differences', 'median-stop', 'reproduction', 'survival', 'calibration', 'surprises', 'contrasts', 'conditions', 'choices', 'posterior', 'errors', 'counts', 'parameters', 'stops', 'lines', 'sensitivity'}, default ('page', 'gap', 'kantor')
        Panels: the panels, in order.
    layers : {'picture', 'boxes', 'tints', 'window', 'fixations', 'saccades', 'coming', 'recorded', 'captions', 'stops'}, default ('picture', 'tints', 'window', 'fixations', 'saccades', 'coming', 'recorded', 'captions', 'stops')
        Layers: what the page shows.
    numbers : bool, default False
        Fixation numbers: number the fixations.
    fade : bool, default True
        Fade old fixations: false to draw old fixations as strongly as the latest.
    tint : str, default ''
        Tint words by: a column of the stimuli, or a measure, in place of similarity.
    level : {'paragraphs', 'words'}, default 'words'
        Searcher's level: what the searcher's events are.
    window_left : float, default 4.0
        Window behind: characters left of the fixation point.
    window_right : float, default 8.0
        Window ahead: characters right of the fixation point.
    boxes : {'centred', 'space-after', 'space-before'}, default 'centred'
        Characters in a box: where a word's characters lie in its box.
    lines : {'auto', 'nearest'}, default 'auto'
        Lines: auto corrects vertical drift; nearest takes the nearest line.
    reach_vertical : float, default 1.5
        Reach up and down: line pitches beyond a paragraph's outer lines.
    reach_sideways : float, default 1.0
        Reach sideways: line pitches beyond a paragraph's characters.
    short_fixations : {'drop', 'keep', 'merge'}, default 'keep'
        Short fixations: what to do with fixations under the shortest duration.
    shortest : float, default 80.0
        Shortest: ms under which a fixation is short.
    merge_within : float, default 20.0
        Merge within: pixels to the neighbour merged into.
    long_fixations : {'drop', 'keep'}, default 'keep'
        Long fixations: what to do with fixations over the longest duration.
    longest : float, default 800.0
        Longest: ms over which a fixation is long.
    glance : int, default 2
        Longest glance: fixations on another paragraph that do not yet begin a visit.
    finish_share : float, default 0.75
        Finished from: a paragraph is finished from this share of words processed.
    ending_share : float, default 0.2
        The ending: the share of a paragraph's words that are its ending.
    ending_fixations : int, default 3
        Finished after: a visit's fixations in the ending that finish the paragraph.
    space : FilePath | Space, default 'auto'
        Space: en, fr or a file of word vectors; auto is the bundled one that fits.
    function_words : FilePath, default ''
        Function words: a file of words that are neutral for Kantor's searcher.
    encoding : str, default ''
        Encoding: of tables that are not Unicode, such as cp1250; else it is detected.
    rank : {'fixations', 'words'}, default 'fixations'
        Rank counts: fixations in the visit, or words processed in the paragraph.
    slope : float, default -0.09
        Slope: the slope of Gap₀.
    intercept : float, default 1.768
        Intercept: Gap₀ at Rank 0.
    strong : float, default 0.25
        Strong above: a paragraph is strong above this sim.
    weak : float, default 0.05
        Weak below: a paragraph is weak below this sim.
    a : Fraction | float | str, default 20
        a: successes in the searcher's prior.
    b : Fraction | float | str, default 10
        b: failures in the searcher's prior.
    pi : Fraction | float | str, default 1/2
        π: the searcher continues while the mean belief is above this.
    success : float, default 0.25
        Success from: a word is a success from this cosine with the goal.
    paragraph_events : {'relevance', 'sim'}, default 'sim'
        Judge paragraphs by: what makes a paragraph a success for the searcher.
    regions : str, default ''
        Regions: a column of the stimuli whose runs of one value are measured as wholes.
    exclude_screens : str | Sequence[str], default ()
        Exclude screens: by a measure of quality, as in "off_text>30".
    exclude_participants : str | Sequence[str], default ()
        Exclude participants: by a measure of quality, as in "calibration_error>1".

    Returns
    -------
    SharedReplay
        It plays in a notebook's cell.

    Raises
    ------
    InputError
        If nothing is selected, or more than 2,000 screens, 50,000 fixations or 50 MB.

    Examples
    --------
    >>> replay.share(replay.load(), "replay.html", participant="sim01", trial="01").screens
    6
    """

def save_fit(
    fit: Fit,
    folder: FilePath,
    *,
    progress: Progress = ...,
) -> None:
    """Writes fit.json, methods.txt, the tables, and each figure as PDF and PNG.

    Parameters
    ----------
    fit : Fit
    folder : path
    progress : callable, optional
        Called with the share that is done and a few words. It may raise to cancel.

    Raises
    ------
    InputError
        If a file that Replay did not write is in the way.

    Examples
    --------
    >>> replay.save_fit(replay.fit(replay.load(), draws=20), "fit")
    """

def report(
    source: Source,
    out: FilePath,
    *,
    progress: Progress = ...,
    title: str = ...,
    page_size: Literal['A4', 'Letter'] = ...,
    fit: bool = ...,
    where: str | Sequence[str] | Mapping[str, object] = ...,
    condition: Literal['all', 'between', 'none', 'strong', 'weak'] = ...,
    evidence: str | Sequence[str] = ...,
    control: str | Sequence[str] = ...,
    differs_by: str = ...,
    by: str = ...,
    seed: int = ...,
    draws: int = ...,
    sensitivity: bool = ...,
    window_left: float = ...,
    window_right: float = ...,
    boxes: Literal['centred', 'space-after', 'space-before'] = ...,
    lines: Literal['auto', 'nearest'] = ...,
    reach_vertical: float = ...,
    reach_sideways: float = ...,
    short_fixations: Literal['drop', 'keep', 'merge'] = ...,
    shortest: float = ...,
    merge_within: float = ...,
    long_fixations: Literal['drop', 'keep'] = ...,
    longest: float = ...,
    glance: int = ...,
    finish_share: float = ...,
    ending_share: float = ...,
    ending_fixations: int = ...,
    space: FilePath | Space = ...,
    function_words: FilePath = ...,
    encoding: str = ...,
    rank: Literal['fixations', 'words'] = ...,
    slope: float = ...,
    intercept: float = ...,
    strong: float = ...,
    weak: float = ...,
    a: Fraction | float | str = ...,
    b: Fraction | float | str = ...,
    pi: Fraction | float | str = ...,
    success: float = ...,
    paragraph_events: Literal['relevance', 'sim'] = ...,
    regions: str = ...,
    exclude_screens: str | Sequence[str] = ...,
    exclude_participants: str | Sequence[str] = ...,
) -> int:
    """Writes one PDF: participants, quality, exclusions, measures, the fit, settings and methods.

    Parameters
    ----------
    source : Study or Analysis
        An analysis keeps its space and its trials. Settings not given stay as the source has them.
    out : path
        It ends in .pdf.
    progress : callable, optional
        Called with the share that is done and a few words. It may raise to cancel.
    title : str, default ''
        Title: the report's title; else the study's folder.
    page_size : {'A4', 'Letter'}, default 'A4'
        Page size: the paper.
    fit : bool, default True
        Fit the stopping rules: false to leave out the fit.
    where : str | Sequence[str] | Mapping[str, object], default ()
        Where: NAME=VALUE: only the trials with that value of a variable; several values of
        one name are alternatives.
    condition : {'all', 'between', 'none', 'strong', 'weak'}, default 'strong'
        Condition: the first visits to fit.
    evidence : str | Sequence[str], default ()
        Evidence: a numeric column of the fixations or the words, to test as a rule.
    control : str | Sequence[str], default ()
        Control: a column of the fixations or the words, to hold constant in every model.
    differs_by : str, default ''
        Differs by: a variable: test whether each rule's effect differs with it.
    by : str, default ''
        By: a variable: also fit each of its values apart.
    seed : int, default 0
        Seed: for the split, the folds and the bootstrap.
    draws : int, default 1000
        Bootstrap draws: bootstrap draws for the intervals.
    sensitivity : bool, default False
        Sensitivity: also fit under other settings, and with each text given another goal.
    window_left : float, default 4.0
        Window behind: characters left of the fixation point.
    window_right : float, default 8.0
        Window ahead: characters right of the fixation point.
    boxes : {'centred', 'space-after', 'space-before'}, default 'centred'
        Characters in a box: where a word's characters lie in its box.
    lines : {'auto', 'nearest'}, default 'auto'
        Lines: auto corrects vertical drift; nearest takes the nearest line.
    reach_vertical : float, default 1.5
        Reach up and down: line pitches beyond a paragraph's outer lines.
    reach_sideways : float, default 1.0
        Reach sideways: line pitches beyond a paragraph's characters.
    short_fixations : {'drop', 'keep', 'merge'}, default 'keep'
        Short fixations: what to do with fixations under the shortest duration.
    shortest : float, default 80.0
        Shortest: ms under which a fixation is short.
    merge_within : float, default 20.0
        Merge within: pixels to the neighbour merged into.
    long_fixations : {'drop', 'keep'}, default 'keep'
        Long fixations: what to do with fixations over the longest duration.
    longest : float, default 800.0
        Longest: ms over which a fixation is long.
    glance : int, default 2
        Longest glance: fixations on another paragraph that do not yet begin a visit.
    finish_share : float, default 0.75
        Finished from: a paragraph is finished from this share of words processed.
    ending_share : float, default 0.2
        The ending: the share of a paragraph's words that are its ending.
    ending_fixations : int, default 3
        Finished after: a visit's fixations in the ending that finish the paragraph.
    space : FilePath | Space, default 'auto'
        Space: en, fr or a file of word vectors; auto is the bundled one that fits.
    function_words : FilePath, default ''
        Function words: a file of words that are neutral for Kantor's searcher.
    encoding : str, default ''
        Encoding: of tables that are not Unicode, such as cp1250; else it is detected.
    rank : {'fixations', 'words'}, default 'fixations'
        Rank counts: fixations in the visit, or words processed in the paragraph.
    slope : float, default -0.09
        Slope: the slope of Gap₀.
    intercept : float, default 1.768
        Intercept: Gap₀ at Rank 0.
    strong : float, default 0.25
        Strong above: a paragraph is strong above this sim.
    weak : float, default 0.05
        Weak below: a paragraph is weak below this sim.
    a : Fraction | float | str, default 20
        a: successes in the searcher's prior.
    b : Fraction | float | str, default 10
        b: failures in the searcher's prior.
    pi : Fraction | float | str, default 1/2
        π: the searcher continues while the mean belief is above this.
    success : float, default 0.25
        Success from: a word is a success from this cosine with the goal.
    paragraph_events : {'relevance', 'sim'}, default 'sim'
        Judge paragraphs by: what makes a paragraph a success for the searcher.
    regions : str, default ''
        Regions: a column of the stimuli whose runs of one value are measured as wholes.
    exclude_screens : str | Sequence[str], default ()
        Exclude screens: by a measure of quality, as in "off_text>30".
    exclude_participants : str | Sequence[str], default ()
        Exclude participants: by a measure of quality, as in "calibration_error>1".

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

def save_plan(
    found: Plan,
    folder: FilePath,
) -> None:
    """Writes plan.json, power.csv, and the power curve as PDF and PNG.

    Parameters
    ----------
    found : Plan
    folder : path

    Raises
    ------
    InputError
        If a file that Replay did not write is in the way.

    Examples
    --------
    >>> replay.save_plan(replay.plan(rule="kantor"), "plan")
    """
