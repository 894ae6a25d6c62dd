// What the machines of a room do, in every test.
import { playground, shared } from '../driver.js';

/** Each tab shares no storage with the others, and so stands for a machine. WebRTC is real. */
export const rooms = (body) =>
  playground(['chromium'], body, { args: ['--allow-loopback-in-peer-connection'] });

/** The address of a link to a project, whose first file is its main one. */
export const project = (language, files) =>
  shared({ language, files, main: Object.keys(files)[0], flags: '', threads: 1 }, 2);

/** Opens a room, and gives its link. */
export async function open(owner) {
  await owner.press('Open a room');
  return owner.held('Link');
}

export async function join(guest, link) {
  if (link) await guest.open(link);
  await guest.press('Join and run');
}

export async function runToEnd(owner, guests, output) {
  await owner.press('Run');
  await owner.sees('.line', output);
  for (const tab of [owner, ...guests]) await tab.sees('.results .status', /^Done/);
}
