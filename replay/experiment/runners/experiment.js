// Runs the plan in a browser. The text is blurred but for a window at the pointer.
// replay/experiment/pointer_log.py describes the log. Positions are from the stage's top left.

const plan = JSON.parse(document.getElementById("plan").textContent);
const said = plan.instructions;
const stage = document.getElementById("stage");
const tooSmall = document.getElementById("too-small");
const STORE = `replay-${plan.design}`;
const SAMPLE_MS = 25; // between samples, while the pointer moves within one word
const NO_WORD = -1;
let log;
let clockStart;
let unstored = false;

const now = () => Math.round(performance.now() - clockStart);
const tenths = (pixels) => Math.round(pixels * 10) / 10;

// ---- Orders. run_psychopy.py has the same, so a participant gets one order in both.

function hash(text) {
  let value = 0x811c9dc5;
  for (const byte of new TextEncoder().encode(text)) {
    value = Math.imul(value ^ byte, 0x85ebca6b);
    value ^= value >>> 15;
  }
  return value >>> 0;
}

function shuffled(items) {
  const place = (item) => hash(`${log.participant}/${item.name}/order`);
  return [...items].sort((one, other) => place(one) - place(other));
}

// ---- Showing things, and waiting for the participant

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function line(className, text) {
  return Object.assign(element("div", className, text), { dir: "auto" });
}

function button(text, onclick = null) {
  return Object.assign(element("button", "", text), { dir: "auto", type: "button", onclick });
}

function showMessage(...parts) {
  stage.replaceChildren(element("div", "message", ...parts));
}

/** Waits until `listen` calls its `done`, and then removes the listeners that it added by `on`. */
function until(listen) {
  const ending = new AbortController();
  const on = (target, type, act) => target.addEventListener(type, act, { signal: ending.signal });
  return new Promise((resolve) => {
    listen(on, (value) => {
      ending.abort();
      resolve(value);
    });
  });
}

/** Keys are known by their place, so that every keyboard layout has the digits. */
function keyOf(event) {
  const meant =
    tooSmall.hidden && !(event.repeat || event.altKey || event.ctrlKey || event.metaKey);
  return meant ? event.code.replace(/Numpad(?=\d)/, "Digit") : "";
}

/** The key whose button was clicked, or which was pressed. */
function pressed(buttonsByKey) {
  return until((on, done) => {
    on(window, "keydown", (event) => keyOf(event) in buttonsByKey && done(keyOf(event)));
    for (const [key, one] of Object.entries(buttonsByKey)) on(one, "click", () => done(key));
  });
}

async function tell(parts, below = []) {
  const goOn = button(said.continue);
  showMessage(...parts, goOn, ...below);
  await pressed({ Space: goOn });
}

async function askConfidence() {
  const scale = [1, 2, 3, 4, 5].map((number) => [`Digit${number}`, button(`${number}`)]);
  showMessage(line("", said.confidence), element("div", "scale", ...scale.map(([, one]) => one)));
  return Number((await pressed(Object.fromEntries(scale))).at(-1));
}

async function askCode() {
  const field = Object.assign(element("input", ""), { autocomplete: "off", maxLength: 60 });
  const label = element("label", "", line("", said.code), field);
  const goOn = button("↵");
  showMessage(label, goOn);
  for (;;) {
    field.focus();
    await pressed({ Enter: goOn, NumpadEnter: goOn });
    const code = field.value.trim().normalize();
    const earlier = stored(code);
    if (code && !earlier?.finished) return code;
    if (earlier) {
      const again = button(said.save, () => download(earlier));
      showMessage(label, goOn, line("", said["code taken"]), again);
    }
  }
}

// ---- A screen of text

const welcome = () => [line("prose", said[plan.procedure]), line("prose", said.browser)];

function drawParagraph(paragraph) {
  const layer = (className) => {
    const words = paragraph.words.flatMap(([text, spaceBefore]) => [
      spaceBefore ? " " : element("wbr", ""),
      element("span", "", text),
    ]);
    return element("div", className, ...words);
  };
  const made = element("div", "paragraph", layer("blurred"), layer("sharp"));
  return Object.assign(made, { dir: paragraph.right_to_left ? "rtl" : "ltr" });
}

function drawScreen(goal, paragraphs) {
  return element(
    "div",
    "screen waiting",
    line("goal", goal.text),
    element("button", "dot"),
    line("hint start", said.start),
    element("div", "paragraphs", ...paragraphs.map(drawParagraph)),
    line("hint question", said[`${plan.procedure} question`]),
  );
}

/** Covers the page whenever the window could not hold the experiment's tallest screen. */
function guardSize() {
  const screens = [...plan.practice, ...plan.goals].flatMap((goal) =>
    goal.paragraphs.map((paragraph) => drawScreen(goal, [paragraph])),
  );
  stage.replaceChildren(element("div", "message", ...welcome(), button(said.continue)), ...screens);
  const height = Math.max(...[...stage.children].map((one) => one.offsetHeight));
  stage.replaceChildren();
  stage.style.setProperty("--height", `${height}px`);
  tooSmall.textContent = said["too small"];
  const check = () => {
    const margin = plan.font_size;
    tooSmall.hidden = innerWidth >= stage.offsetWidth + margin && innerHeight >= height + margin;
  };
  addEventListener("resize", check);
  check();
}

