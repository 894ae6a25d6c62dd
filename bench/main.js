// npm run bench -- [PART...] [--rounds 7] [--seconds 0.2] [--case NAME] [--in node,chromium,firefox] [--crowds 8,32]
//                  [--from c,js] [--chart FILE.svg]
// Prints Markdown tables. A place after --in may also be the path of another Node. docs/performance.md has the method.
import { writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { fail } from '../scripts/build/util.js';
import { chart } from './chart.js';
import { inBrowser, inNode } from './contenders.js';
import { parts } from './parts.js';
import { SUMMARIES } from './rounds.js';

const text = (value) => ({ type: 'string', default: value });
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: text('7'),
    seconds: text('0.2'),
    case: text(),
    in: text('node,chromium,firefox'),
    from: text('c,js'),
    crowds: text('8,32'),
    chart: text(),
  },
});

const unknown = positionals.find((name) => !Object.hasOwn(parts, name));
if (unknown) fail(`There is no part ${unknown}. They are: ${Object.keys(parts).join(', ')}`);

const node = inNode(process.execPath);
const placeOf = (name) =>
  name === 'node' ? node : ['chromium', 'firefox'].includes(name) ? inBrowser(name) : inNode(name);
const settings = {
  node,
  places: values.in.split(',').map(placeOf),
  rounds: Number(values.rounds),
  args: values.case ? [values.seconds, values.case] : [values.seconds],
  languages: values.from.split(','),
  crowds: values.crowds.split(',').map(Number),
};

function print({ title, columns }) {
  const show = (figure) =>
    String(figure >= 100 ? Math.round(figure) : figure ? Number(figure.toPrecision(3)) : (figure ?? ''));
  // A column may lack some cases. The summaries come last.
  const names = new Set(Object.values(columns).flatMap(Object.keys));
  const isSummary = (row) => Number(SUMMARIES.includes(row));
  const rows = [...names]
    .toSorted((a, b) => isSummary(a) - isSummary(b))
    .map((row) => [row, ...Object.values(columns).map((column) => show(column[row]))]);
  const heads = ['', ...Object.keys(columns)];
  const widths = heads.map((head, index) =>
    Math.max(3, head.length, ...rows.map((row) => row[index].length)),
  );
  const line = (cells) =>
    `| ${cells.map((cell, index) => (index ? cell.padStart(widths[index]) : cell.padEnd(widths[index]))).join(' | ')} |`;
  const rule = widths.map((width, index) => '-'.repeat(width - 1) + (index ? ':' : '-'));
  console.log([`\n### ${title}\n`, ...[heads, rule, ...rows].map(line)].join('\n'));
}

const tables = [];
for (const name of positionals.length > 0 ? positionals : Object.keys(parts)) {
  try {
    const measured = await parts[name](settings);
    measured.forEach(print);
    tables.push(...measured);
  } finally {
    for (const place of settings.places) await place.close();
  }
}
if (values.chart) writeFileSync(values.chart, chart(tables));
