// The address's fragment holds a page's state, so a link to a part of the page must not change it.
"use strict";

for (const link of document.querySelectorAll("a[href^='#']")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    document.querySelector(link.hash).focus();
  });
}
