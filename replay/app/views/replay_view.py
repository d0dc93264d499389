"""The first view: the page, and under or beside it the panes that can be closed."""

from collections.abc import Callable
from functools import partial

import msgspec
from PySide6.QtCore import QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QMenu, QSplitter, QWidget

from replay.analysis.moment import Moment
from replay.app.core.memory import Arrangement
from replay.app.core.other_space import OtherSpace
from replay.app.core.player import Player
from replay.app.core.state import State
from replay.app.parts import widgets
from replay.app.parts.chart_view import ChartView
from replay.app.parts.pane import Pane
from replay.app.views.corrector import Corrector
from replay.app.views.page_view import PageView
from replay.app.views.searcher_pane import SearcherPane
from replay.app.views.timeline_pane import TimelinePane
from replay.plotting.charts import labels
from replay.plotting.charts.chance_plot import ChancePlot
from replay.plotting.charts.correcting_page import CorrectingPage
from replay.plotting.charts.gap_plot import GapPlot
from replay.plotting.charts.page import Page
from replay.plotting.charts.scene import has_goal
from replay.plotting.charts.stimulus import VERY_TALL, mostly_tall, stimulus_of
from replay.plotting.figure_options import USUAL_PANELS, WITH_SIMILARITIES, FigureOptions
from replay.study.settings import Settings

_ROOMY = 780  # pixels of height, from which the timeline opens by itself
# How each splitter shares its room, under a wide page and beside a tall one. The page's share
# is another where the timeline shows alone, or with both it and the plots.
_SHARES = {
    "wide": {"page": (57, 43), "both": (52, 48), "timeline alone": (72, 28)}
    | {"plots": (62, 38), "row": (62, 40, 38)},
    "tall": {"page": (55, 45), "both": (55, 45), "timeline alone": (64, 36)}
    | {"plots": (78, 22), "row": (56, 40, 44)},
}
_STILL = "The first screen, while the rest of the study is read…"
_FITTED_LINE = (
    "This reader went on far past the stopping line. Replace it with the line that best fits "
    "this study's readers. It can be undone"
)


