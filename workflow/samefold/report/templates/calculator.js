const DAY = 86400000;
const mod = (value, length) => value - length * Math.floor(value / length);
const round = (value, places) => Number(value.toFixed(places));

function rank(value, points) {
  const below = points.filter((point) => point < value).length;
  const reached = points.filter((point) => point <= value).length;
  const last = points.length - 1;
  if (below < reached || below === 0 || below > last) return Math.min(Math.max((below + reached - 1) / 2, 0), last) / last;
  return (below - 1 + (value - points[below - 1]) / (points[below] - points[below - 1])) / last;
}

function probabilities(values) {
  const steps = stepsFor(values, model.lists);
  return model.results.map((place) => steps[place]);
}

// NaN is a missing value, and null an entry that cannot be read.
function read(field, input) {
  if (field.kind === "category") return input.selectedIndex;
  if (field.kind !== "number") return input.validity.badInput ? null : input.valueAsNumber / DAY;
  const text = input.value.trim().replace("−", "-");
  if (!text) return NaN;
  // A browser's own number field would drop the comma of 1,5. In 1,500 it could be either mark.
  if (!/^[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?$/i.test(text) || /^[+-]?[1-9]\d{0,2},\d{3}$/.test(text)) return null;
  const value = Number(text.replace(",", "."));
  if (Math.abs(value) > 1e38) return null;
  return field.gaps.some(([low, high]) => low <= value && value <= high) ? NaN : value;
}

function percent(share) {
  return share < 0.001 ? "under 0.1%" : share > 0.999 ? "over 99.9%" : `${(100 * share).toFixed(1)}%`;
}

function reason(field, input, value, change) {
  const points = Math.abs(100 * change).toFixed(Math.abs(change) < 0.0095 ? 1 : 0);
  const subject = isNaN(value) ? `a missing ${field.name}` : `${field.name} ${input.value}`;
  const item = document.createElement("li");
  item.textContent = `${subject} ${change > 0 ? "raises" : "lowers"} ${model.words.risk} by ${points} point${points === "1" ? "" : "s"}`;
  item.classList.toggle("up", change > 0);
  return item;
}

const byId = (id) => document.getElementById(id);
const inputs = model.fields.map((_, at) => byId(`field-${at}`));

function update() {
  const values = model.fields.map((field, at) => read(field, inputs[at]));
  const remarks = model.fields.map((field, at) => {
    const value = values[at];
    if (value === null) return field.invalid;
    if (isNaN(value)) return model.words.missing;
    return field.limits && (value < field.limits[0] || value > field.limits[1]) ? model.words.far : "";
  });
  inputs.forEach((input, at) => {
    input.setAttribute("aria-invalid", values[at] === null);
    input.parentElement.querySelector(".warning").textContent = remarks[at];
  });
  const isValid = !values.includes(null);
  byId("no-result").hidden = isValid;
  byId("result").hidden = byId("why").hidden = !isValid;
  if (!isValid) return;

  const shares = probabilities(values);
  const leads = shares.map((share, code) => share / (model.divisors[code] ?? 1));
  const chosen = leads.indexOf(Math.max(...leads));
  const shown = model.positive ?? chosen;
  byId("subject").textContent = model.positive === null ? `Probability of '${model.classes[shown]}'` : "Risk";
  byId("risk").textContent = percent(shares[shown]);
  byId("doubt").textContent = remarks.includes(model.words.far) ? "An entry is far outside the training range." : "";
  byId("class").textContent = model.divisors.length ? `Classified as '${model.classes[chosen]}'.` : "";
  document.querySelectorAll("#probabilities td").forEach((cell, code) => {
    cell.textContent = shares[code].toFixed(6);
    cell.dataset.probability = shares[code];
  });

  const changes = model.fields
    .map((field, at) => [at, field.hasReason ? shares[shown] - probabilities(values.with(at, field.typical))[shown] : 0])
    .filter(([, change]) => Math.abs(change) >= model.negligible)
    .sort((one, other) => Math.abs(other[1]) - Math.abs(one[1]));
  const items = changes.map(([at, change]) => {
    const item = reason(model.fields[at], inputs[at], values[at], change);
    item.style.setProperty("--size", Math.abs(change / changes[0][1]));
    return item;
  });
  byId("reasons").replaceChildren(...(items.length ? items : ["None yet: no entry makes a difference against its typical value."]));
}

model.fields.forEach((field, at) => {
  if (field.kind === "category") inputs[at].selectedIndex = field.typical;
  else if (field.kind === "number") inputs[at].value = field.typical;
  else inputs[at].valueAsNumber = Math.round(field.typical * 86400) * 1000;
});
const form = document.querySelector("form");
// A half-typed date sends no input event.
for (const event of ["input", "change", "keyup"]) form.addEventListener(event, update);
form.addEventListener("submit", (event) => event.preventDefault());
update();
