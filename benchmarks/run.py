"""Times Replay and its peers on the same work, each in a fresh process, and prints a table.

python benchmarks/run.py [WORD …]     only the rows that hold one of the words
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import venv
from dataclasses import dataclass
from pathlib import Path

import inputs

HERE = Path(__file__).resolve().parent


@dataclass(frozen=True)
class Row:
    work: str
    source: str
    ours: str  # a script, a case and its arguments
    peer: str = ""
    goal: str = ""
    repeats: int = 1


ROWS = [
    Row("Launch to the first picture", "example", "in_window|launch", "studio_launch", "10×", 3),
    Row(
        "`replay analyze`, 84,000 fixations, `nearest`",
        "paper",
        "ours|command|analyze|o|--lines|nearest",
        "eyekit_files",
        "",
        3,
    ),
    Row(
        "`replay analyze`, 84,000 fixations, `auto`",
        "paper",
        "ours|command|analyze|o",
        "eyekit_files",
        "10×",
        3,
    ),
    Row(
        "`analyze` in process, 100,000, `nearest`",
        "100k",
        "ours|analyze|nearest",
        "eyekit_measures",
        "",
    ),
    Row(
        "`analyze` in process, 100,000, `auto`",
        "100k",
        "ours|analyze|auto",
        "eyekit_measures",
        "40×",
    ),
    Row("`analyze` in process, 1,000,000, `auto`", "1m", "ours|analyze|auto", goal="5 s, 1.5 GB"),
    Row(
        "`replay analyze`, 250,000 fixations on long pages",
        "onestop-tenth",
        "ours|command|analyze|o",
    ),
    Row(
        "`replay analyze`, 2.5 million, 2.6 million words",
        "onestop-sized",
        "ours|command|analyze|o",
        goal="half of 0.1.0's, 2 GB",
    ),
    Row("ASC events, 50 MB", "50mb.asc", "ours|asc", "eyekit_asc", "4×"),
    Row("ASC events, 50 MB (it parses the samples too)", "50mb.asc", "ours|asc", "pymovements_asc"),
    Row("`replay import`, 500 MB of ASC", "500mb.asc", "ours|command|import|o"),
    Row(
        "Line correction, a trial of 240 fixations", "passages", "ours|lines", "eyekit_slice", "10×"
    ),
    *(
        Row(
            f"Page figures, {kind.upper()}, each of {count}",
            source,
            f"ours|figures|{kind}",
            f"eyekit_figures|{kind}",
            "2×",
        )
        for source, count in (("passages", "48"), ("onestop-tenth", "2,000"))
        for kind in ("png", "svg", "pdf")
    ),
    Row("`replay figure`, three panels as PDF", "paper", "ours|command|figure|a.pdf", repeats=3),
    Row(
        "`replay figure --all`, 2,640 three-panel PDFs",
        "22-readers",
        "ours|command|figure|o|--all|--format|pdf",
    ),
    Row("Video, a new frame", "passages", "ours|video", "studio_video", "15×"),
    Row("Web page, a trial of six screens", "paper", "ours|share", "studio_html", "2×, 500 kB"),
    Row("Web page, a trial of 240 fixations", "passages", "ours|share", "studio_html", "2×"),
    Row("Web page, 100 screens of the paper's design", "paper", "ours|share_many", goal="10 MB"),
    Row("Web page, 100 long pages", "onestop-tenth", "ours|share_many", goal="10 MB"),
    Row(
        "Web page: a step, 600 words and 2,000 fixations", "dense", "ours|shared_steps", "", "50 ms"
    ),
    Row("Fit, 22 readers, 20 draws", "22-noisy", "ours|fit|20"),
    Row("`replay fit`, with intervals and figures", "22-noisy", "ours|command|fit|o", goal="10 s"),
    Row("One hazard model, 22 readers", "22-noisy", "stopping|hazard", "stopping|glmer", "20×"),
    Row("Fit, 30 visits of 1,000 fixations", "example", "stopping|long_visits|1000"),
    Row(
        "Fit, 30 visits of 10,000 fixations",
        "example",
        "stopping|long_visits|10000",
        goal="10× the row above",
    ),
    Row("`replay report`, 22 readers, with the fit", "22-noisy", "ours|command|report|a.pdf"),
    Row("`replay plan`", "example", "stopping|plan"),
    Row("LSA, 9 million words", "9m.txt", "ours|command|space train|lsa.npz", "gensim_lsa", "2×"),
    Row("LSA, 24 million words", "24m.txt", "ours|command|space train|lsa.npz", goal="2 GB"),
    Row("Analysing with a file of 2 million vectors", "2m.bin", "ours|vectors", goal="seconds"),
    Row("Window: a frame, the paper's design", "paper", "in_window|frames|1", goal="16.7 ms"),
    Row(
        "Window: a frame, 600 words and 2,000 fixations",
        "dense",
        "in_window|frames|1",
        goal="16.7 ms",
    ),
    Row("Window: the same, backwards", "dense", "in_window|frames|-1", goal="16.7 ms"),
    Row("Window: sending a fixation to a line", "passages", "in_window|correcting", goal="50 ms"),
    Row(
        "Window: first picture, 2.5 million fixations",
        "onestop-sized",
        "in_window|launch",
        goal="twice the first row",
    ),
    Row(
        "Window: next screen, 2.5 million loaded",
        "onestop-sized",
        "in_window|screens",
        goal="50 ms, 2 GB",
    ),
    Row(
        "Window: dragging the line, a or π, likewise",
        "onestop-sized",
        "in_window|dragging",
        goal="50 ms",
    ),
    Row(
        "Window: longest stall while that opens and is fitted",
        "onestop-sized",
        "in_window|stalls",
        goal="0.1 s, 2 GB",
    ),
    Row("Window: 20,000 frames, 500 changes", "passages", "in_window|steadiness", goal="flat"),
]


def peers_python(folder: Path) -> Path:
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not python.exists():
        venv.create(folder, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "-q", "-r", HERE / "peers.txt"], check=True)
    return python


def measure(python: object, spec: str, source: Path, repeats: int) -> dict:
    script, case, *arguments = spec.split("|")
    words, runs = [python, HERE / f"{script}.py", case, source, *arguments], []
    display = os.environ.get("DISPLAY") or sys.platform != "linux"
    environment = ({} if display else {"QT_QPA_PLATFORM": "offscreen"}) | os.environ
    for _ in range(repeats):
        start = time.perf_counter()
        done = subprocess.run(words, capture_output=True, text=True, env=environment)
        wall = time.perf_counter() - start
        if done.returncode:
            return {"text": f"failed: {done.stderr.strip().splitlines()[-1:]}"}
        found = json.loads(done.stdout.splitlines()[-1])
        result = found.pop("result")
        kinds = {
            type(None): {"seconds": wall},
            float: {"seconds": result},
            str: {"text": result},
            dict: result,
        }
        runs.append(found | kinds[type(result)])
    return sorted(runs, key=lambda run: run.get("seconds", 0))[len(runs) // 2]


def spoken(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def cell(found: dict) -> str:
    slowest = f" (slowest {spoken(found['slowest'])})" if "slowest" in found else ""
    size = f", {found['bytes'] / 1e6:.2f} MB" if "bytes" in found else ""
    return found.get("text") or spoken(found["seconds"]) + slowest + size


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*")
    parser.add_argument("--peers", type=Path, default=HERE / ".peers", help="their environment")
    parser.add_argument(
        "--inputs", type=Path, default=Path(tempfile.gettempdir()) / "replay-inputs"
    )
    chosen = parser.parse_args()
    print("| Work | Replay | Memory | Peer | Ratio | Goal |\n|---|---|---|---|---|---|")
    for row in ROWS:
        if chosen.words and not any(word in row.work for word in chosen.words):
            continue
        if row.source.endswith(".txt") and not all(path.exists() for path in inputs.DICTIONARIES):
            print(f"| {row.work} | needs Debian's dict-gcide and dict-wn | | | | |")
            continue
        source = (
            Path(row.source) if row.source == "example" else inputs.make(row.source, chosen.inputs)
        )
        ours = measure(sys.executable, row.ours, source, row.repeats)
        peer = ""
        ratio = ""
        if row.peer:
            # A case in another script needs no Python peer, and runs in our own environment.
            python, spec = sys.executable, row.peer
            if "|" not in spec or not (HERE / f"{spec.split('|')[0]}.py").exists():
                python, spec = peers_python(chosen.peers), f"peers|{spec}"
            theirs = measure(python, spec, source, row.repeats)
            name = spec.split("|")[1].split("_")[0].replace("studio", "scanpath-studio")
            peer = f"{name} {cell(theirs)}"
            ratio = (
                f"{theirs['seconds'] / ours['seconds']:.1f}×"
                if "seconds" in theirs and "seconds" in ours
                else ""
            )
        memory = f"{ours['megabytes']:.0f} MB" if ours.get("megabytes") else ""
        print(
            f"| {row.work} | {cell(ours)} | {memory} | {peer} | {ratio} | {row.goal} |", flush=True
        )
