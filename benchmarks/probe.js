/**
 * Records when the browser presents a frame in which the plot area was redrawn. The app needs no hooks: each redraw
 * adds a tiny marker to the same frame, and the Element Timing API says when that frame was presented.
 * @param {string} selector
 */
window.watchPaints = (selector) => {
  const probe = window.paintProbe = { paints: [], pending: 0, changed: 0, input: {} };
  const inside = (node) => {
    for (; node; node = node.parentNode ?? node.host) if (node.matches?.(selector)) return true;
    return false;
  };
  let marked = false;
  const mark = () => {
    if (marked) return;
    marked = true;
    queueMicrotask(() => { marked = false; });
    probe.pending++;
    probe.changed = performance.now();
    const marker = document.createElement("div");
    marker.setAttribute("elementtiming", "paint-probe");
    marker.style = "position:fixed;top:0;z-index:2147483647;pointer-events:none;font:8px serif";
    marker.textContent = ".";
    document.body.append(marker);
  };
  new PerformanceObserver((list) => {
    for (const entry of list.getEntries()) {
      if (entry.identifier !== "paint-probe") continue;
      probe.paints.push(entry.renderTime);
      probe.pending--;
      entry.element?.remove();
    }
  }).observe({ type: "element" });

  const observer = new MutationObserver((records) => {
    const holdsArea = (node) => node.matches?.(selector) || node.querySelector?.(selector);
    if (records.some((r) => inside(r.target) || [...r.addedNodes].some(holdsArea))) mark();
  });
  const roots = [];
  const watch = (root) => {
    roots.push(root);
    observer.observe(root, { subtree: true, childList: true, characterData: true,
                             attributeFilter: ["d", "transform", "cx", "cy", "points"] });
    root.addEventListener("load", (event) => inside(event.target) && mark(), true);
    return root;
  };
  watch(document);
  const attachShadow = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (init) { return watch(attachShadow.call(this, init)); };
  for (const [type, names] of [
    [CanvasRenderingContext2D, ["clearRect", "fillRect", "drawImage", "putImageData"]],
    [WebGLRenderingContext, ["clear", "drawArrays", "drawElements"]],
    [WebGL2RenderingContext, ["clear", "drawArrays", "drawElements"]],
  ]) for (const name of names) {
    const original = type.prototype[name];
    type.prototype[name] = function (...args) {
      if (!marked && inside(this.canvas)) mark();
      return original.apply(this, args);
    };
  }
  for (const type of ["pointerup", "pointermove"])
    addEventListener(type, (event) => { probe.input[type] = event.timeStamp; }, true);

  probe.content = () => {
    const all = (query) => roots.flatMap((root) => [...root.querySelectorAll(query)]);
    return all(selector).map((area) => area.textContent).join() +
      all("path, circle, img, canvas").filter(inside).map((node) =>
        node.toDataURL?.() ?? node.src ??
        ["d", "transform", "cx", "cy"].map((name) => node.getAttribute(name))).join();
  };
  probe.reset = () => { probe.paints = []; probe.before = probe.content(); };
  probe.settled = (quiet) => probe.paints.length > 0 && probe.pending === 0 &&
    performance.now() - probe.changed > quiet && probe.content() !== probe.before;
  probe.before = "";
};
