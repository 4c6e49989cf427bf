// A "Copy" button copies the text area beside it, and says so for a moment.
"use strict";

const NOTICE_MS = 2000;

for (const button of document.querySelectorAll("button.copy")) {
  const label = button.textContent;
  let reset;
  button.addEventListener("click", () => {
    button.parentElement.querySelector("textarea").select();
    // navigator.clipboard is missing on pages served over plain HTTP.
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    button.focus({ preventScroll: true });
    clearTimeout(reset);
    reset = setTimeout(() => { button.textContent = label; }, NOTICE_MS);
  });
}
