// The page works without any of this, in a browser that unfolds what a link leads to.
const isFramed = window.self !== window.top;

// Returns the link's target, and whether it was hidden.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  const wasHidden = Boolean(target?.closest("details:not([open])"));
  for (let at = target; (at = at?.closest("details")); at = at.parentElement) at.open = true;
  if (target?.type === "radio") target.click();
  return [target, wasHidden];
}

// The address names the chosen model, so that a copy of it shows the same.
function nameModel(chosen) {
  if (chosen && !isFramed) history.replaceState(history.state, "", `#${chosen.id}`);
}

// The browser does the scrolling, or it could not scroll back.
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (!link) return;
  const [target] = reveal(link.getAttribute("href"));
  // Inside a frame, as in MLflow, a plain link to an anchor would leave the page.
  if (isFramed) {
    event.preventDefault();
    target?.scrollIntoView();
  }
});
addEventListener("hashchange", () => {
  const [target, wasHidden] = reveal(location.hash);
  if (wasHidden) target.scrollIntoView();
  if (target?.matches(".body")) nameModel(target.querySelector(".switch > :checked:not([checked])"));
});

// A copy of the page, in a frame or under another name, has no manuscript beside it.
if (isFramed || !/\/(index\.html)?$/.test(location.pathname)) document.getElementById("manuscript")?.remove();

// A data set's switches show the same model.
document.querySelectorAll(".switch > input").forEach((chosen) =>
  chosen.addEventListener("change", () => {
    for (const other of chosen.closest("section").querySelectorAll(".switch > input")) {
      if (other.value !== chosen.value) continue;
      other.checked = true;
      other.closest(".body")?.querySelector(":scope > .permalink").setAttribute("href", `#${other.id}`);
    }
    if (document.activeElement === chosen) nameModel(chosen);
  }),
);
reveal(location.hash)[0]?.scrollIntoView();

for (const link of document.querySelectorAll(".term")) {
  link.title = document.getElementById(link.hash.slice(1)).nextElementSibling.textContent;
}

const widths = new ResizeObserver((changes) =>
  changes.forEach(({ target }) => (target.previousElementSibling.hidden = target.scrollWidth <= target.clientWidth + 1)),
);
document.querySelectorAll(".scroll").forEach((table) => widths.observe(table));

// Paper cannot be unfolded, so everything is opened for printing.
let folded = [];
addEventListener("beforeprint", () => {
  folded = [...document.querySelectorAll("details:not([open])")];
  folded.forEach((details) => (details.open = true));
});
addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)));

// Replaced results move whole to reports/earlier/<time>/, and the commands must follow them.
const earlier = location.pathname.match(/\/(reports\/earlier\/[^/]+\/)[^/]*$/);
const banner = document.getElementById("earlier");
if (earlier && banner) {
  banner.hidden = false;
  const folder = decodeURIComponent(earlier[1]);
  const quoted = /^[\w@%+=:,./-]+$/.test(folder) ? folder : `'${folder.replaceAll("'", "'\\''")}'`;
  for (const code of document.querySelectorAll("code, pre")) {
    const text = code.textContent.replace(/^samefold run --retry$/, "samefold run --configfile reports/config.yaml --retry");
    if (text.startsWith("samefold ")) code.textContent = text.replace(" reports/", () => ` ${quoted}`);
    if (text.startsWith("reports/")) code.textContent = text.replace("reports/", () => folder);
  }
}
