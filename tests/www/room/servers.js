// Servers on loopback that stand between a room's machines and what they need.
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer, request } from 'node:http';

const [BINDING_REQUEST, BINDING_SUCCESS, XOR_MAPPED_ADDRESS] = [0x0001, 0x0101, 0x0020];
const COOKIE = 0x2112a442;

/** Answers STUN's binding requests (RFC 8489) with the address that each came from, and counts them. */
export async function startStun() {
  const socket = createSocket('udp4');
  const stun = { requests: 0, close: () => socket.close() };
  socket.on('message', (message, { address, port }) => {
    if (message.readUInt16BE(0) !== BINDING_REQUEST) return;
    stun.requests++;
    const reply = Buffer.concat([message.subarray(0, 20), Buffer.alloc(12)]);
    reply.writeUInt16BE(BINDING_SUCCESS, 0);
    reply.writeUInt16BE(12, 2);
    reply.writeUInt16BE(XOR_MAPPED_ADDRESS, 20);
    reply.writeUInt16BE(8, 22);
    reply.writeUInt16BE(1, 24);
    reply.writeUInt16BE(port ^ (COOKIE >>> 16), 26);
    reply.writeInt32BE(Buffer.from(address.split('.').map(Number)).readInt32BE() ^ COOKIE, 28);
    socket.send(reply, port, address);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  return Object.assign(stun, { url: `stun:127.0.0.1:${socket.address().port}` });
}

/** How much of each file arrives before {@link startSlowMirror} holds back the rest. */
const FIRST_BYTES = 2e6;

/** The playground at `url` under another origin. Its `folder` is missing until `offer`, and stalls until `release`. */
export async function startSlowMirror(url, folder) {
  let isOffered = false;
  let release;
  const released = new Promise((resolve) => (release = resolve));
  const server = createServer((incoming, outgoing) => {
    const isSlow = incoming.url.startsWith(folder);
    if (isSlow && !isOffered) return outgoing.writeHead(404).end();
    request(new URL(incoming.url, url), async (response) => {
      outgoing.writeHead(response.statusCode, response.headers);
      let sent = 0;
      for await (const chunk of response) {
        if (isSlow && sent > FIRST_BYTES) await released;
        sent += chunk.length;
        outgoing.write(chunk);
      }
      outgoing.end();
    }).end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    offer: () => (isOffered = true),
    release,
    close() {
      release();
      server.close();
      server.closeAllConnections();
    },
  };
}
