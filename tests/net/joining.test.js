// How machines meet: rooms and their limits, pasted codes, and what is said when the meeting fails.
import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { folderWith } from '../harness/command.js';
import { assertAllFail, joinAll, openLab, outcomes, roomAt, runOn } from './lab.js';

const timeout = 60_000;
let lab, server, agents;

before(async () => {
  lab = await openLab(3);
  agents = lab.machines.map((machine) => machine.agent());
  server = await lab.hub.serve(folderWith());
});
after(() => lab.close());

/** Starts to join, and keeps the promise in `here.joining` and the latest count in `here.joined`. */
function begin(host, room, options) {
  const start = async (here, { room, options }) => {
    await here.network?.close();
    here.joined = 0;
    here.canceller = new AbortController();
    const onProgress = ({ joined }) => Object.assign(here, { joined });
    here.joining = here.join(room, {
      ...here.options,
      ...options,
      onProgress,
      signal: here.canceller.signal,
    });
    here.joining.catch(() => {});
  };
  return agents[host].call(start, { room, options });
}

const hostIndexOf = (host) =>
  agents[host].call(async (here) => {
    here.network = await here.joining;
    return here.network.hostIndex;
  });

const untilJoined = (host, count) =>
  agents[host].call(async (here, count) => {
    while (here.joined !== count) await new Promise((resolve) => setTimeout(resolve, 10));
  }, count);

const cancel = (host) => agents[host].call((here) => here.canceller.abort());

test('a joiner that leaves early gives up its place, and a joiner need not know the count', {
  timeout,
}, async () => {
  const room = roomAt(server);
  await begin(2, room, { hosts: 3 });
  await untilJoined(2, 1);
  await begin(0, room, {});
  await untilJoined(2, 2);
  await cancel(0);
  await assert.rejects(hostIndexOf(0), { name: 'AbortError' });
  await untilJoined(2, 1);
  await begin(1, room, { hostIndex: 2 });
  await begin(0, room, {});
  assert.deepEqual(await Promise.all([0, 1, 2].map(hostIndexOf)), [1, 2, 0]);
  const [, , { results }] = await runOn(agents, [1, 1, 1], (comm, mpi) => comm.allgather(mpi.host));
  assert.deepEqual(results[2], [0, 1, 2]);
});

test('with waitForHost false, only a room that has its host 0 admits a joiner', { timeout }, async () => {
  const room = roomAt(server);
  const assertRefused = async () => {
    await begin(2, room, { waitForHost: false });
    await assert.rejects(hostIndexOf(2), { code: 'startup-failed', message: /the room is (not open|full)/ });
  };
  await assertRefused();
  // One that does wait is no host 0, and keeps its place.
  await begin(1, room, {});
  await assertRefused();
  await begin(0, room, { hosts: 3, waitForHost: false });
  await untilJoined(0, 2);
  await begin(2, room, { waitForHost: false });
  assert.deepEqual(await Promise.all([0, 1, 2].map(hostIndexOf)), [0, 1, 2]);
  await assertRefused();
});

test('a host that never arrives gives a timeout that says how many joined', { timeout }, async () => {
  for (const indexes of [
    [0, 1],
    [1, 2],
  ]) {
    const room = roomAt(server);
    await Promise.all(
      indexes.map((hostIndex) => begin(hostIndex, room, { hosts: 3, hostIndex, timeoutMs: 4000 })),
    );
    const errors = await outcomes(indexes.map(hostIndexOf));
    assertAllFail(errors, { message: /only 2 of 3 hosts had joined after 4 s/, code: 'timeout' });
  }
});

test('so does one that joins but never starts the job', { timeout }, async () => {
  const room = roomAt(server);
  await Promise.all(
    [0, 1].map((hostIndex) => begin(hostIndex, room, { hosts: 2, hostIndex, timeoutMs: 4000 })),
  );
  await Promise.all([0, 1].map(hostIndexOf));
  const message = /only 1 of 2 hosts had started the job after 4 s; host 1 had not/;
  assertAllFail(await runOn(agents.slice(0, 1), [1], () => {}), { code: 'timeout', message });
  assertAllFail(await runOn(agents.slice(1, 2), [1], () => {}), { code: 'timeout', message });
});