/** Where the browser has put a paragraph and its words, and the width of a character. */
function measure(paragraph, drawn, origin) {
  const onStage = (box) => ({
    left: tenths(box.left - origin.left),
    top: tenths(box.top - origin.top),
    right: tenths(box.right - origin.left),
    bottom: tenths(box.bottom - origin.top),
  });
  // Between scripts of two directions, a word's punctuation can stand apart from it.
  const widestPart = (span) => [...span.getClientRects()].sort((a, b) => b.width - a.width)[0];
  const boxes = [...drawn.querySelectorAll(".blurred span")].map(widestPart).map(onStage);
  const centre = (box) => (box.left + box.right) / 2;
  const widths = boxes
    .map((box, n) => {
      const follows = n > 0 && Math.abs(boxes[n - 1].top - box.top) < plan.font_size;
      return follows && Math.abs(centre(box) - centre(boxes[n - 1])) / paragraph.words[n][2];
    })
    .filter(Boolean)
    .sort((a, b) => a - b);
  const middle = (widths.length - 1) / 2;
  const median = (widths[Math.floor(middle)] + widths[Math.ceil(middle)]) / 2;
  const character = median || (boxes[0].right - boxes[0].left) / [...paragraph.words[0][0]].length;
  const frame = onStage(drawn.getBoundingClientRect());
  return { paragraph, boxes, character, frame, sharp: drawn.querySelector(".sharp") };
}

/** The number of the word at a point. Each word reaches halfway to its neighbours. */
function wordAt(words, x, y) {
  const halfPitch = (plan.layout.pitch * plan.font_size) / 2;
  let [found, least] = [NO_WORD, plan.font_size / 3];
  words.forEach(({ box }, number) => {
    const beside = Math.max(box.left - x, x - box.right);
    if (beside < least && Math.abs(y - (box.top + box.bottom) / 2) <= halfPitch) {
      [found, least] = [number, beside];
    }
  });
  return found;
}

/** Makes the perceptual window sharp, on the word's line alone. */
function reveal({ box, placed }, x) {
  const { paragraph, character, frame, sharp } = placed;
  const [toLeft, toRight] = paragraph.right_to_left ? [...plan.window].reverse() : plan.window;
  const at = Math.min(Math.max(x, box.left), box.right) - frame.left;
  const middle = (box.top + box.bottom) / 2 - frame.top;
  const halfPitch = (plan.layout.pitch * plan.font_size) / 2;
  const [left, right] = [at - toLeft * character, at + toRight * character];
  const [top, bottom] = [middle - halfPitch, middle + halfPitch];
  const [inRight, inBottom] = [frame.right - frame.left - right, frame.bottom - frame.top - bottom];
  sharp.style.clipPath = `inset(${top}px ${inRight}px ${inBottom}px ${left}px)`;
}

/** Shows a screen and logs it. A resize ends it with no answer, as the words may have moved. */
async function read(goal, paragraphs, place) {
  const drawn = drawScreen(goal, paragraphs);
  stage.replaceChildren(drawn);
  // Starting from the dot, the pointer is on no word when the text appears.
  await until((on, done) => on(drawn.querySelector(".dot"), "click", done));
  drawn.classList.remove("waiting");
  const origin = stage.getBoundingClientRect();
  const frames = drawn.querySelectorAll(".paragraph");
  const measured = paragraphs.map((paragraph, n) => measure(paragraph, frames[n], origin));
  const words = measured.flatMap((placed) => placed.boxes.map((box) => ({ box, placed })));
  const screen = {
    ...place,
    goal: goal.text,
    paragraphs: measured.map(({ paragraph, boxes }) => ({
      name: paragraph.name,
      words: boxes.map((b, n) => [paragraph.words[n][0], b.left, b.top, b.right, b.bottom]),
    })),
    start: now(),
    end: now(),
    pointer: [],
  };
  log.screens.push(screen);

  const point = (x, y, word) => {
    for (const { sharp } of measured) sharp.style.clipPath = "";
    if (word !== NO_WORD) reveal(words[word], x);
    const last = screen.pointer.at(-1);
    if (last?.[3] === word && now() - last[0] < SAMPLE_MS) last.splice(1, 2, x, y);
    else screen.pointer.push([now(), x, y, word]);
  };
  const away = () => point(null, null, NO_WORD);
  screen.answer = await until((on, done) => {
    on(window, "pointermove", (event) => {
      const [x, y] = [tenths(event.clientX - origin.left), tenths(event.clientY - origin.top)];
      point(x, y, wordAt(words, x, y));
    });
    on(document.documentElement, "pointerleave", away);
    on(window, "blur", away);
    on(window, "resize", () => done(null));
    on(window, "pagehide", () => done(null));
    on(window, "keydown", (event) => {
      const answer = { ArrowLeft: "left", ArrowRight: "right" }[keyOf(event)];
      if (answer) done(answer);
    });
  });
  screen.end = now();
  store();
  return screen;
}

