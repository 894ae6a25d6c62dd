/** Shows a file that is not edited: as a picture, as text, or as numbers. */
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { Select } from '../ui/controls.tsx';
import { bytes as inBytes, range } from '../ui/format.ts';
import { Scroller } from '../ui/scroller.tsx';
import { asText, type Bytes } from './attachments.ts';
import { type Pixels, readNetpbm } from './netpbm.ts';

const SHOWN_TEXT_BYTES = 64 << 10;
const SHOWN_ROWS = 256;
const ROW_BYTES = 16;

/** As C programs write them: little-endian. */
const NUMBERS = {
  bytes: {
    size: 1,
    width: 2,
    read: (view: DataView, at: number) => view.getUint8(at).toString(16).padStart(2, '0'),
  },
  int: { size: 4, width: 11, read: (view: DataView, at: number) => String(view.getInt32(at, true)) },
  long: { size: 8, width: 20, read: (view: DataView, at: number) => String(view.getBigInt64(at, true)) },
  float: {
    size: 4,
    width: 13,
    read: (view: DataView, at: number) => view.getFloat32(at, true).toPrecision(7),
  },
  double: { size: 8, width: 22, read: (view: DataView, at: number) => String(view.getFloat64(at, true)) },
};

type Form = 'picture' | 'text' | keyof typeof NUMBERS;

/** Each row starts with its offset in bytes. */
function asNumbers(bytes: Uint8Array, form: keyof typeof NUMBERS): string {
  const { size, width, read } = NUMBERS[form];
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const rows = range(Math.ceil(bytes.length / ROW_BYTES)).map((row) => {
    const offsets = range(ROW_BYTES / size).map((column) => row * ROW_BYTES + column * size);
    const cells = offsets
      .filter((at) => at + size <= bytes.length)
      .map((at) => read(view, at).padStart(width));
    return `${String(row * ROW_BYTES).padStart(4)}: ${cells.join(' ')}`;
  });
  return rows.join('\n');
}

function Drawn({ path, pixels: { width, height, rgba } }: { path: string; pixels: Pixels }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(
    () => canvas.current?.getContext('2d')?.putImageData(new ImageData(rgba, width), 0, 0),
    [rgba],
  );
  return <canvas ref={canvas} width={width} height={height} role="img" aria-label={path} />;
}

function Decoded({ path, bytes }: { path: string; bytes: Uint8Array }) {
  // An <img> goes by the bytes. The type keeps a file that is no picture from becoming a page of this site in a new tab.
  const url = useMemo(() => URL.createObjectURL(new Blob([bytes as Bytes], { type: 'image/png' })), [bytes]);
  useEffect(() => () => URL.revokeObjectURL(url), [url]);
  return <img src={url} alt={path} />;
}

/** Give it a new `key` for another file. */
export function Preview({ path, bytes }: { path: string; bytes: Uint8Array }) {
  const pixels = useMemo(() => readNetpbm(bytes), [bytes]);
  const isText = useMemo(() => asText(bytes) !== undefined, [bytes]);
  const isPicture = pixels !== undefined || /\.(png|jpe?g|gif|bmp|webp)$/i.test(path);
  const [form, setForm] = useState<Form>(isPicture ? 'picture' : isText ? 'text' : 'bytes');
  const forms = [...(isPicture ? ['picture'] : []), 'text', ...Object.keys(NUMBERS)];
  const shown =
    form === 'picture'
      ? bytes
      : bytes.subarray(0, form === 'text' ? SHOWN_TEXT_BYTES : SHOWN_ROWS * ROW_BYTES);
  return (
    <div class="preview">
      <div class="row">
        <Select
          label="Show as"
          value={form}
          options={Object.fromEntries(forms.map((each) => [each, each]))}
          onChange={setForm}
        />
        <span class="muted">
          {shown.length < bytes.length && `The first ${inBytes(shown.length)} of `}
          {inBytes(bytes.length)}
          {form === 'picture' && pixels && `, ${pixels.width} × ${pixels.height} pixels`}
        </span>
      </div>
      <Scroller label={`Contents of ${path}`}>
        {form !== 'picture' ? (
          <pre>{form === 'text' ? new TextDecoder().decode(shown) : asNumbers(shown, form)}</pre>
        ) : pixels ? (
          <Drawn path={path} pixels={pixels} />
        ) : (
          <Decoded path={path} bytes={bytes} />
        )}
      </Scroller>
    </div>
  );
}
