/**
 * Connects every machine to every other. A joiner is any machine but host 0. The signaller connects each joiner with
 * host 0, which numbers the machines once all are there, and then passes the joiners' offers to one another.
 */

import { messageOf, TuttiError } from '../error.ts';
import { isBytes } from '../values/realm.ts';
import { isPlainAbort } from './failure.ts';
import { PROTOCOL } from './limits.ts';
import { type Arrival, Link } from './link.ts';
import { hostCount, hostNumber, type Message, optional, parseJson, shaped, text } from './messages.ts';
import type { Connector } from './platform.ts';
import type { JoinOptions, Signaller } from './types.ts';

const VERSION = `${PACKAGE_VERSION} (protocol ${PROTOCOL})`;

/** These two keep their shape in every version, so that a mismatch can be named. */
const isOffer = shaped({
  version: text,
  offer: text,
  hosts: optional(hostCount),
  hostIndex: optional(hostNumber),
});
const isReply = shaped({ answer: optional(text), refused: optional(text) });

/** A signaller carries one text each way, so host 0 cannot hear that its answer was accepted. It allows this long. */
const HEAD_START_MS = 1000;

const UNREACHABLE =
  'Between networks, or behind a firewall, machines need a STUN or TURN server in iceServers (--ice-server).';

export interface Mesh {
  hostIndex: number;
  /** By host, with a hole for this one. Nobody listens to them yet. */
  links: (Link | undefined)[];
}

export class MeshBuilder {
  readonly mesh: Promise<Mesh>;
  readonly #signaller: Signaller;
  readonly #options: JoinOptions;
  readonly #connect: Connector;
  readonly #over = new AbortController();
  readonly #made = new Set<Link>();
  /** The machines that have come to the signaller, and those that have connected to host 0. */
  #present = 1;
  #joined = 1;
  #hosts: number | undefined;
  #resolve!: (mesh: Mesh) => void;
  #reject!: (reason: unknown) => void;

