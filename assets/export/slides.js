"use strict";
const slides = [...document.querySelectorAll("section")];
let shown = 0;

// Makes the letters smaller until all is in sight.
function fit(part) {
  part.style.fontSize = "";
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  let size = parseFloat(getComputedStyle(part).fontSize) / rem;
  while (part.scrollHeight > part.clientHeight + 2 && size > 0.55) {
    size -= 0.03;
    part.style.fontSize = size + "rem";
  }
}

function fitAll() {
  document.querySelectorAll(".text, aside").forEach(fit);
}

function show(index) {
  shown = Math.min(Math.max(index, 0), slides.length - 1);
  slides.forEach((slide, i) => slide.classList.toggle("shown", i === shown));
}

// The address keeps the slide, for a reload and for a link.
function turnTo(index) {
  show(index);
  location.replace("#" + (shown + 1));
}

function followAddress() {
  show((parseInt(location.hash.slice(1), 10) || 1) - 1);
}

const turns = {ArrowRight: 1, ArrowDown: 1, PageDown: 1, " ": 1, ArrowLeft: -1, ArrowUp: -1, PageUp: -1,
               Home: -slides.length, End: slides.length};

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.altKey || event.metaKey) return;
  if (event.key === "f") document.documentElement.requestFullscreen();
  if (!(event.key in turns)) return;
  event.preventDefault();
  turnTo(shown + turns[event.key]);
});

// A click goes on, or back in the left fifth. One that selects text or opens a hint does neither.
addEventListener("click", (event) => {
  const button = event.target.closest("[data-turn]");
  if (button) {
    button.blur();
    turnTo(shown + Number(button.dataset.turn));
  } else if (!event.target.closest("details") && getSelection().isCollapsed) {
    turnTo(shown + (event.clientX < innerWidth / 5 ? -1 : 1));
  }
});

// Paper has no clicks, so its hints are open.
function openHints(areOpen) {
  document.querySelectorAll("details").forEach((hint) => (hint.open = areOpen));
  fitAll();
}

addEventListener("beforeprint", () => openHints(true));
addEventListener("afterprint", () => openHints(false));
addEventListener("toggle", (event) => fit(event.target.closest("aside")), true);
addEventListener("hashchange", followAddress);
addEventListener("load", fitAll);
document.body.classList.add("turns");
followAddress();
