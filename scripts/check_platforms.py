"""Checks that Replay installs without a compiler on Windows, and on macOS 13 with either processor.

For each system and Python, uv looks for a set of wheels that meets pyproject.toml, and installs
nothing. It asks its usual package index, which UV_DEFAULT_INDEX changes.
"""

import os
import subprocess
import sys
from itertools import product
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"
PYTHONS = "3.11", "3.12", "3.13", "3.14"
PLATFORMS = {
    "Windows": "x86_64-pc-windows-msvc",
    "macOS 13 on Intel": "x86_64-apple-darwin",
    "macOS 13 on Apple silicon": "aarch64-apple-darwin",
}


def has_wheels(platform: str, python: str) -> bool:
    """Whether every dependency has a wheel there. If one has none, uv prints its name."""
    command = [sys.executable, "-m", "uv", "pip", "compile", str(PROJECT), "--quiet"]
    command += ["--only-binary", ":all:", "--system-certs", "--no-python-downloads"]
    command += ["--python-platform", platform, "--python-version", python]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "13.0"}
    return subprocess.call(command, env=environment, stdout=subprocess.DEVNULL) == 0


if __name__ == "__main__":
    failed = [
        f"{system} with Python {python}"
        for (system, platform), python in product(PLATFORMS.items(), PYTHONS)
        if not has_wheels(platform, python)
    ]
    if failed:
        sys.exit(f"No full set of wheels was found for: {'; '.join(failed)}. See above for why.")
    print(f"Every dependency has a wheel for {', '.join(PLATFORMS)}.")
