// Paints a figure with the browser's canvas. system/vector_canvas.cpp writes the commands.

/** @param {number[]} channels */
function colourOf([red, green, blue, alpha]) {
  return `rgba(${red}, ${green}, ${blue}, ${alpha / 255})`;
}

/**
 * Each command with how many numbers follow it, in the order of the enumeration.
 * @param {OffscreenCanvasRenderingContext2D} canvas
 * @param {ArrayBuffer} heap
 * @returns {[number, (numbers: number[]) => void][]}
 */
function commandsFor(canvas, heap) {
  /** @param {number[]} numbers */
  function scale([factor]) {
    canvas.scale(factor, factor);
    canvas.lineJoin = "round";
    // A clip can only be narrowed, so this state is returned to for the next.
    canvas.save();
  }
  /** @param {number[]} numbers */
  function fill(numbers) {
    canvas.fillStyle = colourOf(numbers);
    canvas.fill();
    canvas.beginPath();
  }
  /** @param {number[]} numbers */
  function stroke(numbers) {
    canvas.strokeStyle = colourOf(numbers);
    canvas.lineWidth = numbers[4];
    canvas.stroke();
    canvas.beginPath();
  }
  /** @param {number[]} numbers */
  function moveOrigin([x, y, turns]) {
    canvas.save();
    canvas.translate(x, y);
    if (turns) canvas.rotate(-Math.PI / 2);
  }
  /** @param {number[]} numbers */
  function clip([x, y, width, height]) {
    canvas.rect(x, y, width, height);
    canvas.clip();
    canvas.beginPath();
  }
  function unclip() {
    canvas.restore();
    canvas.save();
  }
  /** @param {number[]} numbers */
  function putPixels([address, width, height, left, top]) {
    const patch = new OffscreenCanvas(width, height);
    const bytes = new Uint8ClampedArray(heap, address, width * height * 4);
    patch.getContext("2d", { willReadFrequently: true })?.putImageData(new ImageData(bytes, width), 0, 0);
    canvas.save();
    canvas.resetTransform();
    canvas.drawImage(patch, left, top);
    canvas.restore();
  }
  return [
    [1, scale],
    [2, ([x, y]) => canvas.moveTo(x, y)],
    [2, ([x, y]) => canvas.lineTo(x, y)],
    [4, ([controlX, controlY, x, y]) => canvas.quadraticCurveTo(controlX, controlY, x, y)],
    [5, ([x, y, width, height, radius]) => canvas.roundRect(x, y, width, height, radius)],
    [5, fill],
    [5, stroke],
    [3, moveOrigin],
    [0, () => canvas.restore()],
    [4, clip],
    [0, unclip],
    [5, putPixels],
  ];
}

/**
 * Gives false if the browser has no canvas of that size.
 * @param {Float64Array<ArrayBuffer>} list A view of the program's heap.
 * @param {number} width
 * @param {number} height
 * @param {number} address Where the pixels go.
 */
export function paint(list, width, height, address) {
  try {
    const canvas = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
    if (!canvas) return false;
    // A canvas that is too large may take every command, and draw nothing.
    canvas.fillRect(0, 0, 1, 1);
    if (canvas.getImageData(0, 0, 1, 1).data[3] === 0) return false;
    canvas.clearRect(0, 0, 1, 1);
    const commands = commandsFor(canvas, list.buffer);
    for (let at = 0; at < list.length; ) {
      const [count, carryOut] = commands[list[at]];
      carryOut([...list.subarray(at + 1, at + 1 + count)]);
      at += 1 + count;
    }
    new Uint8Array(list.buffer).set(canvas.getImageData(0, 0, width, height).data, address);
    return true;
  } catch {
    return false;
  }
}
