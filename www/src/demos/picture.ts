/** What the demos that paint pixels share. */

type Rgb = [red: number, green: number, blue: number];

const rgb = (hex: string) => [1, 3, 5].map((at) => Number.parseInt(hex.slice(at, at + 2), 16)) as Rgb;

/** 256 opaque pixels that pass evenly through the colours. */
export function ramp(...colours: string[]): Uint32Array {
  const stops = colours.map(rgb);
  const pixels = new Uint8ClampedArray(4 * 256);
  for (let i = 0; i < 256; i++) {
    const at = (i / 256) * (stops.length - 1);
    const [from, to] = stops.slice(Math.floor(at)) as [Rgb, Rgb];
    pixels.set([...from.map((part, k) => part + ((to[k] as number) - part) * (at % 1)), 255], 4 * i);
  }
  return new Uint32Array(pixels.buffer);
}

/** Paints whole rows of values from 0 to 1, from row `top` down. */
export function paint(
  canvas: HTMLCanvasElement | null,
  values: Float32Array,
  colours: Uint32Array,
  top = 0,
): void {
  if (!canvas) return;
  const image = new ImageData(canvas.width, values.length / canvas.width);
  const pixels = new Uint32Array(image.data.buffer);
  for (let i = 0; i < values.length; i++)
    pixels[i] = colours[Math.min(255, ((values[i] as number) * 256) | 0)] as number;
  canvas.getContext('2d')?.putImageData(image, 0, top);
}

/** Darkens what is there, so that it is not taken for part of the picture that is painted over it. */
export function dim(canvas: HTMLCanvasElement | null): void {
  const context = canvas?.getContext('2d');
  if (!context) return;
  context.fillStyle = '#0e1015b0';
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
}

/** Where a pointer is, in the canvas's own pixels. */
export function pointOn(
  canvas: HTMLCanvasElement,
  { clientX, clientY }: MouseEvent,
): { x: number; y: number } {
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return { x: ((clientX - left) / width) * canvas.width, y: ((clientY - top) / height) * canvas.height };
}

export const arrows: Record<string, [dx: number, dy: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
