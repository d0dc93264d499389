"""The widgets' look, from the same colours as the charts. Light and dark follow the system."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPainter, QPalette, QPixmap, QPolygonF
from PySide6.QtWidgets import QApplication, QWidget

from replay.plotting.canvas.theme import DARK, LIGHT, Theme, mix

APPEARANCES = ("System", "Light", "Dark")
_RIGHT = ((7, 4), (20, 12), (7, 20))
# Polygons on a grid of 24.
_ICONS: dict[str, tuple[tuple[tuple[float, float], ...], ...]] = {
    "play": (_RIGHT,),
    "pause": (((6, 5), (10, 5), (10, 19), (6, 19)), ((14, 5), (18, 5), (18, 19), (14, 19))),
    "forward": (((7, 6), (16, 12), (7, 18)), ((16, 6), (18, 6), (18, 18), (16, 18))),
    "next": (((3, 6), (12, 12), (3, 18)), ((12, 6), (21, 12), (12, 18))),
}


def theme_for(appearance: str) -> Theme:
    dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return (
        DARK if appearance == "Dark" or (appearance == "System" and dark) else LIGHT
    ).on_screen()


def palette(theme: Theme) -> QPalette:
    role, chrome = QPalette.ColorRole, _chrome(theme)
    made = QPalette(QColor(chrome), QColor(chrome))
    colours = {
        theme.ink: (
            role.WindowText,
            role.Text,
            role.ButtonText,
            role.ToolTipText,
            role.HighlightedText,
        ),
        theme.paper: (role.Base, role.ToolTipBase, role.Button),
        theme.muted: (role.PlaceholderText,),
        theme.reader: (role.Accent, role.Link),
        mix(theme.paper, theme.reader, 0.24): (role.Highlight,),
        mix(theme.paper, theme.ink, 0.025): (role.AlternateBase,),
    }
    for colour, roles in colours.items():
        for one in roles:
            made.setColor(one, QColor(colour))
    for one in (role.WindowText, role.Text, role.ButtonText):
        made.setColor(QPalette.ColorGroup.Disabled, one, QColor(theme.faint))
    return made


def _chrome(theme: Theme) -> str:
    return mix(theme.paper, theme.ink, 0.045)


def sheet(theme: Theme) -> str:
    edge, chrome = mix(theme.paper, theme.ink, 0.16), _chrome(theme)
    return f"""
        QMainWindow::separator, QSplitter::handle {{ background: {edge}; width: 1px; height: 1px; }}
        QToolBar {{ border: none; border-top: 1px solid {edge}; padding: 0 8px; spacing: 4px; }}
        QTabWidget::pane, QScrollArea, QTableView {{ border: none; }}
        QTabBar {{ qproperty-drawBase: 0; }}
        QTabBar::tab {{ padding: 7px 10px; border: none; color: {theme.muted};
                        border-bottom: 2px solid transparent; }}
        QTabBar::tab:selected {{ color: {theme.ink}; border-bottom-color: {theme.reader}; }}
        QTabBar[tabbed="true"]::tab:selected {{ background: {edge}; }}
        QHeaderView::section {{ background: {chrome}; color: {theme.muted}; border: none;
                                border-bottom: 1px solid {edge}; padding: 3px; }}
        QCheckBox::indicator:unchecked {{ background: {theme.paper}; width: 12px; height: 12px;
                                          border: 1px solid {theme.faint}; }}
        QToolButton {{ border: 1px solid transparent; border-radius: 4px; padding: 2px 4px; }}
        QToolButton:hover {{ background: {mix(theme.paper, theme.ink, 0.11)}; }}
        QToolButton:checked {{ background: {mix(theme.paper, theme.reader, 0.2)}; }}
        QToolButton[tabbed="true"], QDialog QToolButton:focus {{ border-color: {theme.reader}; }}
        QToolButton::menu-indicator {{ image: none; width: 0; }}
        QPushButton#fold {{ font-weight: bold; text-align: left; padding: 4px 0;
                            border: 1px solid transparent; border-radius: 4px; }}
        QPushButton#fold:hover {{ color: {theme.reader}; }}
        QPushButton#fold[tabbed="true"], QDialog QPushButton#fold:focus {{
            border-color: {theme.reader}; }}
        QFrame#range {{ background: {chrome}; border: 1px solid {edge}; border-radius: 4px; }}
        QToolButton#close {{ color: {theme.muted}; padding: 0 1px; }}
        QPushButton#primary {{ background: {theme.reader}; color: {theme.paper};
                               border: 2px solid {theme.reader}; border-radius: 3px;
                               padding: 3px 12px; }}
        QPushButton#primary:disabled {{ background: {edge}; border-color: {edge};
                                        color: {theme.muted}; }}
        QPushButton#primary:focus {{ border-color: {theme.ink}; }}
        QListView::indicator:unchecked {{ background: {theme.paper}; width: 12px; height: 12px;
                                          border: 1px solid {theme.faint}; }}
        QFrame#pane {{ background: {theme.paper}; }}
        QFrame#welcome {{ border-top: 1px solid {edge}; }}
        QFrame#card {{ background: {theme.paper}; border: 2px solid {theme.reader};
                       border-radius: 8px; }}
        QStatusBar QLabel {{ padding: 0 6px; }}
        QStatusBar::item {{ border: none; }}
        QLabel[role="heading"] {{ font-weight: bold; padding-top: 6px; }}
        QLabel[role="title"] {{ font-weight: bold; }}
        QLabel[role="headline"] {{ font-weight: bold; padding-left: 8px; }}
        QLabel[role="hint"] {{ color: {theme.muted}; }}
        QLabel[role="problem"] {{ color: {theme.model}; }}
        QFrame#notice {{ background: {mix(theme.paper, theme.related, 0.3)}; border-radius: 4px; }}
        QToolButton#remedy {{ background: {theme.paper}; border-color: {theme.faint}; }}
        QToolButton#remedy:hover, QToolButton#remedy[tabbed="true"] {{
            border-color: {theme.reader}; }}
    """


def apply(window: QWidget, theme: Theme) -> None:
    if QApplication.style().name() != "fusion":
        QApplication.setStyle("Fusion")
    QApplication.setPalette(palette(theme))
    window.setStyleSheet(sheet(theme))
    window.setWindowIcon(icon("replay", theme))


def icon(name: str, theme: Theme) -> QIcon:
    """The icon of this name, in the theme's colours. A leading "-" mirrors it."""
    image = QPixmap(96, 96)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(4, 4)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(theme.reader if name in ("play", "pause", "replay") else theme.ink))
        if name == "replay":
            painter.drawRoundedRect(QRectF(1, 1, 22, 22), 5, 5)
            painter.setBrush(QColor(theme.paper))
            for x, y, radius in ((6.5, 9, 2), (16, 8, 3.4), (10.5, 16.5, 2.8)):
                painter.drawEllipse(QPointF(x, y), radius, radius)
        for corners in _ICONS.get(name.lstrip("-"), ()):
            painter.drawPolygon(
                QPolygonF([QPointF(24 - x if name[0] == "-" else x, y) for x, y in corners])
            )
    return QIcon(image)
