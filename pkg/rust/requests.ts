/** What a rank whose Rust has a shared memory asks of `host.ts`. */
import type { Runtime } from '../worker/runtime.ts';

export const answerOn = <T>(port: MessagePort): Promise<T> =>
  new Promise((resolve, reject) => {
    port.onmessage = ({ data }) => resolve(data);
    port.onmessageerror = () => reject(new Error("a message to this rank's worker could not be read"));
  });

/** One for all of a worker's jobs. */
let channel: Promise<string> | undefined;

/** Names a `BroadcastChannel` on which any thread can fail this rank, with a message. */
export function failureChannel(runtime: Runtime): Promise<string> {
  if (channel) return channel;
  const name = crypto.randomUUID();
  channel = answerOn(runtime.askHost({ kind: 'channel', name })).then(() => name);
  return channel;
}