test('a joiner that does not fit is told why, and the others go on waiting', { timeout }, async () => {
  const room = roomAt(server);
  await begin(0, room, { hosts: 3 });
  await untilJoined(0, 1);
  await begin(1, room, { hostIndex: 1 });
  await untilJoined(0, 2);
  const refusals = [
    [{ hosts: 4 }, 'host 0 waits for 3 hosts, not 4'],
    [{ hostIndex: 1 }, 'another machine is host 1'],
    [{ hostIndex: 3 }, 'there is no host 3 among 3'],
    [{ hosts: 3, hostIndex: 0 }, 'another machine is host 0 of this room'],
  ];
  for (const [options, reason] of refusals) {
    await begin(2, room, options);
    await assert.rejects(hostIndexOf(2), { code: 'startup-failed', message: `join: ${reason}` });
  }
  await cancel(0);
  await assert.rejects(hostIndexOf(1), {
    code: 'peer-lost',
    message: /2 of 3 hosts had joined when host 0 gave up: its joining was cancelled$/,
  });
});

test('a machine with another version is refused, through a signaller of its own', { timeout }, async () => {
  const meet = (here) => {
    const canceller = new AbortController();
    const { signal } = canceller;
    return new Promise((resolve) => {
      const listen = async (answer) => {
        const call = (offer) => answer(offer.replace('protocol 2', 'protocol 3'));
        resolve(here.join({ open: () => false, call }, here.options).finally(() => canceller.abort()));
      };
      here.join({ open: () => true, listen }, { ...here.options, hosts: 2, signal }).catch(() => {});
    });
  };
  await assert.rejects(agents[0].call(meet), {
    message: /host 0 has Tutti .*protocol 2.*this machine has .*protocol 3/,
  });
});

test('a server that is not there is named', { timeout }, async () => {
  await begin(0, `ws://${lab.hub.address}:1/room`, { hosts: 2 });
  await assert.rejects(hostIndexOf(0), {
    code: 'startup-failed',
    message: /could not reach ws:.*ECONNREFUSED.*tutti serve/,
  });
});

test('three machines join by pasted codes, however a mail program has mangled them', {
  timeout,
}, async () => {
  const start = async (here, options) => {
    await here.network?.close();
    // `paste` resolves to what the dialog does next: it shows a code, or complains.
    const dialog = {
      show: (code) => here.react({ code }),
      ask: (problem) =>
        new Promise((resolve) => {
          if (problem) here.react({ problem });
          here.paste = resolve;
        }),
    };
    const shown = new Promise((react) => Object.assign(here, { react }));
    here.joining = here.join(here.pasteCodes(dialog), { ...here.options, ...options });
    return options.hostIndex === 0 ? undefined : shown;
  };
  const paste = (here, code) =>
    new Promise((react) => {
      here.react = react;
      here.paste(code);
    });
  await agents[0].call(start, { hosts: 3, hostIndex: 0 });
  for (const joiner of agents.slice(1)) {
    const { code } = await joiner.call(start, {});
    assert.match((await agents[0].call(paste, 'hello')).problem, /starts with tutti1-join:/);
    assert.match((await agents[0].call(paste, code.slice(0, -40))).problem, /incomplete/);
    assert.match((await agents[0].call(paste, code.replace('tutti1', 'tutti2'))).problem, /another version/);
    assert.match((await joiner.call(paste, code)).problem, /is for host 0/);
    const reply = await agents[0].call(paste, `\ufeffHere: "${code.replace(/.{60}/g, '$&\r\n> ')}"\r\n`);
    await joiner.call((here, code) => here.paste(code), reply.code);
  }
  await Promise.all([0, 1, 2].map(hostIndexOf));
  const [{ results }] = await runOn(agents, [1, 1, 1], (comm) =>
    comm.alltoall([0, 1, 2].map((to) => comm.rank * 10 + to)),
  );
  assert.deepEqual(results[1], [1, 11, 21]);
});

test("an offer at the size limit costs its sender's place, and not the meeting", { timeout }, async () => {
  const room = roomAt(server);
  await begin(0, room, { hosts: 2 });
  await untilJoined(0, 1);
  const replies = await agents[1].call(async (_, room) => {
    const { WebSocket } = await import('ws');
    const { once } = await import('node:events');
    const replyTo = async (spare) => {
      const letter = (version) => JSON.stringify({ text: JSON.stringify({ version, offer: '' }) });
      const socket = new WebSocket(room);
      let reply;
      socket.on('open', () => socket.send(letter('x'.repeat(32_768 - spare - letter('').length))));
      socket.on('message', (data) => {
        reply ??= JSON.parse(data).text;
        if (reply) socket.close();
      });
      const [, reason] = await once(socket, 'close');
      return reply ?? String(reason);
    };
    // The first outgrows the limit on its way to host 0, and the second in the refusal that quotes it.
    return [await replyTo(0), await replyTo(20)];
  }, room);
  assert.deepEqual(replies, ['the offer is too long', `{"refused":"host 0's reply is too long"}`]);
  await begin(1, room, {});
  assert.deepEqual(await Promise.all([0, 1].map(hostIndexOf)), [0, 1]);
});

