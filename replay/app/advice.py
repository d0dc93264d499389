"""What to do when Qt cannot start. This module must import without Qt."""

MISSING_LIBRARY = (
    "A system library is missing. On Debian or Ubuntu:\n"
    "  sudo apt install libegl1 libgl1 libglib2.0-0 libfontconfig1 libdbus-1-3 libxkbcommon-x11-0 "
    "libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0\n"
    "On Fedora: sudo dnf install mesa-libEGL libxkbcommon-x11 xcb-util-cursor xcb-util-wm "
    "xcb-util-keysyms\n"
    "On Windows, install Microsoft's Visual C++ Redistributable. On macOS, update the system."
)
NO_DISPLAY = (
    "The window needs a display, and none could be opened. Run Replay from a desktop, or with "
    "`ssh -X`. The commands, such as `replay analyze` and `replay figure`, need none."
)
