"""The peers' side of each case. It runs in their own environment."""

import csv
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from itertools import groupby
from pathlib import Path
from typing import Any

from timing import main, repeats, timed

_MEASURES = (
    "number_of_fixations",
    "initial_fixation_duration",
    "gaze_duration",
    "total_fixation_duration",
)


def _trials(source: Path) -> list[tuple[Any, list[Any]]]:
    """Each screen shown, as eyekit's fixation sequence and text blocks."""
    import eyekit

    def rows(name: str) -> list[dict[str, str]]:
        with (source / name).open(encoding="utf-8") as file:
            return list(csv.DictReader(file))

    blocks: dict[str, list[Any]] = {}
    made: dict[object, Any] = {}
    for (screen, paragraph), group in groupby(
        rows("stimuli/words.csv"), lambda r: (r["screen"], r["paragraph"])
    ):
        words = list(group)
        place = float(words[0]["left"]), float(words[0]["bottom"]) - 7
        if (paragraph, place) not in made:
            text = [
                " ".join(w["word"] for w in line) for _, line in groupby(words, lambda w: w["top"])
            ]
            made[paragraph, place] = eyekit.TextBlock(
                text,
                position=place,
                font_face="Liberation Mono",
                font_size=14 / 0.6,
                line_height=60,
            )
        blocks.setdefault(screen, []).append(made[paragraph, place])
    trials = []
    for (*_, screen), group in groupby(
        rows("sessions/fixations.csv"), lambda r: (r["participant"], r["trial"], r["screen"])
    ):
        points, clock = [], 0
        for row in group:
            points.append(
                (
                    int(float(row["x"])),
                    int(float(row["y"])),
                    clock,
                    clock := clock + int(row["duration"]),
                )
            )
        trials.append((eyekit.FixationSequence(points), blocks[screen]))
    return trials


def _measure(trials: list[tuple[Any, list[Any]]]) -> list[list[object]]:
    import eyekit

    measures = [getattr(eyekit.measure, name) for name in _MEASURES]
    return [
        [word.text, *(measure(word, sequence) for measure in measures)]
        for sequence, blocks in trials
        for block in blocks
        for word in block.words(pattern=r"\S+", alphabetical_only=False)
    ]


def eyekit_files(source: Path, out: Path) -> None:
    with (out / "words.csv").open("w", encoding="utf-8") as file:
        csv.writer(file).writerows(_measure(_trials(source)))


def eyekit_measures(source: Path, out: Path) -> float:
    trials = _trials(source)
    return timed(lambda: _measure(trials))


def eyekit_asc(source: Path, out: Path) -> float:
    import eyekit

    return timed(lambda: eyekit.io.import_asc(source), 5)


def pymovements_asc(source: Path, out: Path) -> float:
    import pymovements

    return timed(lambda: pymovements.gaze.from_asc(source, events=True))


def eyekit_slice(source: Path, out: Path) -> float:
    runs = [_trials(source) for _ in range(3)]
    return timed(lambda: [s.snap_to_lines(b[0], method="slice") for s, b in runs.pop()], 3) / len(
        _trials(source)
    )


def eyekit_figures(source: Path, out: Path, kind: str) -> float:
    import eyekit

    def draw() -> None:
        for number, (sequence, blocks) in enumerate(trials):
            image = eyekit.vis.Image(1400, 800)
            image.draw_text_block(blocks[0])
            image.draw_fixation_sequence(sequence)
            image.save(out / f"{number}.{kind}")

    trials = _trials(source)
    return timed(draw, repeats(len(trials))) / len(trials)


def studio_video(source: Path, out: Path) -> float:
    import pandas as pd
    import scanpath_studio as studio
    from scanpath_studio.animation_export import export_animation

    fixations = (
        pd.read_csv(source / "sessions" / "fixations.csv")
        .query("screen == 's0'")
        .drop(columns="screen")
    )
    words = (
        pd.read_csv(source / "stimuli" / "words.csv")
        .query("screen == 's0'")
        .drop(columns=["screen", "paragraph"])
    )
    words = words.assign(participant="r0", trial="s0", word_id=range(len(words)))
    figure = studio.animate_scanpath(
        *studio.load_scanpath_data(words, fixations), "r0", "s0", canvas_size=(1400, 800)
    )
    frames = min(len(figure.frames), 180)
    return timed(lambda: export_animation(figure, fmt="mp4", max_frames=frames)) / frames


def studio_html(source: Path, out: Path) -> dict[str, object]:
    """The first trial as an animated page, from its loaded tables. An animation holds one screen,
    so a trial of several gets a page for each, and the size is that of the largest."""
    import pandas as pd
    import scanpath_studio as studio

    fixations = pd.read_csv(source / "sessions" / "fixations.csv")
    words = pd.read_csv(source / "stimuli" / "words.csv")
    trial = next(iter(fixations.groupby(["participant", "trial"], sort=False)))[1]
    screens = []
    for screen, rows in trial.groupby("screen", sort=False):
        boxes = words.loc[words["screen"] == screen, ["word", "left", "top", "right", "bottom"]]
        names = {"participant": "r", "trial": "t"}
        boxes = boxes.assign(**names, word_id=range(len(boxes)))
        screens.append(
            studio.load_scanpath_data(boxes, rows[["x", "y", "duration"]].assign(**names))
        )

    def write() -> None:
        for n, tables in enumerate(screens):
            figure = studio.animate_scanpath(*tables, "r", "t", canvas_size=(1400, 800))
            studio.save_figure(figure, out / f"{n}.html")

    return {"seconds": timed(write, 5), "bytes": max(p.stat().st_size for p in out.glob("*.html"))}


def studio_launch(source: Path, out: Path) -> float:
    """From starting its server to its first plot, with the browser already running."""
    from playwright.sync_api import sync_playwright

    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    words = [
        str(Path(sys.executable).with_name("scanpath-studio")),
        "run",
        "--no-persist",
        "--server.address",
        "127.0.0.1",
    ]
    words += [
        "--server.port",
        str(port),
        "--server.headless",
        "true",
        "--browser.gatherUsageStats",
        "false",
    ]
    with sync_playwright() as driver:
        quiet = [
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
        page = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=quiet
        ).new_page()
        start = time.perf_counter()
        with subprocess.Popen(
            words, stdout=subprocess.DEVNULL, env=os.environ | {"HOME": str(out)}
        ) as server:
            try:
                for _ in range(1200):
                    with socket.socket() as probe:
                        if probe.connect_ex(("127.0.0.1", port)) == 0:
                            break
                    time.sleep(0.05)
                page.goto(f"http://127.0.0.1:{port}")
                for _ in range(1200):
                    if any(
                        frame.query_selector(".js-plotly-plot .main-svg") for frame in page.frames
                    ):
                        return time.perf_counter() - start
                    page.wait_for_timeout(50)
                raise TimeoutError
            finally:
                server.terminate()


def gensim_lsa(source: Path, out: Path) -> None:
    from gensim import corpora, models

    passages = [
        re.findall(r"[^\W\d_]+", text)
        for text in re.split(r"\n[ \t]*\n", source.read_text("utf-8").lower())
    ]
    terms = corpora.Dictionary(passages)
    terms.filter_extremes(no_below=3, no_above=1, keep_n=None)
    counts = [terms.doc2bow(passage) for passage in passages]
    models.LsiModel(models.LogEntropyModel(counts)[counts], 300, terms, random_seed=0).save(
        str(out / "lsa")
    )


if __name__ == "__main__":
    main(globals())
