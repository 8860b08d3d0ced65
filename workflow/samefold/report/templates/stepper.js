// A sweep's slider. It shows one panel of the figure at a time, so the page needs no more pictures.
const SIDES = { train: ["Training", "#777777", "5 3"], test: ["Test", "#1c2430", ""] };
const PLOT = { left: 48, right: 388, top: 8, bottom: 76 };

// Returns a function that marks a step.
function drawCourse(svg, steps) {
  const scores = steps.flatMap((step) => [step.train, step.test]).filter((score) => score !== null);
  const [low, high] = [Math.floor(20 * Math.min(...scores)) / 20, Math.ceil(20 * Math.max(...scores)) / 20];
  const x = (at) => PLOT.left + (at / (steps.length - 1)) * (PLOT.right - PLOT.left);
  const y = (score) => PLOT.bottom - ((score - low) / (high - low || 1)) * (PLOT.bottom - PLOT.top);
  for (const score of scores.length ? [low, high] : []) {
    add(svg, "path", { d: `M${PLOT.left} ${y(score)}H${PLOT.right}`, class: "grid" });
    add(svg, "text", { x: PLOT.left - 9, y: y(score) + 4, class: "end" }, score.toFixed(2));
  }
  const mark = add(svg, "path", { stroke: "#0b5cad", "stroke-width": 14, opacity: 0.18 });
  for (const [side, [, stroke, dashes]] of Object.entries(SIDES)) {
    const points = steps.flatMap((step, at) => (step[side] === null ? [] : [[x(at), y(step[side])]]));
    if (points.length) add(svg, "path", { d: `M${points.join(" ")}`, class: "line", stroke, "stroke-dasharray": dashes });
    points.forEach(([cx, cy]) => add(svg, "circle", { cx, cy, r: 3.5, stroke, fill: dashes ? "#fff" : stroke }));
  }
  return (at) => mark.setAttribute("d", `M${x(at)} 0V${PLOT.bottom + PLOT.top}`);
}

document.querySelectorAll(".stepper").forEach((stepper) => {
  const part = (selector) => stepper.querySelector(selector);
  const steps = JSON.parse(part("script").textContent);
  const [figure, range] = [stepper.closest("figure"), part("input")];
  part("image").setAttribute("href", figure.querySelector("img").src);
  const mark = drawCourse(part(".course"), steps);

  function update() {
    const step = steps[range.value];
    part(".pane").setAttribute("viewBox", step.box.join(" "));
    part(".pane").style.aspectRatio = step.box[2] / step.box[3];
    part(".pane").setAttribute("aria-label", `The decision surface with ${step.label}`);
    part("output").textContent = step.label;
    Object.keys(SIDES).forEach((side) => (part(`.${side}`).textContent = step.shown[side]));
    range.setAttribute("aria-valuetext", `${step.label}: training ${step.shown.train}, test ${step.shown.test}`);
    mark(range.value);
  }

  range.addEventListener("input", update);
  figure.classList.add("stepped");
  stepper.hidden = false;
  update();
});
