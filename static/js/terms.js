// Dragging a term's handle types its number. The server then draws the curves again.

document.addEventListener("pointerdown", (down) => {
  const handle = down.target.closest("circle[data-input]");
  if (!handle) return;
  const plot = handle.ownerSVGElement;
  const input = document.getElementById(handle.dataset.input);
  const [low, high] = [Number(plot.dataset.low), Number(plot.dataset.high)];
  const decimals = Math.max(0, Math.ceil(-Math.log10((high - low) / 300)));

  handle.setPointerCapture(down.pointerId);
  handle.onpointermove = ({ clientX }) => {
    const box = plot.parentElement.getBoundingClientRect();
    const share = (clientX - box.left - (box.width - plot.clientWidth) / 2) / plot.clientWidth;
    const x = low + share * (high - low);
    handle.setAttribute("cx", `${100 * share}%`);
    input.value = (handle.dataset.sign * (x - handle.dataset.origin)).toFixed(decimals);
  };
  handle.onlostpointercapture = () => {
    handle.onpointermove = null;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  };
});