  constructor(signaller: Signaller, connect: Connector, options: JoinOptions & { timeoutMs: number }) {
    this.#signaller = signaller;
    this.#connect = connect;
    this.#options = options;
    this.#hosts = options.hosts;
    this.mesh = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
    const { signal, timeoutMs } = options;
    signal?.addEventListener('abort', () => this.#fail(signal.reason), { signal: this.#over.signal });
    const timer = setTimeout(() => this.#fail(this.#timeoutError(timeoutMs)), timeoutMs);
    this.#over.signal.addEventListener('abort', () => clearTimeout(timer));
    this.#enter().catch(this.#fail);
  }

  async #enter(): Promise<void> {
    const { hosts, hostIndex, waitForHost } = this.#options;
    const onPresent = (count: number) => {
      // The most, since machines that wait together give up one by one.
      this.#present = Math.max(this.#present, count);
    };
    const { signal } = this.#over;
    const leads = await this.#signaller.open({ hosts, hostIndex, waitForHost, signal, onPresent });
    if (!leads) return this.#joinLead();
    if (hosts === undefined) throw new TuttiError('invalid-argument', 'join: host 0 must be given hosts');
    return this.#lead(hosts);
  }

  async #lead(hosts: number): Promise<void> {
    /** In order of arrival, with the number that each asked for. */
    const joiners = new Map<Link, number | undefined>();
    let full = false;
    const announce = () => {
      this.#progress(joiners.size + 1, hosts);
      for (const link of joiners.keys()) link.send({ type: 'progress', joined: joiners.size + 1, hosts });
      full = joiners.size + 1 === hosts;
      if (full) this.#assignNumbers(joiners, hosts);
    };
    const reasonToRefuse = (offer: {
      version: string;
      hosts?: number | undefined;
      hostIndex?: number | undefined;
    }) => {
      const { version, hostIndex } = offer;
      if (version !== VERSION) return `host 0 has Tutti ${VERSION}, and this machine has ${version}`;
      if (full) return `all ${hosts} hosts have joined already`;
      if ((offer.hosts ?? hosts) !== hosts) return `host 0 waits for ${hosts} hosts, not ${offer.hosts}`;
      if (hostIndex === undefined) return undefined;
      if (hostIndex >= hosts) return `there is no host ${hostIndex} among ${hosts}`;
      return [0, ...joiners.values()].includes(hostIndex)
        ? `another machine is host ${hostIndex}`
        : undefined;
    };
    announce();
    if (full) return;
    await this.#signaller.listen(async (source) => {
      const offer = parseJson(source, isOffer);
      if (!offer) throw new TuttiError('invalid-argument', 'this is not the code of a joining machine');
      const refused = reasonToRefuse(offer);
      if (refused) return JSON.stringify({ refused });
      const link = this.#newLink();
      link.opened.then((opened) => {
        if (!opened) return;
        // Others may have connected meanwhile.
        const reason = reasonToRefuse(offer);
        if (reason) return link.leave({ type: 'refused', reason });
        joiners.set(link, offer.hostIndex);
        link.listen({
          receive: () => link.close(),
          lost: () => joiners.delete(link) && this.#guard(announce),
        });
        return this.#guard(announce);
      });
      const answer = await link.answer(offer.offer).catch((error) => {
        link.close();
        throw error;
      });
      const timer = setTimeout(() => link.reach(), HEAD_START_MS);
      link.opened.then(() => clearTimeout(timer));
      return JSON.stringify({ answer });
    });
  }

  #assignNumbers(joiners: Map<Link, number | undefined>, hosts: number): void {
    const links = new Array<Link | undefined>(hosts).fill(undefined);
    for (const [link, requested] of joiners) if (requested !== undefined) links[requested] = link;
    for (const [link, requested] of joiners)
      if (requested === undefined) links[links.indexOf(undefined, 1)] = link;
    const meshed = new Set<number>();
    links.forEach((link, host) => {
      link?.send({ type: 'assign', hostIndex: host, hosts });
      this.#follow(link, host, (message) => {
        if (message.type === 'relay' || message.type === 'accepted')
          return links[message.host]?.send({ ...message, host });
        if (message.type !== 'meshed') throw outOfTurn(host);
        if (meshed.add(host).size < hosts - 1) return;
        for (const each of links) each?.send({ type: 'go' });
        this.#succeed({ hostIndex: 0, links });
      });
    });
    if (hosts === 1) this.#succeed({ hostIndex: 0, links });
  }

  async #joinLead(): Promise<void> {
    const { hosts, hostIndex } = this.#options;
    const lead = this.#newLink();
    const offer = JSON.stringify({ version: VERSION, offer: await lead.offer(), hosts, hostIndex });
    const reply = parseJson(await this.#signaller.call(offer), isReply);
    if (reply?.answer === undefined) throw refusal(reply?.refused ?? "this is not host 0's reply");
    await lead.accept(reply.answer);
    if (!(await lead.opened))
      throw new TuttiError('peer-lost', `join: could not reach host 0. ${UNREACHABLE}`);

    const mesh: Mesh = { hostIndex: 0, links: [lead] };
    const relay = (host: number, sdp: string) => lead.send({ type: 'relay', host, sdp });
    this.#follow(lead, 0, async (message) => {
      switch (message.type) {
        case 'refused':
          throw refusal(message.reason);
        case 'progress':
          return this.#progress(message.joined, message.hosts);
        case 'assign':
          mesh.hostIndex = message.hostIndex;
          for (let host = 1; host < message.hosts; host++) {
            mesh.links[host] = host === mesh.hostIndex ? undefined : this.#newLink();
          }
          await Promise.all(
            mesh.links.map(async (link, host) => {
              if (!link || host === 0) return;
              if (host < mesh.hostIndex) relay(host, await link.offer());
              if (await link.opened) return;
              throw new TuttiError(
                'peer-lost',
                `join: host ${mesh.hostIndex} could not reach host ${host}. ${UNREACHABLE}`,
              );
            }),
          );
          return lead.send({ type: 'meshed' });
        case 'relay': {
          const { host, sdp } = message;
          const link = host > 0 ? mesh.links[host] : undefined;
          if (!link) throw outOfTurn(0);
          if (host > mesh.hostIndex) return relay(host, await link.answer(sdp));
          await link.accept(sdp);
          return lead.send({ type: 'accepted', host });
        }
        case 'accepted':
          return mesh.links[message.host]?.reach();
        case 'go':
          return this.#succeed(mesh);
        default:
          throw outOfTurn(0);
      }
    });
  }

  /** Listens to a machine that the joining cannot do without. */
  #follow(link: Link | undefined, host: number, handle: (message: Message) => unknown): void {
    const receive = (arrival: Arrival) => {
      if (isBytes(arrival)) throw outOfTurn(host);
      if (arrival.type === 'bye' && arrival.late)
        this.#fail(new TuttiError('timeout', `join: ${arrival.reason}`));
      if (arrival.type !== 'bye') return handle(arrival);
      link?.close(arrival.reason ? `gave up: ${arrival.reason}` : undefined);
      return undefined;
    };
    link?.listen({
      receive: (arrival) => this.#guard(() => receive(arrival)),
      lost: (problem) => {
        const count = `${this.#joined} of ${this.#hosts} hosts had joined`;
        this.#fail(new TuttiError('peer-lost', `join: ${count} when host ${host} ${problem}`));
      },
    });
  }

  async #guard(step: () => unknown): Promise<void> {
    try {
      if (!this.#over.signal.aborted) await step();
    } catch (error) {
      this.#fail(error);
    }
  }

  #newLink(): Link {
    this.#over.signal.throwIfAborted();
    const link = new Link(this.#connect());
    this.#made.add(link);
    link.closed.then(() => this.#made.delete(link));
    return link;
  }

  #progress(joined: number, hosts: number): void {
    this.#joined = joined;
    this.#hosts = hosts;
    this.#options.onProgress?.({ joined, hosts });
  }

  #timeoutError(timeoutMs: number): TuttiError {
    const came = Math.max(this.#present, this.#joined);
    const after = `after ${timeoutMs / 1000} s`;
    const problem =
      came === this.#hosts
        ? `all ${came} hosts had come ${after}, but could not all connect. ${UNREACHABLE}`
        : `only ${came} of ${this.#hosts ?? 'the'} hosts had joined ${after}`;
    return new TuttiError('timeout', `join: ${problem}`);
  }

  #succeed(mesh: Mesh): void {
    this.#over.abort();
    for (const link of this.#made) {
      if (mesh.links.includes(link)) link.listen(undefined);
      else link.close();
    }
    this.#resolve(mesh);
  }

  readonly #fail = async (thrown: unknown): Promise<void> => {
    if (this.#over.signal.aborted) return;
    this.#over.abort();
    const known = thrown instanceof TuttiError || thrown === this.#options.signal?.reason;
    const reason = known
      ? thrown
      : new TuttiError('startup-failed', `join: ${messageOf(thrown)}`, { cause: thrown });
    const late = reason instanceof TuttiError && reason.code === 'timeout';
    const why = isPlainAbort(reason) ? 'its joining was cancelled' : messageOf(reason).replace(/^join: /, '');
    const bye = { type: 'bye', jobs: 0, reason: why, late } as const;
    await Promise.all([...this.#made].map((link) => link.leave(bye)));
    this.#reject(reason);
  };
}

function refusal(reason: string): TuttiError {
  return new TuttiError('startup-failed', `join: ${reason}`);
}

function outOfTurn(host: number): TuttiError {
  return new TuttiError('peer-lost', `join: host ${host} sent a message out of turn`);
}
