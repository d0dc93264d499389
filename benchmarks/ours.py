"""Replay's side of each case. A case returns its seconds, or None to be timed from outside."""

import shutil
import statistics
import sys
import time
import warnings
from pathlib import Path

from timing import main, repeats, timed

import replay

warnings.simplefilter("ignore", replay.StudyWarning)
_STEPPING = """async () => {
  const seconds = [];
  for (const _ of replay.frames) {
    const start = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
    await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    seconds.push((performance.now() - start) / 1000);
  }
  return seconds;
}"""


def command(source: Path, out: Path, verb: str, name: str, *options: str) -> None:
    from replay.__main__ import run

    sys.argv[1:] = [*verb.split(), str(source), "--out", str(out / name), *options]
    assert run() == 0


def analyze(source: Path, out: Path, lines: str) -> float:
    study = replay.load(source)

    def work() -> object:
        # Fresh tables each time, so that no index is left over from loading.
        fresh = type(study)(type(study.tables)(study.words, study.fixations))
        result = replay.analyze(fresh, lines=lines)
        return result.fixations, result.visits, result.words

    return timed(work, 3)


def asc(source: Path, out: Path) -> float:
    from replay.importing import sources
    from replay.importing.import_options import ImportOptions
    from replay.importing.records import ImportLog
    from replay.importing.trackers import eyelink

    return timed(
        lambda: eyelink.records(
            sources.read([source]).recordings[0], ImportOptions(), [], ImportLog()
        ),
        5,
    )


def lines(source: Path, out: Path) -> float:
    from replay.progress import silent
    from replay.reading import gaze, layout

    study = replay.load(source)
    laid_out = layout.lay_out(study.tables, "centred")
    return timed(lambda: gaze.place(study, laid_out, silent), 5) / len(study.tables.presentations)


def figures(source: Path, out: Path, kind: str) -> float:
    """What eyekit draws: words, fixations and saccades, 1,400 pixels wide."""
    result = replay.analyze(replay.load(source))
    options = {
        "panels": "page",
        "layers": "fixations,saccades",
        "legends": False,
        "width_mm": 254,
        "dpi": 140,
    }
    pages = len(result.study.tables.presentations)
    return timed(lambda: replay.figures(result, out, kind, **options), repeats(pages)) / pages


def share(source: Path, out: Path) -> dict[str, object]:
    """The first trial as a web page, from the loaded study: its analysis is timed too."""
    study, page = replay.load(source), out / "replay.html"
    return {"seconds": timed(lambda: replay.share(study, page), 5), "bytes": page.stat().st_size}


def share_many(source: Path, out: Path) -> dict[str, object]:
    study, page = replay.load(source), out / "replay.html"
    hundred = type(study)(study.tables.only(study.select()[:100]))
    seconds = timed(lambda: replay.share(hundred, page, all=True))
    return {"seconds": seconds, "bytes": page.stat().st_size}


def shared_steps(source: Path, out: Path) -> dict[str, object]:
    """From an arrow key to the next painted frame in Chromium, all through the first screen."""
    from playwright.sync_api import sync_playwright

    replay.share(replay.load(source), out / "replay.html")
    with sync_playwright() as driver:
        quiet = ["--disable-background-networking"]
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        page = browser.new_page(viewport={"width": 1366, "height": 768}, offline=True)
        page.goto((out / "replay.html").as_uri())
        page.wait_for_selector("#values span")
        seconds = page.evaluate(_STEPPING)
    size = (out / "replay.html").stat().st_size
    return {"seconds": statistics.median(seconds), "slowest": max(seconds), "bytes": size}


def video(source: Path, out: Path) -> float:
    """Seconds a frame, at a speed at which no frame repeats, with the live panels."""
    result, start = replay.analyze(replay.load(source)), time.perf_counter()
    frames = replay.video(result, out / "a.mp4", speed=8, fps=25)
    return (time.perf_counter() - start) / frames


def fit(source: Path, out: Path, draws: str) -> float:
    result = replay.analyze(replay.load(source))
    return timed(lambda: replay.fit(result, draws=draws).models)


def vectors(source: Path, out: Path) -> float:
    study = replay.load()
    return timed(lambda: replay.analyze(study, space=source))


if __name__ == "__main__":
    main(globals())
