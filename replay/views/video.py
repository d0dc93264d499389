"""The replay as MP4 or GIF, true to time."""

import math
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from PIL import Image
from PySide6.QtGui import QImage

from replay.errors import InputError
from replay.formats.output import replacing
from replay.models.moment import Moment, Shown
from replay.progress import Progress, silent
from replay.views import export, readers_plots
from replay.views.figures import Figures, join
from replay.views.ink import Layers
from replay.views.options import VideoOptions
from replay.views.sheet import Sheet, theme_of

MOST_FRAMES = 200_000
FASTEST_GIF = 50  # frames a second: viewers slow down anything faster
_WIDTH_MM = 240  # of the layout, which is then scaled to the video's pixels


class Film:
    def __init__(self, figures: Figures, showing: int, video: VideoOptions) -> None:
        self.figures, self.shown = figures, Shown(figures.analysis, showing)
        self.options = figures.options.changed(width_mm=_WIDTH_MM, letters=False)
        self.theme = theme_of(self.options).on_screen(13)
        self.last = figures.moment(self.shown)
        self.start, end = self.shown.times[[self.last.first, self.last.fixation + 1]]
        self.clocks = np.zeros(0)  # when anything changes in the readers panel
        if "readers" in self.options.panels:
            readers = readers_plots.chosen(figures.readers(self.last), self.options.readers)
            self.clocks = readers_plots.clock(readers)
            end = self.start + self.clocks[-1] + 500
        self.step = 1000 * video.speed / video.fps
        self.frames = max(1, math.ceil((end - self.start) / self.step - 1e-9))
        if self.frames > MOST_FRAMES:
            raise InputError(
                f"That is over {MOST_FRAMES:,} frames. Raise the speed, or lower the frame rate."
            )
        # Legends change with the visit, so the frame is as tall as the tallest of them.
        ends = {
            self.last.first,
            self.last.fixation,
            *(self.shown.ends_of(v)[1] for v in self.shown.visits[:20]),
        }
        sheets = [self._sheet(fixation, 0) for fixation in ends]
        self.wide = video.width_px // 2 * 2  # H.264 needs even sizes
        self.high = 2 * math.ceil(max(s.height / s.width for s in sheets) * self.wide / 2)
        self.layers: list[Layers] = [{} for _ in sheets[0].charts]

    def _sheet(self, fixation: int, clock: float) -> Sheet:
        moment = self.last if len(self.clocks) else Moment(self.shown, fixation, self.last.first)
        notice = self.figures.analysis.study.notice
        return Sheet(self.figures.charts(moment, clock), self.options, notice, self.theme)

    def state(self, frame: int) -> tuple[int, float]:
        clock = frame * self.step
        if len(self.clocks):
            return 0, self.clocks[np.searchsorted(self.clocks, clock, "right") - 1]
        return self.shown.at_time(self.start + clock), 0

    def image(self, frame: int) -> QImage:
        return self._sheet(*self.state(frame)).image(self.wide, self.high, self.layers)

    def images(self) -> Iterator[QImage | None]:
        """None where a frame repeats the one before."""
        for frame in range(self.frames):
            yield (
                self.image(frame)
                if not frame or self.state(frame) != self.state(frame - 1)
                else None
            )


def save(
    figures: Figures, showing: int, path: Path, video: VideoOptions, progress: Progress = silent
) -> int:
    """Returns the number of frames."""
    if (kind := path.suffix.lower()[1:]) not in ("mp4", "gif"):
        raise InputError(f"{path}: a video is mp4 or gif. End its name with one of them.")
    if kind == "gif" and video.fps > FASTEST_GIF:
        raise InputError(
            f"A GIF plays at most {FASTEST_GIF} frames a second. Lower the frame rate, or use MP4."
        )
    film = Film(figures, showing, video)
    metadata = figures.metadata(showing, path.name, "video") | {"video": video}
    metadata["command"] = f"{metadata['command']} {join(video.arguments())}".strip()
    with (
        replacing(path) as scratch,
        scratch.open("wb") as file,
        av.open(file, "w", kind) as container,
    ):
        container.metadata["comment"] = export.describe(metadata)
        stream, convert = (_gif if kind == "gif" else _mp4)(container, film, video.fps)
        stream.codec_context.width, stream.codec_context.height = film.wide, film.high
        frames: list[av.VideoFrame] = []

        def encode(number: int, image: QImage | None) -> None:
            frames[:] = [convert(image)] if image else frames
            frames[0].pts, frames[0].time_base = number, Fraction(1, video.fps)
            container.mux(stream.encode(frames[0]))

        # One frame is encoded while the next is drawn.
        with ThreadPoolExecutor(1) as encoder:
            pending = encoder.submit(lambda: None)
            for number, image in enumerate(film.images()):
                progress(number / film.frames, "Drawing frames")
                pending.result()
                pending = encoder.submit(encode, number, image)
            pending.result()
        container.mux(stream.encode())
    return film.frames


def _mp4(container: Any, film: Film, fps: int) -> tuple[Any, Any]:
    stream = container.add_stream("libx264", fps, options={"preset": "superfast", "crf": "18"})
    stream.codec_context.pix_fmt, stream.codec_context.thread_type = "yuv420p", "FRAME"
    # Untagged, players guess another colour matrix for a large picture than it was made with.
    stream.codec_context.colorspace = 6
    reformatter = VideoReformatter()

    def convert(image: QImage) -> av.VideoFrame:
        pixels = np.frombuffer(image.constBits(), np.uint8).reshape(film.high, film.wide, 4)
        return reformatter.reformat(
            av.VideoFrame.from_numpy_buffer(pixels, "bgra"), format="yuv420p"
        )

    return stream, convert


def _gif(container: Any, film: Film, fps: int) -> tuple[Any, Any]:
    stream = container.add_stream("gif", fps)
    stream.codec_context.pix_fmt = "pal8"
    # One palette for the whole film, so that nothing flickers. One entry is left for transparency.
    samples = [
        np.asarray(export.to_pillow(film.image(n))) for n in (0, film.frames // 2, film.frames - 1)
    ]
    palette = Image.fromarray(np.concatenate(samples)).quantize(255, Image.Quantize.MEDIANCUT)
    colours = np.zeros((256, 4), np.uint8)
    found = np.reshape(palette.getpalette() or [], (-1, 3))[:255]
    colours[: len(found)] = np.c_[np.full(len(found), 255), found]
    # Pillow's look-up is approximate, and would turn white paper grey.
    paper = np.asarray(Image.new("RGB", (1, 1), "white").quantize(palette=palette))[0, 0]
    colours[paper] = 255

    def convert(image: QImage) -> av.VideoFrame:
        indexed = export.to_pillow(image).quantize(palette=palette, dither=Image.Dither.NONE)
        return av.VideoFrame.from_ndarray((np.asarray(indexed), colours), "pal8")  # type: ignore[arg-type]

    return stream, convert
