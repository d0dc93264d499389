"""Scores a space on rated word pairs, and on the example's model-written goals and paragraphs.

    python scripts/score_space.py SPACE PAIRS

PAIRS has two words and a rating on each line, as WordSim-353 does.
"""

import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from replay.analysis import design
from replay.formats import goal_texts, spaces
from replay.formats.decoding import read_text
from replay.semantics.space import unit
from replay.simulation.experiment import RELEVANCE
from replay.study.settings import Settings

if __name__ == "__main__":
    rows = [
        re.split("[\t;]", line.strip("; "))[-3:]
        for line in read_text(Path(sys.argv[2])).splitlines()
    ]
    pairs = pd.DataFrame([row for row in rows if len(row) == 3 and re.fullmatch(r"[\d.]+", row[2])])
    example = (text for goal, some in goal_texts.example().items() for text in (goal, *some))
    needed = Counter(" ".join([*example, *pairs[0], *pairs[1]]).split())
    space = spaces.open_space(sys.argv[1], needed)
    cosine = np.vecdot(unit(space.vectors(pairs[0])), unit(space.vectors(pairs[1])))
    known = pd.DataFrame({"cosine": cosine, "rating": pairs[2].astype(float)}).dropna()
    print(f"{len(space.index):,} words; Spearman {known.corr('spearman').iloc[0, 1]:.2f}", end=" ")
    print(f"on {len(known)} of {len(pairs)} pairs")
    found = design.design(goal_texts.example(), space, Settings()).paragraphs
    sims = found["sim"].groupby(np.array(RELEVANCE)[found["paragraph"] - 1])
    print("Mean sim of the English example:", sims.mean().round(2).to_dict())