class ReplayView(QSplitter):
    arranged = Signal()
    fitted_line_asked = Signal()

    def __init__(self, state: State, player: Player, corrector: Corrector) -> None:
        super().__init__(childrenCollapsible=False)
        self.state, self.player, self.corrector = state, player, corrector
        self.arrangement = Arrangement()
        self.alone = False  # whether the page shows alone, whichever panes are open
        self._has_goal = True
        self._other = OtherSpace(state)
        self._key: tuple[object, int] | None = None
        self._correcting = self._roomy = self._tall_study = self.tall = False
        self._still: Moment | None = None
        self._shown: Moment | None = None  # on the page
        self._waiting: list[Callable[[], None]] = []  # plots to draw, one in each coming frame
        self._next_frame = QTimer(self, interval=16)
        self._next_frame.timeout.connect(self._draw_next_plot)
        self.page = PageView("The page")
        self.timeline = TimelinePane(state, player, partial(self.toggle, "timeline"))
        self.searcher = SearcherPane(state, partial(self.toggle, "searcher"))
        self.panes = self._stopping_panes() | {"searcher": self.searcher, "timeline": self.timeline}
        self.row, self.plots = (QSplitter(childrenCollapsible=False) for _ in range(2))
        self.plots.setOrientation(Qt.Orientation.Vertical)
        self._splitters = {"page": self, "plots": self.plots, "row": self.row}
        _fill(self.row, self.panes["gap"], self.panes["chance"], self.searcher)
        _fill(self.plots, self.row, self.timeline)
        _fill(self, self.page, self.plots)
        self._connect()
        self._show_panes()

    def _stopping_panes(self) -> dict[str, Pane]:
        self.gap, self.chance = ChartView("Gap by rank"), ChartView("The chance of stopping")
        tip = "The Gap, or the two paragraphs' similarities to the goal that it lies between (G)"
        self.plotted = widgets.menu_button("Plot", self._plot_menu, tip)
        self.offer = widgets.flat_button("Use the Fitted Line", self.fitted_line_asked.emit)
        self.offer.setObjectName("remedy")
        widgets.named(self.offer, self.offer.text(), _FITTED_LINE).hide()
        close_gap, close_chance = (partial(self.toggle, name) for name in ("gap", "chance"))
        return {
            "gap": Pane("Gap", self.gap, close_gap, self.offer, self.plotted, overlaid=True),
            "chance": Pane("Chance of stopping", self.chance, close_chance, overlaid=True),
        }

    def _connect(self) -> None:
        state = self.state
        self.page.grab_at = partial(self.corrector.grab, self.page)
        self.page.clicked.connect(self._page_clicked)
        self.gap.clicked.connect(lambda point: self.player.jump(self.gap.picked(point)))
        self.chance.clicked.connect(lambda point: self.player.jump(self.chance.picked(point)))
        for name, splitter in self._splitters.items():
            splitter.splitterMoved.connect(partial(self._keep_sizes, name))
        for signal in (state.opened, state.fitted):
            signal.connect(self._show_panes)
        state.scanpath_changed.connect(self._new_screen)
        state.moved.connect(self._moved)
        state.restyled.connect(self._draw)

    def arrange(self, arrangement: Arrangement, alone: bool = False) -> None:
        self.arrangement, self.alone = arrangement, alone
        self._show_panes()

    def why_empty(self, pane: str) -> str:
        """Why a pane would have nothing to show, if so."""
        if self._correcting:
            return "The page has all the room while you correct. Press C to stop."
        if pane != "timeline" and not self._has_goal:
            return "This study has no goals, so the models of stopping have nothing to go by."
        if pane == "chance" and not (self.state.fit and self.state.fit.predictions):
            return "The chance of stopping shows once the Fit tab has fitted the study."
        return ""

    def shows(self, pane: str) -> bool:
        """Whether a pane is visible. Until the user opens or closes it, it is if it has room."""
        if self.alone or self.why_empty(pane):
            return False
        usual = {"chance": False, "timeline": self._roomy or not self._has_goal}.get(pane, True)
        return pane in self.arrangement.opened or (usual and pane not in self.arrangement.closed)

    def toggle(self, pane: str) -> str:
        """Open or close a pane. Returns why it cannot be opened, or ""."""
        if why := self.why_empty(pane):
            return why
        closed, opened = self.arrangement.closed - {pane}, self.arrangement.opened - {pane}
        closed, opened = (
            (closed | {pane}, opened) if self.shows(pane) else (closed, opened | {pane})
        )
        self.arrange(msgspec.structs.replace(self.arrangement, closed=closed, opened=opened))
        return ""

    def follow(self, following: bool) -> None:
        self.page.reset_zoom()
        self.arrange(msgspec.structs.replace(self.arrangement, following=following), self.alone)

    def _show_panes(self) -> None:
        self._has_goal = not self.state.is_open or has_goal(self.state.study)
        for name, pane in self.panes.items():
            if not self.shows(name) and pane.isAncestorOf(QApplication.focusWidget() or self):
                self.page.setFocus()
            pane.setVisible(self.shows(name))
        self.row.setVisible(any(map(self.shows, ("gap", "chance", "searcher"))))
        self.plots.setVisible(any(map(self.shows, self.panes)))
        self._share_room()
        self._draw()
        self.arranged.emit()

    @property
    def _shape(self) -> str:
        return "tall" if self.tall else "wide"

    def _share_room(self) -> None:
        across, down = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
        self.setOrientation(across if self.tall else down)
        self.row.setOrientation(down if self.tall else across)
        for name, splitter in self._splitters.items():
            sizes = self._sizes(name)
            splitter.setSizes([round(10_000 * size / sum(sizes)) for size in sizes])

    def _sizes(self, name: str) -> tuple[int, ...]:
        usual: tuple[int, ...] = _SHARES[self._shape][name]
        if name == "page" and self.shows("timeline"):
            usual = _SHARES[self._shape]["timeline alone" if self.row.isHidden() else "both"]
        return self.arrangement.sizes.get(f"{self._shape} {name}", usual)

    def _keep_sizes(self, name: str, *_: int) -> None:
        """Remember a splitter's sizes. A closed pane keeps its share, for when it opens again."""
        before, now = self._sizes(name), self._splitters[name].sizes()
        scale = sum(now) / sum(old for old, new in zip(before, now, strict=True) if new)
        kept = tuple(new or round(old * scale) for old, new in zip(before, now, strict=True))
        sizes = self.arrangement.sizes | {f"{self._shape} {name}": kept}
        self.arrangement = msgspec.structs.replace(self.arrangement, sizes=sizes)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if (roomy := self.height() >= _ROOMY) != self._roomy:
            self._roomy = roomy
            self._show_panes()

    def _moved(self) -> None:
        if (correcting := self.state.selection is not None) != self._correcting:
            self._correcting = correcting
            self._show_panes()
        else:
            self._draw()

    def _plot_menu(self, menu: QMenu) -> None:
        for text, panels in (("Gap", USUAL_PANELS), ("The Two Similarities", WITH_SIMILARITIES)):
            choose = partial(self.state.set_view, panels=panels)
            widgets.add_tick(menu, text, self.state.view.panels == panels, choose)

    def show_still(self, moment: Moment | None) -> None:
        """Show a still page while a study is being opened.

        It is no part of the state, so nothing can edit or save it.
        """
        self._still = moment
        self._draw()

    def reset_zoom(self) -> None:
        for view in self.findChildren(ChartView):
            view.reset_zoom()

    def showEvent(self, event: QShowEvent) -> None:
        self._draw()

    def _new_screen(self) -> None:
        """On a new screen, reset the zoom, and put the plots beside the page or under it.

        Where most pages are tall, a short one is laid out as they are, so that nothing jumps. Among
        wide pages, only one that is clearly tall has its plots beside it.
        """
        tables = self.state.study.tables
        if (key := (tables, self.state.presentation)) == self._key:
            return
        if not self._key or self._key[0] is not tables:
            self._tall_study = mostly_tall(tables)
        self._key = key
        self.reset_zoom()
        tall = self._tall_study or stimulus_of(self.state.moment.scanpath).shape > VERY_TALL
        if tall != self.tall:
            self.tall = tall
            self._share_room()

    def _page_clicked(self, point: QPointF, keys: Qt.KeyboardModifier) -> None:
        fixation = self.page.picked(point)
        if self.state.selection is not None:
            self.corrector.choose(fixation, keys)
        self.player.jump(fixation)

    def _draw(self) -> None:
        state, view, theme = self.state, self.state.view, self.state.theme
        if not state.is_open:
            for empty in self.findChildren(ChartView):
                empty.show_chart(None, theme)
            if self._still:
                still = Page(self._still, FigureOptions())
                still.notes = (_STILL,)
                self.page.show_chart(still, theme)
        if not state.is_open or not self.isVisible():
            return
        moment, selection = state.moment, state.selection
        page = Page(moment, view) if selection is None else CorrectingPage(moment, view, selection)
        # Correcting needs a page that holds still.
        self.page.following = self.arrangement.following and selection is None
        self.page.show_chart(page, theme)
        self.timeline.draw()
        self._draw_plots()

    def _draw_plots(self) -> None:
        """Draw the plots beside the page.

        A new visit has every plot painted afresh, which would overrun one frame. So when the replay
        plays or steps into one, the plots follow the page one at a time.
        """
        moment = self.state.moment
        before, self._shown = self._shown or moment, moment
        plots = self._draw_gap, self.searcher.draw, self._draw_chance
        running = self.player.playing or abs(moment.fixation - before.fixation) == 1
        if not running or before.scanpath is not moment.scanpath:
            self._waiting.clear()
        elif before.visit != moment.visit:
            self._waiting += [draw for draw in plots if draw not in self._waiting]
            if not self._next_frame.isActive():
                self._next_frame.start()
        for draw in plots:
            if draw not in self._waiting:
                draw()

    def _draw_next_plot(self) -> None:
        if self._waiting:
            self._waiting.pop(0)()
        else:
            self._next_frame.stop()

    def _draw_chance(self) -> None:
        state = self.state
        if self.shows("chance") and state.fit:
            chance = ChancePlot(state.moment, state.fit, not self.shows("gap"))
            self.chance.show_chart(chance, state.theme)

    def _draw_gap(self) -> None:
        if not self.shows("gap"):
            return
        state, moment = self.state, self.state.moment
        similarities = "similarities" in state.view.panels
        self.gap.show_chart(GapPlot(moment, similarities, self._other.at(moment)), state.theme)
        now, published = state.study.settings, Settings()
        untouched = (now.slope, now.intercept) == (published.slope, published.intercept)
        self.offer.setVisible(untouched and labels.far_past_the_line(moment))


def _fill(splitter: QSplitter, *parts: QWidget) -> None:
    for part in parts:
        splitter.addWidget(part)
