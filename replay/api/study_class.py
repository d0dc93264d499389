"""`replay.Study`, with its method `of`. The checks behind that belong to formats/, which study/
cannot import, so the two are joined here."""

from replay.formats.studies.data_frames import study_of
from replay.study.study import Study as Study

Study.of = staticmethod(study_of)
