// A simulated reader who sits the page with events of its own, as fast as the page allows.
// After each dwell it leaves with a chance that rises with Rank, and by `effect` with Gap.
// `sims` has, for each paragraph's text, its similarity to the goal after each word.

window.sitQuickly = async ({ sims, effect, seed }) => {
  let state = seed;
  const random = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
  for (let n = 0; n < 9; n++) random();
  const patience = random() - 0.5;
  const turn = () => new Promise((resolve) => scheduler.postTask(resolve));
  const press = async (code) => {
    dispatchEvent(new KeyboardEvent("keydown", { code }));
    await turn();
  };

  /** Gives the similarity of what the window showed before the reader left. */
  function visit(paragraph, prior) {
    const boxes = [...paragraph.querySelectorAll(".blurred span")].map((span) =>
      span.getBoundingClientRect(),
    );
    const curve = sims[paragraph.querySelector(".blurred").textContent];
    let sim = 0;
    for (let word = 0, rank = 1; word < boxes.length; word += 1 + (random() < 0.3), rank++) {
      const { left, width, top } = boxes[word];
      const clientX = left + width * (0.2 + 0.6 * random());
      dispatchEvent(new PointerEvent("pointermove", { clientX, clientY: top + 10 }));
      window.clock += 170 + Math.round(400 * random());
      const hidden = parseFloat(paragraph.querySelector(".sharp").style.clipPath.split(" ")[1]);
      const edge = paragraph.getBoundingClientRect().right - hidden;
      const seen = boxes.findLastIndex(
        (box) => box.top === top && box.left + box.width / 3 <= edge,
      );
      sim = curve[seen] ?? 0;
      const logOdds =
        -5.2 + 1.1 * Math.log(rank) + effect * (Math.abs(prior - sim) - 0.5) + patience;
      if (rank > 2 && random() < 1 / (1 + Math.exp(-logOdds))) break;
    }
    return sim;
  }

  let kept = null;
  while (!document.querySelector(".message > .goal:first-child")) {
    const dot = document.querySelector(".dot");
    if (!dot) {
      kept = null;
      await press("Space");
      continue;
    }
    dot.click();
    await turn();
    const paragraphs = document.querySelectorAll(".paragraph");
    kept ??= { side: 0, sim: visit(paragraphs[0], 0) };
    const side = 1 - kept.side;
    const sim = visit(paragraphs[side], kept.sim);
    if (sim > kept.sim) kept = { side, sim };
    await press(kept.side ? "ArrowRight" : "ArrowLeft");
    await press("Digit3");
  }
};
