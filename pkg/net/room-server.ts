/**
 * The rooms of `tutti serve`. A room is named by its URL's path, and passes each joiner's one offer to host 0 and the
 * reply back. It admits nobody once it is full, and ends when host 0 leaves it. No job's data comes this way.
 */
import type { IncomingMessage, Server } from 'node:http';
import { type WebSocket, WebSocketServer } from 'ws';
import { fitsSignal, MAX_HOSTS, MAX_SIGNAL_BYTES } from './limits.ts';
import { hostCount, hostNumber, optional, parseJson, shaped, text, whole } from './messages.ts';

const MAX_SOCKETS = 1024;
/** One address cannot fill the server. A whole class behind one router still fits. */
const MAX_SOCKETS_PER_ADDRESS = 2 * MAX_HOSTS;
const MAX_NAME_LENGTH = 200;
/** In each period an address may connect this often, which also slows the guessing of names. */
const CONNECTIONS_PER_PERIOD = 4 * MAX_HOSTS;
const PERIOD_MS = 10_000;
const REFUSED = 4000;

/** A room is forgotten once its machines have connected, so the server cannot tell these apart. */
const NOT_OPEN = 'the room is not open: it is full, or has ended, or its address is mistyped';

const isQuery = shaped({ hosts: optional(hostCount), hostIndex: optional(hostNumber) });
/** `guest` is a joiner's number in the room. */
const isSignal = shaped({ text, guest: optional(whole()) });

interface Joiner {
  socket: WebSocket;
  offer?: string;
}

class Room {
  #lead: WebSocket | undefined;
  #hosts = MAX_HOSTS;
  readonly #joiners = new Map<number, Joiner>();
  #arrivals = 0;
  readonly #end: () => void;

  constructor(end: () => void) {
    this.#end = end;
  }

  get #present(): number {
    return this.#joiners.size + Number(this.#lead !== undefined);
  }

  /** Unless it `waits`, a joiner is admitted only if host 0 is here. */
  admit(socket: WebSocket, hosts: number | undefined, hostIndex: number | undefined, waits: boolean) {
    const leads = hostIndex === 0 || (hostIndex === undefined && hosts !== undefined && !this.#lead);
    if (leads && this.#lead) return socket.close(REFUSED, 'another machine is host 0 of this room');
    if (!leads && !waits && !this.#lead) {
      if (this.#present === 0) this.#end();
      return socket.close(REFUSED, NOT_OPEN);
    }
    // A joiner that has said goodbye holds no place while its socket closes.
    const staying = [...this.#joiners.values()].filter((joiner) => joiner.socket.readyState === socket.OPEN);
    if (!leads && staying.length + 1 >= this.#hosts) return socket.close(REFUSED, 'the room is full');
    send(socket, { lead: Number(leads) });
    if (leads) this.#admitLead(socket, hosts ?? MAX_HOSTS);
    else this.#admitJoiner(socket);
    this.#count();
  }

  #admitLead(socket: WebSocket, hosts: number): void {
    this.#lead = socket;
    this.#hosts = hosts;
    for (const [id, { offer }] of this.#joiners) if (offer) send(socket, { guest: id, text: offer });
    let replies = 0;
    socket.on('message', (data) => {
      const signal = parseJson(data, isSignal);
      if (signal?.guest === undefined || ++replies > this.#arrivals) return closeOutOfTurn(socket);
      const joiner = this.#joiners.get(signal.guest);
      if (joiner) send(joiner.socket, { text: signal.text });
    });
    socket.on('close', () => {
      this.#end();
      for (const joiner of this.#joiners.values()) joiner.socket.close(REFUSED, 'host 0 has closed the room');
    });
  }

  #admitJoiner(socket: WebSocket): void {
    const id = this.#arrivals++;
    const joiner: Joiner = { socket };
    this.#joiners.set(id, joiner);
    socket.on('message', (data) => {
      const signal = parseJson(data, isSignal);
      if (!signal?.text || joiner.offer) return closeOutOfTurn(socket);
      const notice = { guest: id, text: signal.text };
      if (!fitsSignal(notice)) return socket.close(REFUSED, 'the offer is too long');
      joiner.offer = signal.text;
      if (this.#lead) send(this.#lead, notice);
    });
    socket.on('close', () => {
      this.#joiners.delete(id);
      if (this.#present === 0) this.#end();
      else this.#count();
    });
  }

  #count(): void {
    const notice = { present: this.#present };
    if (this.#lead) send(this.#lead, notice);
    for (const { socket } of this.#joiners.values()) send(socket, notice);
  }
}

function send(socket: WebSocket, notice: object): void {
  socket.send(JSON.stringify(notice));
}

function closeOutOfTurn(socket: WebSocket): void {
  socket.close(REFUSED, 'the signalling server got a message out of turn');
}

/** Answers the server's WebSocket upgrades, on every path. */
export function serveRooms(server: Server): void {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_SIGNAL_BYTES });
  const rooms = new Map<string, Room>();
  const connections = new Map<string | undefined, number>();
  const addresses = new WeakMap<WebSocket, string | undefined>();
  const unresponsive = new WeakSet<WebSocket>();

  const enter = (socket: WebSocket, request: IncomingMessage) => {
    addresses.set(socket, request.socket.remoteAddress);
    // The library closes a socket that breaks its rules, and that is all there is to do.
    socket.on('error', () => {});
    socket.on('pong', () => unresponsive.delete(socket));
    const [name = '', search] = (request.url ?? '').split('?');
    const query = Object.fromEntries(
      [...new URLSearchParams(search)].map(([key, value]) => [key, Number(value)]),
    );
    if (name.length > MAX_NAME_LENGTH) {
      return socket.close(REFUSED, `a room's name has at most ${MAX_NAME_LENGTH} characters`);
    }
    const waits = query.wait !== 0;
    if (!isQuery(query)) return socket.close(REFUSED, `a room holds 1 to ${MAX_HOSTS} hosts`);
    const room = rooms.get(name) ?? new Room(() => rooms.delete(name));
    rooms.set(name, room);
    room.admit(socket, query.hosts, query.hostIndex, waits);
  };

  server.on('upgrade', (request, stream, head) => {
    const address = request.socket.remoteAddress;
    const count = (connections.get(address) ?? 0) + 1;
    connections.set(address, count);
    const held = [...sockets.clients].filter((socket) => addresses.get(socket) === address).length;
    const hasRoom = sockets.clients.size < MAX_SOCKETS && held < MAX_SOCKETS_PER_ADDRESS;
    if (count <= CONNECTIONS_PER_PERIOD && hasRoom)
      return sockets.handleUpgrade(request, stream, head, enter);
    stream.on('error', () => {});
    stream.end('HTTP/1.1 429 Too Many Requests\r\nConnection: close\r\n\r\n', () => stream.destroy());
  });

  const sweep = setInterval(() => {
    connections.clear();
    for (const socket of sockets.clients) {
      if (unresponsive.has(socket)) socket.terminate();
      else socket.ping();
      unresponsive.add(socket);
    }
  }, PERIOD_MS).unref();
  server.on('close', () => clearInterval(sweep));
}
