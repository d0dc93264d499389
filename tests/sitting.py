"""Sitting the experiment's page as a participant does, in a real browser."""

import json
import runpy
import sys
from unittest import mock

from replay.experiment import instructions

# The page's clock moves only when the reader waits, so that a dwell's length is exact.
STILL_CLOCK = "window.clock = 0; performance.now = () => window.clock;"
WORDS = """() => [...document.querySelectorAll('.blurred span')].map((span) => {
    const box = [...span.getClientRects()].sort((a, b) => b.width - a.width)[0];
    return [span.textContent, box.left + box.width / 2, box.top + box.height / 2];
})"""
ENGLISH = {
    "mountain tourism": [
        "Alpine resorts welcome tourists all year, with skiing on the high slopes in winter and hiking in summer.",
        "The committee postponed its vote on the new pension rules until spring.",
        "Guides lead travellers over well-known glaciers and passes.",
    ],
    "solar energy": [
        "Solar panels turn sunlight into electricity with no fuel and no moving parts.",
        "Soak the beans overnight, then simmer them with onion, garlic and a bay leaf.",
    ],
}
HEBREW = {
    "תיירות הרים": [
        "אתרי הנופש בהרי האלפים מקבלים תיירים כל השנה, עם סקי בחורף וטיולים רגליים בקיץ (מאז 1924).",
        "הוועדה דחתה את ההצבעה, לפי New York Times, על כללי הפנסיה החדשים עד האביב הבא.",
    ]
}
CHINESE = {
    "山地旅游": [
        "高山 度假村 全年 接待 游客， 冬天 可以 滑雪， 夏天 可以 徒步。 游客 乘坐 缆车 登上 山顶， 晚上 住在 山间 小屋。",
        "委员会 把 养老金 规则 的 表决 推迟 到 春天。 几位 成员 要求 提供 2024 年 的 数字， 主席 答应 了。",
    ]
}


def without_practice(folder):
    """Instructions with no practice goal, as a file in the folder."""
    path = folder / "no-practice.txt"
    path.write_text(instructions.ENGLISH.read_text("utf-8").partition("keeping bees")[0], "utf-8")
    return path


def lab_script(folder):
    """The names that an experiment's PsychoPy script defines. It is not run."""
    with mock.patch.object(sys, "path", [str(folder), *sys.path]):
        return runpy.run_path(str(folder / "run_psychopy.py"))


class Sitter:
    """Keeps what it did: `dwells` has (word, ms), and `answers` (the first words shown, key)."""

    def __init__(self, page):
        self.page, self.dwells, self.answers = page, [], []
        page.add_init_script(STILL_CLOCK)

    def open(self, path, query=""):
        self.page.goto(path.as_uri() + query)
        self.page.wait_for_selector("#stage button")
        return self

    def enter(self, code):
        self.page.fill("input", code)
        self.page.keyboard.press("Enter")

    def to_text(self):
        """Passes any announcements and the dot. Gives the words with their centres."""
        while not self.page.query_selector(".dot"):
            self.page.keyboard.press("Space")
        self.page.click(".dot")
        return self.page.evaluate(WORDS)

    def rest(self, x, y, ms):
        self.page.mouse.move(x, y)
        self.page.evaluate("(ms) => { window.clock += ms; }", ms)

    def dwell(self, word, ms=250):
        self.rest(*word[1:], ms)
        self.dwells.append((word[0], ms))

    def answer(self, key="ArrowLeft", confidence="4"):
        shown = self.page.eval_on_selector_all(".blurred", "all => all.map(p => p.textContent)")
        self.answers.append((shown, key))
        self.page.keyboard.press(key)
        self.page.keyboard.press(confidence)

    def read(self, key="ArrowLeft", every=2):
        for number, word in enumerate(self.to_text()[::every]):
            self.dwell(word, 200 + 7 * number)
        self.answer(key)

    def finish(self, folder, screens=1, **how):
        """Reads the last screens, and gives the file that the page saves."""
        with self.page.expect_download() as saving:
            for _ in range(screens):
                self.read(**how)
        path = folder / saving.value.suggested_filename
        saving.value.save_as(path)
        return path


def log_of(participant="p1", sitting="a", finished=True, pointers=None):
    """A small log, as the page saves it, with a screen for each list of pointer samples."""
    usual = [[100, 30, 50, 0], [400, 100, 50, 1], [700, 630, 50, 3]]
    paragraphs = [
        {"name": name, "words": [[w, left + 72 * n, 40, left + 72 * n + 60, 62] for n, w in enumerate(text.split())]}
        for name, left, text in (("g01p1", 0, "snowy peaks hotel"), ("g01p2", 600, "legal forms taxes"))
    ]  # fmt: skip
    screen = {"order": 1, "step": 1, "goal": "mountain tourism", "paragraphs": paragraphs}
    screen |= {"start": 0, "answer": "left", "confidence": 4}
    screens = [
        screen | {"trial": f"g{n:02}", "pointer": pointer, "end": pointer[-1][0] + 300 if pointer else 900}
        for n, pointer in enumerate([usual] if pointers is None else pointers, 1)
    ]  # fmt: skip
    head = {"format": "replay-pointer-log", "version": 1, "participant": participant}
    return head | {
        "sitting": sitting,
        "procedure": "pairs",
        "finished": finished,
        "screens": screens,
    }


def saved(path, *logs):
    path.write_text("\n".join(map(json.dumps, logs)), "utf-8")
    return path