/** Runs those of a goal's screens that the log has no answer to. Gives whether there were any. */
async function pursue(goal, heading, order) {
  const waiting = shuffled(goal.paragraphs);
  const shown = waiting.splice(0, plan.procedure === "pairs" ? 2 : 1);
  let announced = false;
  for (let step = 1; ; step++) {
    let screen = log.screens.find((s) => s.trial === goal.name && s.step === step && s.answer);
    if (!screen && !announced) {
      await tell([line("hint", heading), line("goal", goal.text)]);
      announced = true;
    }
    while (!screen?.answer) screen = await read(goal, shown, { trial: goal.name, order, step });
    if (!screen.confidence) {
      screen.confidence = await askConfidence();
      store();
    }
    if (!waiting.length) return announced;
    shown[shown.length === 2 && screen.answer === "left" ? 1 : 0] = waiting.shift();
  }
}

// ---- Keeping the log

/** What `use` gives, or undefined where the browser's storage is forbidden or full. */
function ifAllowed(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

const stored = (code) => ifAllowed(() => JSON.parse(localStorage.getItem(`${STORE}/${code}`)));

function store() {
  const write = () => {
    localStorage.setItem(`${STORE}/${log.participant}`, JSON.stringify(log));
    return true;
  };
  // On a lab's computer, earlier participants' logs make room once they have been handed over.
  const makeRoomAndWrite = () => {
    for (const [key, text] of Object.entries(localStorage)) {
      if (key.startsWith("replay-") && JSON.parse(text).finished) localStorage.removeItem(key);
    }
    return write();
  };
  unstored = !(ifAllowed(write) || ifAllowed(makeRoomAndWrite));
}

function download(one) {
  const href = URL.createObjectURL(new Blob([JSON.stringify(one)], { type: "application/json" }));
  const name = one.participant.replace(/[^\p{L}\p{N}_-]+/gu, "-");
  Object.assign(element("a", ""), { href, download: `replay-${name}-${one.sitting}.json` }).click();
}

/** JATOS's library, if JATOS serves this page. */
async function findJatos() {
  if (!window.jatos && location.protocol.startsWith("http")) {
    await new Promise((resolve) => {
      const settings = { src: "jatos.js", onload: resolve, onerror: resolve };
      document.head.append(Object.assign(element("script", ""), settings));
    });
  }
  if (window.jatos) await new Promise((resolve) => window.jatos.onLoad(resolve));
  return window.jatos;
}

/** Whether JATOS took the log. It replaces what was submitted before. */
async function submit(jatos) {
  try {
    await jatos.submitResultData(JSON.stringify(log));
    return true;
  } catch {
    return false;
  }
}

function givenCode(jatos) {
  const address = jatos?.urlQueryParameters ?? {};
  const query = { ...Object.fromEntries(new URLSearchParams(location.search)), ...address };
  const run = jatos?.studyResultId && `jatos-${jatos.studyResultId}`;
  const code = plan.participant || query.participant || query.PROLIFIC_PID || query.id || run;
  return code ? `${code}`.trim().normalize() : ifAllowed(() => sessionStorage.getItem(STORE));
}

async function finish(jatos) {
  log.finished = true;
  showMessage(line("goal", said.end));
  const submitted = jatos && (await submit(jatos));
  if (!submitted) {
    const again = button(said.save, () => download(log));
    showMessage(line("goal", said.end), line("", said.saved), again);
    download(log);
  }
  store();
  unstored = false;
  ifAllowed(() => sessionStorage.removeItem(STORE));
  if (submitted) jatos.endStudy();
}

async function run() {
  document.documentElement.style.fontSize = `${plan.font_size}px`;
  for (const [name, value] of Object.entries(plan.layout)) {
    stage.style.setProperty(`--${name}`, value);
  }
  await document.fonts.load("1rem Reading");
  guardSize();
  const jatos = await findJatos();
  const participant = givenCode(jatos) || (await askCode());
  ifAllowed(() => sessionStorage.setItem(STORE, participant));
  log = stored(participant) ?? {
    format: "replay-pointer-log",
    version: 1,
    participant,
    sitting: crypto.getRandomValues(new Uint32Array(1))[0].toString(36),
    procedure: plan.procedure,
    finished: false,
    screens: [],
  };
  clockStart = performance.now() - (log.screens.at(-1)?.end ?? 0);
  addEventListener("beforeunload", (event) => unstored && event.preventDefault());

  const saveSoFar = log.screens.length && !jatos ? [button(said.save, () => download(log))] : [];
  if (!log.finished) await tell(welcome(), saveSoFar);
  for (const goal of plan.practice) await pursue(goal, said["practice heading"], 0);
  for (const [n, goal] of shuffled(plan.goals).entries()) {
    const heading = said["goal heading"]
      .replaceAll("{number}", n + 1)
      .replaceAll("{count}", plan.goals.length);
    const anyShown = await pursue(goal, heading, n + 1);
    if (jatos && anyShown && n + 1 < plan.goals.length) submit(jatos);
  }
  await finish(jatos);
}

run();
