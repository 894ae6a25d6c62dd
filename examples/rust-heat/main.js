// The page. Its address may choose the numbers below, as in ?ranks=4&threads=2.
import { createService } from 'tutti-mpi';

const query = new URLSearchParams(location.search);
const setting = (name, usual) => Number(query.get(name) ?? usual);
const ranks = setting('ranks', 2);
const threads = setting('threads', Math.max(1, Math.floor(navigator.hardwareConcurrency / ranks)));
const side = setting('side', 512);
const steps = setting('steps', 20);
const frames = setting('frames', Infinity);

const [element, status] = ['canvas', 'output'].map((name) => document.querySelector(name));

let canvas = element.transferControlToOffscreen();
function worker() {
  const made = new Worker(new URL('./ranks.js', import.meta.url), { type: 'module' });
  // The first worker is rank 0's.
  if (canvas) made.postMessage({ canvas }, [canvas]);
  canvas = undefined;
  return made;
}

async function simulate(service) {
  await service.call('start', { side, threads });
  let touch = { x: side / 2, y: side / 2, radius: side / 6 };
  element.onpointerdown = element.onpointermove = ({ buttons, offsetX, offsetY }) => {
    const scale = side / element.clientWidth;
    if (buttons) touch = { x: offsetX * scale, y: offsetY * scale, radius: side / 25 };
  };
  for (let frame = 1; frame <= frames; frame++) {
    const latest = touch;
    touch = undefined;
    if (latest) await service.call('touch', latest);
    const { results } = await service.call('frame', { steps });
    status.value = `${ranks} ranks of ${threads} threads, step ${frame * steps}, heat ${results[0].toFixed(1)}`;
    await new Promise(requestAnimationFrame);
  }
}

createService({ worker }, { ranks })
  .then(simulate)
  .catch((error) => {
    status.value = `Failed: ${error.message}`;
  });
