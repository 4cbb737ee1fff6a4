/** Blends round dots straight into an image. A canvas fills each small circle as a path, which is far slower. */

/**
 * @param {ImageData} image An opaque one.
 * @param {string} colour As #rrggbb.
 * @param {number} opacity
 * @param {number} radius In pixels.
 * @returns {(x: number, y: number) => void} Draws one dot.
 */
export function dotter({ data, width, height }, colour, opacity, radius) {
  const [red, green, blue] = [1, 3, 5].map((start) => parseInt(colour.slice(start, start + 2), 16));
  return (x, y) => {
    const [right, bottom] = [Math.min(width, x + radius), Math.min(height, y + radius)];
    for (let row = Math.max(0, Math.floor(y - radius)); row < bottom; row++) {
      const down = row + 0.5 - y;
      for (let column = Math.max(0, Math.floor(x - radius)); column < right; column++) {
        const across = column + 0.5 - x;
        const share = opacity * Math.min(1, radius + 0.5 - Math.sqrt(across * across + down * down));
        if (share <= 0) continue;
        const at = 4 * (row * width + column);
        data[at] += (red - data[at]) * share;
        data[at + 1] += (green - data[at + 1]) * share;
        data[at + 2] += (blue - data[at + 2]) * share;
      }
    }
  };
}
