// The threshold slider. Users' labels only ever become text nodes.
const RATES = {
  sensitivity: ["Sensitivity", "#CC3311", ""],
  specificity: ["Specificity", "#0077BB", ""],
  ppv: ["PPV", "#EE7733", "5 3"],
  npv: ["NPV", "#009988", "5 3"],
};
const COUNTS = { tp: "True positives", fp: "False positives", fn: "False negatives", tn: "True negatives" };
const BOX = { left: 52, right: 384, top: 10, bottom: 160 };

function add(parent, tag, attributes = {}, text = "") {
  const space = tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI;
  const child = document.createElementNS(space, tag);
  Object.entries(attributes).forEach(([name, value]) => child.setAttribute(name, value));
  child.textContent = text;
  return parent.appendChild(child);
}

const brief = (value) => String(Number(value.toPrecision(3)));

// Returns the scales, and a function that draws a path with its entry in the key.
function drawAxes(chart, model, highest, threshold, title) {
  const [svg, key] = chart.children;
  svg.replaceChildren();
  key.replaceChildren();
  const low = Math.min(model.edges[0], model.threshold[0]);
  const high = Math.max(model.edges.at(-1), model.threshold.at(-1));
  const x = (value) => BOX.left + ((value - low) / (high - low || 1)) * (BOX.right - BOX.left);
  const y = (value) => BOX.bottom - (value / highest) * (BOX.bottom - BOX.top);
  for (const share of [0, 0.5, 1]) {
    const level = y(share * highest);
    const tick = low + share * (high - low);
    add(svg, "path", { d: `M${BOX.left} ${level}H${BOX.right}`, class: "grid" });
    add(svg, "text", { x: BOX.left - 5, y: level + 4, class: "end" }, brief(share * highest));
    add(svg, "text", { x: x(tick), y: BOX.bottom + 15 }, brief(tick));
  }
  add(svg, "text", { x: (BOX.left + BOX.right) / 2, y: 194 }, title);
  add(svg, "path", { d: `M${x(threshold)} ${BOX.top - 6}V${BOX.bottom}`, stroke: "#000", "stroke-width": 2 });
  const draw = (d, paint, name) => {
    add(svg, "path", { d, ...paint });
    const entry = add(key, "li");
    add(add(entry, "svg", { viewBox: "0 -4 26 8" }), "path", { d: paint.fill ? "M0 -4h26v8h-26z" : "M0 0h26", ...paint });
    entry.append(name);
  };
  return [x, y, draw];
}

function drawScores(chart, model, threshold) {
  const highest = 2 * Math.ceil(Math.max(1, ...model.counts.flat()) / 2);
  const [x, y, draw] = drawAxes(chart, model, highest, threshold, `Test rows by their ${model.scale}`);
  model.counts.forEach((counts, code) => {
    const steps = counts.map((count, bin) => `V${y(count)}H${x(model.edges[bin + 1])}`).join("");
    const paint = { fill: model.colours[code], stroke: model.colours[code], "fill-opacity": 0.35 };
    const name = model.classes[code] + (code === model.positive ? " (positive)" : "");
    draw(`M${x(model.edges[0])} ${y(0)}${steps}V${y(0)}`, paint, name);
  });
}

function drawRates(chart, model, threshold) {
  const [x, y, draw] = drawAxes(chart, model, 1, threshold, "Threshold");
  Object.entries(RATES).forEach(([rate, [name, stroke, dashes]]) => {
    const points = model[rate].flatMap((value, at) => (value === null ? [] : [x(model.threshold[at]), y(value)]));
    draw(points.length ? `M${points.join(" ")}` : "", { class: "line", stroke, "stroke-dasharray": dashes }, name);
  });
}

function showNumbers(list, model, at) {
  list.replaceChildren();
  const show = (key, name, text) => {
    const entry = add(list, "div");
    add(entry, "dt", {}, name);
    add(entry, "dd", { class: key }, text);
  };
  Object.entries(RATES).forEach(([rate, [name]]) => show(rate, name, model[rate][at]?.toFixed(3) ?? "–"));
  Object.entries(COUNTS).forEach(([count, name]) =>
    show(count, name, model[count][at].toLocaleString("en", { maximumFractionDigits: 1 })),
  );
}

document.querySelectorAll(".slider").forEach((slider) => {
  const part = (selector) => slider.querySelector(selector);
  const model = JSON.parse(part("script").textContent);
  const range = part("input");

  function update() {
    const threshold = model.threshold[range.value];
    part("output").textContent = threshold;
    range.setAttribute("aria-valuetext", threshold);
    showNumbers(part("dl"), model, range.value);
    drawScores(part(".scores"), model, threshold);
    drawRates(part(".rates"), model, threshold);
  }

  range.max = model.threshold.length - 1;
  range.value = model.start;
  range.addEventListener("input", update);
  part(".live").hidden = false;
  update();
});
