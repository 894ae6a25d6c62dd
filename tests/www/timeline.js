// What the timeline's tests share: finding things in its picture, and reading what it says of them.
import { isDeepStrictEqual } from 'node:util';
import { shared } from './driver.js';

/** The editor's address for a project, which starts in its first file. */
export const project = (language, files, settings) =>
  shared({ language, files, main: Object.keys(files)[0], flags: '', threads: 2, ...settings }, 2);

export async function run(tab, address, ending) {
  await tab.open(address);
  await tab.sees('.trace .empty', /./);
  await tab.press('Run');
  await tab.sees('.status', ending);
  await tab.page.waitForSelector('.trace canvas:not([width="0"])');
}

/** What is said of the selection: its headline, its remark and links, and its line of source. */
export async function said(tab, headline) {
  await tab.sees('.selection .headline', headline);
  return { links: await tab.texts('.selection .links > *'), source: (await tab.texts('.selection code'))[0] };
}

export async function keys(tab, ...names) {
  await tab.page.focus('.trace canvas');
  for (const name of names) await tab.page.keyboard.press(name);
}

/** The page's points at which the canvas has one of the theme's colours, on the line `lane` lanes from the top. */
export function pointsIn(tab, colour, lane, lanes) {
  const find = (canvas, colour, lane, lanes) => {
    const AXIS = 24;
    canvas.scrollIntoView({ block: 'center' });
    canvas.style.color = `var(--${colour})`;
    const wanted = getComputedStyle(canvas).color.match(/\d+/g).map(Number);
    const { left, top, width, height } = canvas.getBoundingClientRect();
    const [y, ratio] = [AXIS + (lane * (height - AXIS)) / lanes, canvas.width / width];
    const { data } = canvas.getContext('2d').getImageData(0, Math.floor(y * ratio), canvas.width, 1);
    const matches = (x) =>
      data[4 * x + 3] > 40 && wanted.every((value, i) => Math.abs(data[4 * x + i] - value) < 30);
    return [...Array(canvas.width).keys()].filter(matches).map((x) => [left + x / ratio, top + y]);
  };
  return tab.page.$eval('.trace canvas', find, colour, lane, lanes);
}

/** All that is said along the lane `lane` lanes from the top, by the keys. */
export async function walk(tab, lane = 0) {
  const read = () =>
    tab.page.$eval('.selection output', (output) => ({
      headline: output.querySelector('.headline').textContent,
      links: [...output.querySelectorAll('.links > *')].map((link) => link.textContent),
      source: output.querySelector('code')?.textContent,
    }));
  async function* stops(key) {
    for (let [last, next] = [undefined, await read()]; !isDeepStrictEqual(last, next); next = await read()) {
      last = next;
      yield next;
      await keys(tab, key);
    }
  }
  await keys(tab, 'Escape', 'ArrowRight', ...Array(lane).fill('ArrowDown'));
  for await (const _ of stops('ArrowLeft'));
  const all = [];
  for await (const stop of stops('ArrowRight')) all.push(stop);
  return all;
}
