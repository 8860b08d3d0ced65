// The page works without any of this, in a browser that unfolds what a link leads to.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!target) return;
  for (let at = target; (at = at.closest("details")); at = at.parentElement) at.open = true;
  if (target.type === "radio") target.click();
  target.scrollIntoView();
}
addEventListener("hashchange", () => reveal(location.hash));
document.querySelectorAll('a[href^="#"]').forEach((link) =>
  link.addEventListener("click", (event) => {
    // Inside a frame, as in MLflow, a plain link to an anchor would leave the page.
    if (window.self !== window.top) event.preventDefault();
    reveal(link.getAttribute("href"));
  }),
);

// A copy of the page, in a frame or under another name, has no manuscript beside it.
if (window.self !== window.top || !/\/(index\.html)?$/.test(location.pathname)) document.getElementById("manuscript")?.remove();

// A data set's switches show the same model.
document.querySelectorAll(".switch > input").forEach((chosen) =>
  chosen.addEventListener("change", () => {
    for (const other of chosen.closest("section").querySelectorAll(".switch > input")) {
      if (other.value === chosen.value) other.checked = true;
    }
  }),
);
reveal(location.hash);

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