test('a joiner tries the addresses of another only once that has accepted its answer', {
  timeout,
}, async () => {
  // Host 2 is slow to accept host 1's answer, and finds no address in it, so host 1 has to reach it.
  await agents[2].call(async (here) => {
    const { prototype } = (await import('node-datachannel/polyfill')).RTCPeerConnection;
    const { setRemoteDescription } = prototype;
    let answers = 0;
    prototype.setRemoteDescription = async function ({ type, sdp }) {
      if (++answers === 1) return setRemoteDescription.call(this, { type, sdp });
      prototype.setRemoteDescription = setRemoteDescription;
      await new Promise((resolve) => setTimeout(resolve, 1500));
      here.acceptedAt = process.hrtime.bigint();
      return setRemoteDescription.call(this, { type, sdp: sdp.replace(/^a=.*candidate.*\r\n/gm, '') });
    };
  });
  await agents[1].call(async (here) => {
    const { prototype } = (await import('node-datachannel/polyfill')).RTCPeerConnection;
    const { addIceCandidate } = prototype;
    prototype.addIceCandidate = function (candidate) {
      prototype.addIceCandidate = addIceCandidate;
      here.reachedAt = process.hrtime.bigint();
      return addIceCandidate.call(this, candidate);
    };
  });
  await joinAll(agents, server);
  const acceptedAt = await agents[2].call((here) => here.acceptedAt);
  assert.ok((await agents[1].call((here) => here.reachedAt)) > acceptedAt);
});

test('a room closes when full, and limits size and rate', { timeout }, async () => {
  // A server of its own, which will have had enough of this machine.
  const room = roomAt(await lab.hub.serve(folderWith()));
  const reasons = await agents[0].call(async (_, room) => {
    const { WebSocket } = await import('ws');
    const { once } = await import('node:events');
    const enter = async (url) => {
      const socket = new WebSocket(url);
      socket.ended = once(socket, 'close').then(([code, reason]) => `${code} ${reason}`, String);
      await Promise.race([once(socket, 'message').catch(() => {}), socket.ended]);
      return socket;
    };
    const afterSending = async (...texts) => {
      const socket = await enter(`${room}-other`);
      for (const text of texts) socket.send(text);
      return socket.ended;
    };
    const [lead, joiner] = [await enter(`${room}?hosts=2`), await enter(room)];
    const reasons = { full: await (await enter(room)).ended };
    lead.close();
    reasons.closed = await joiner.ended;
    reasons.long = await afterSending('x'.repeat(40_000));
    reasons.twice = await afterSending('{"text":"a"}', '{"text":"b"}');
    reasons.junk = await afterSending('{');
    reasons.crowd = await (await enter(`${room}?hosts=65`)).ended;
    reasons.name = await (await enter(room + 'x'.repeat(200))).ended;
    const held = [];
    while (held.length < 129) held.push(await enter(`${room}-${held.length}`));
    for (const socket of held) socket.close();
    reasons.held = await held.at(-1).ended;
    await Promise.all(held.map((socket) => socket.ended));
    // One at a time, and more than two periods' worth, since the count starts again every ten seconds.
    for (let count = 0; count < 600; count++) {
      const reason = await (await enter(`${room}?hosts=0`)).ended;
      if (reason.includes('429')) reasons.rate = reason;
    }
    return reasons;
  }, room);
  assert.deepEqual(reasons, {
    full: '4000 the room is full',
    closed: '4000 host 0 has closed the room',
    long: '1009 ',
    twice: '4000 the signalling server got a message out of turn',
    junk: '4000 the signalling server got a message out of turn',
    crowd: '4000 a room holds 1 to 64 hosts',
    name: "4000 a room's name has at most 200 characters",
    held: 'Error: Unexpected server response: 429',
    rate: 'Error: Unexpected server response: 429',
  });
});
