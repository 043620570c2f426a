// Makes the frame as tall as the gazette in it, so that only the page scrolls.

const frame = document.querySelector("iframe.gazette");
const observer = new ResizeObserver(([{ target }]) => {
  const borders = frame.offsetHeight - frame.clientHeight;
  // A change of size within the observer's own call would count as a loop.
  requestAnimationFrame(() => (frame.style.height = `${target.offsetHeight + borders + 1}px`));
});

function followGazette() {
  observer.disconnect();
  observer.observe(frame.contentDocument.documentElement);
}

frame.addEventListener("load", followGazette);
if (frame.contentDocument.readyState === "complete") followGazette();
