/** The plots on show as one PNG, with their titles. */
import { download, element } from "./dom.js";

/**
 * @param {import("./player.js").Player} player
 * @param {string} name
 */
export function saveImage({ grid, cells, theme }, name) {
  const [whole, margin] = [grid.getBoundingClientRect(), 12];
  const scale = devicePixelRatio;
  const canvas = element("canvas", { width: scale * (whole.width + 2 * margin), height: scale * (whole.height + 2 * margin) });
  const context = canvas.getContext("2d");
  context.fillStyle = theme.background;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.setTransform(scale, 0, 0, scale, scale * (margin - whole.left), scale * (margin - whole.top));
  Object.assign(context, { fillStyle: theme.text, font: `600 ${1.15 * theme.size}px ${theme.font}` });
  for (const { view } of cells) {
    const box = view.canvas.getBoundingClientRect();
    context.drawImage(view.canvas, box.left, box.top, box.width, box.height);
    context.fillText(view.plot.title, box.left + view.left, box.top - 5);
  }
  canvas.toBlob((blob) => download(blob, name));
}
