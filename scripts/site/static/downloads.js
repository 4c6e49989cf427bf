// Saving files, also from a page that was opened from disk.
"use strict";

function saveText(name, text) {
  const url = URL.createObjectURL(new Blob([text]));
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  URL.revokeObjectURL(url);
}

// From disk, browsers ignore `download` and refuse to fetch a file, but they do run scripts.
// So beside each such file lies a script, FILE.js, that hands its text to `saveText`.
if (location.protocol === "file:") {
  for (const link of document.querySelectorAll("a[download]")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      document.head.append(Object.assign(document.createElement("script"), { src: `${link.href}.js` }));
    });
  }
}
