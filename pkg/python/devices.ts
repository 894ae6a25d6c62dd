// Connects Python's standard streams, and its sleeping, to the job.

import type { System } from '../guest/wasi.ts';
import { bytesAt, type Emscripten, errno, type FsStream } from './emscripten.ts';

export type Devices = Pick<System, 'read' | 'write'> & { sleep(milliseconds: number): void };

/** As in driver.py. */
const SLEEP_DEVICE = '/dev/sleep';
/** One that Pyodide leaves free. */
const SLEEP_MAJOR = 200;

/** `devices` gives those of the job under way. */
export function connectDevices(module: Emscripten, devices: () => Devices): void {
  const { FS } = module;
  const operationsOf = (direction: 'read' | 'write', move: (bytes: Uint8Array) => number | undefined) => ({
    open(stream: FsStream) {
      Object.assign(stream, { seekable: false, tty: undefined });
    },
    llseek() {
      throw errno(module, 'ESPIPE');
    },
    [direction]: (_: FsStream, heap: ArrayBufferView, offset: number, length: number) =>
      move(bytesAt(heap, offset, length)) ?? length,
  });
  const standard = [
    operationsOf('read', (room) => {
      const data = devices().read(room.length);
      room.set(data);
      return data.length;
    }),
    operationsOf('write', (bytes) => void devices().write('stdout', bytes)),
    operationsOf('write', (bytes) => void devices().write('stderr', bytes)),
  ];
  for (const [descriptor, operations] of standard.entries()) {
    const stream = FS.streams[descriptor] as FsStream;
    FS.registerDevice(stream.node.rdev, operations);
    stream.stream_ops = operations;
    operations.open(stream);
  }
  const sleep = (text: Uint8Array) => void devices().sleep(1000 * Number(new TextDecoder().decode(text)));
  FS.registerDevice(FS.makedev(SLEEP_MAJOR, 0), operationsOf('write', sleep));
  FS.mkdev(SLEEP_DEVICE, FS.makedev(SLEEP_MAJOR, 0));
}
