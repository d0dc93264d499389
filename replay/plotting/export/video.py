"""Saves the replay of one screen as an MP4 or GIF video."""

import contextlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path
from typing import Any, BinaryIO

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from PIL import Image
from PySide6.QtGui import QImage

from replay.errors import InputError
from replay.formats.output import replacing
from replay.formats.studies import study_folder
from replay.plotting.export import figure_files, pixels
from replay.plotting.export.figures import Figures
from replay.plotting.export.video_frames import VideoFrames
from replay.plotting.figure_options import VideoOptions
from replay.progress import Progress, silent

FASTEST_GIF = 50  # frames a second: viewers slow down anything faster


class _VideoFile:
    """A file for PyAV, which loses an error that is raised to it. `check` raises it instead."""

    def __init__(self, file: BinaryIO) -> None:
        self.file, self.name = file, file.name
        self.error: OSError | None = None

    @staticmethod
    @contextlib.contextmanager
    def of(path: Path) -> Iterator["_VideoFile"]:
        with path.open("wb") as file:
            yield (guarded := _VideoFile(file))
            guarded.check()

    def check(self) -> None:
        if self.error:
            raise self.error

    def write(self, data: bytes) -> int:
        try:
            self.file.write(data)
        except OSError as error:
            self.error = error
        return len(data)

    def seek(self, offset: int, whence: int = 0) -> int:
        try:
            return self.file.seek(offset, whence)
        except OSError as error:  # seeking writes what was buffered
            self.error = error
            return offset

    def tell(self) -> int:
        return self.file.tell()


def save(
    figures: Figures,
    presentation: int,
    path: Path,
    video: VideoOptions,
    progress: Progress = silent,
) -> int:
    """Saves a presentation's replay in the format of the path's ending, and returns the number of
    frames."""
    if (kind := path.suffix.lower()[1:]) not in ("mp4", "gif"):
        raise InputError(f"{path}: a video is mp4 or gif. End its name with one of them.")
    if kind == "gif" and video.fps > FASTEST_GIF:
        raise InputError(
            f"A GIF plays at most {FASTEST_GIF} frames a second. Lower the frame rate, or use MP4."
        )
    study_folder.protect_sources(figures.analysis.study, path)
    film = VideoFrames(figures, presentation, video)
    words = [*figures.recipe.picking(presentation), *video.arguments()]
    metadata = figures.recipe.metadata(presentation, path.name, words, "video") | {"video": video}
    with (
        replacing(path) as scratch,
        _VideoFile.of(scratch) as file,
        av.open(file, "w", kind) as container,
    ):
        container.metadata["comment"] = figure_files.describe(metadata)
        stream, convert = (_gif if kind == "gif" else _mp4)(container, film, video.fps)
        stream.codec_context.width, stream.codec_context.height = film.wide, film.high
        frames: list[av.VideoFrame] = []

        def encode(number: int, image: QImage | None) -> None:
            frames[:] = [convert(image)] if image else frames
            frames[0].pts = number
            frames[0].time_base = Fraction(1, video.fps)
            container.mux(stream.encode(frames[0]))

        # One frame is encoded while the next is drawn.
        with ThreadPoolExecutor(1) as encoder:
            pending = encoder.submit(lambda: None)
            for number, image in enumerate(film.images()):
                progress(number / film.frames, "Drawing frames")
                pending.result()
                file.check()
                pending = encoder.submit(encode, number, image)
            pending.result()
        container.mux(stream.encode())
    return film.frames


def _mp4(container: Any, film: VideoFrames, fps: int) -> tuple[Any, Any]:
    """Adds an H.264 stream to the container. Returns it, and a function from image to frame."""
    stream = container.add_stream("libx264", fps, options={"preset": "superfast", "crf": "18"})
    stream.codec_context.pix_fmt, stream.codec_context.thread_type = "yuv420p", "FRAME"
    # Untagged, players guess another colour matrix for a large picture than it was made with.
    stream.codec_context.colorspace = 6
    reformatter = VideoReformatter()

    def convert(image: QImage) -> av.VideoFrame:
        return reformatter.reformat(
            av.VideoFrame.from_numpy_buffer(pixels.to_array(image), "bgra"), format="yuv420p"
        )

    return stream, convert


def _gif(container: Any, film: VideoFrames, fps: int) -> tuple[Any, Any]:
    """Adds a GIF stream to the container. Returns it, and a function from image to frame."""
    stream = container.add_stream("gif", fps)
    stream.codec_context.pix_fmt = "pal8"
    # One palette for the whole film, so that nothing flickers. One entry is left for transparency.
    samples = [
        np.asarray(pixels.to_pillow(film.image(n))) for n in (0, film.frames // 2, film.frames - 1)
    ]
    palette = Image.fromarray(np.concatenate(samples)).quantize(255, Image.Quantize.MEDIANCUT)
    colours = np.zeros((256, 4), np.uint8)
    found = np.reshape(palette.getpalette() or [], (-1, 3))[:255]
    colours[: len(found)] = np.c_[np.full(len(found), 255), found]
    # Pillow's look-up is approximate, and would turn white paper grey.
    paper = np.asarray(Image.new("RGB", (1, 1), "white").quantize(palette=palette))[0, 0]
    colours[paper] = 255

    def convert(image: QImage) -> av.VideoFrame:
        indexed = pixels.to_pillow(image).quantize(palette=palette, dither=Image.Dither.NONE)
        picture: Any = np.asarray(indexed), colours
        return av.VideoFrame.from_ndarray(picture, "pal8")

    return stream, convert
