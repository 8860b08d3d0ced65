// A figure opens in one dialog, with its title, its key and its caption.
const dialog = document.getElementById("enlarged");
const closeButton = dialog.querySelector("button");

function enlarge(figure) {
  const copy = figure.cloneNode(true);
  copy.querySelectorAll(".enlarge, .stepper").forEach((control) => control.remove());
  copy.querySelectorAll("a").forEach((link) => link.replaceWith(link.textContent));
  copy.classList.remove("stepped");
  dialog.querySelector("figure").replaceWith(copy);
  dialog.setAttribute("aria-label", copy.querySelector(".title").textContent);
  dialog.showModal();
}

document.querySelectorAll(".enlarge").forEach((button) => {
  button.hidden = false;
  button.addEventListener("click", () => enlarge(button.closest("figure")));
});
// Its content fills it, so only a click on the backdrop has the dialog as its target.
dialog.addEventListener("click", ({ target }) => [dialog, closeButton].includes(target) && dialog.close());
dialog.addEventListener("keydown", (event) => {
  if (event.key !== "Tab") return;
  event.preventDefault();
  closeButton.focus();
});
addEventListener("beforeprint", () => dialog.close());
