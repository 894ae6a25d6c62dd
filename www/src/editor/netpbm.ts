/** Reads PBM, PGM and PPM pictures, which programs write because it takes no library, and browsers do not show. */

export interface Pixels {
  width: number;
  height: number;
  rgba: Uint8ClampedArray<ArrayBuffer>;
}

const MAX_PIXELS = 1 << 24;
const [NEWLINE, SPACE, HASH, ZERO] = [10, 32, 35, 48];

/** `undefined` unless the bytes are a whole picture. */
export function readNetpbm(bytes: Uint8Array): Pixels | undefined {
  const kind = Number(String.fromCharCode(...bytes.subarray(0, 2)).match(/^P([1-6])$/)?.[1]);
  if (!kind) return undefined;
  const [isRaw, isBitmap, channels] = [kind > 3, kind % 3 === 1, kind % 3 === 0 ? 3 : 1];
  let at = 2;
  const byte = (index: number) => bytes[index] ?? Number.NaN;

  /** The next decimal number, after any spaces and comments. */
  function number(digits = Number.POSITIVE_INFINITY): number {
    for (
      let inComment = false;
      at < bytes.length && (inComment || byte(at) <= SPACE || byte(at) === HASH);
      at++
    )
      inComment = byte(at) === HASH || (inComment && byte(at) !== NEWLINE);
    const start = at;
    let value = 0;
    while (at - start < digits && byte(at) >= ZERO && byte(at) <= ZERO + 9)
      value = 10 * value + byte(at++) - ZERO;
    return at > start ? value : Number.NaN;
  }

  const [width, height, white] = [number(), number(), isBitmap ? 1 : number()];
  if (!(width * height > 0 && width * height <= MAX_PIXELS && white > 0)) return undefined;
  // One white-space character ends the header.
  const raster = at + 1;

  function sample(index: number): number {
    if (!isRaw) return isBitmap ? 1 - number(1) : number();
    if (!isBitmap)
      return white < 256
        ? byte(raster + index)
        : 256 * byte(raster + 2 * index) + byte(raster + 2 * index + 1);
    const [row, column] = [Math.floor(index / width), index % width];
    return (
      1 - (Math.floor(byte(raster + row * Math.ceil(width / 8) + (column >> 3)) / (128 >> (column & 7))) % 2)
    );
  }

  const rgba = new Uint8ClampedArray(4 * width * height).fill(255);
  for (let pixel = 0; pixel < width * height; pixel++) {
    let level = 0;
    for (let channel = 0; channel < 3; channel++) {
      if (channel < channels) level = (255 * sample(pixel * channels + channel)) / white;
      if (Number.isNaN(level)) return undefined;
      rgba[4 * pixel + channel] = level;
    }
  }
  return { width, height, rgba };
}
