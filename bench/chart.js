// Draws the ratios to Open MPI on 2 ranks as an SVG: a row for each case, a panel for each kind of program.

const PANELS = { C: 'C', JS: 'JavaScript, typed arrays', alloc: 'JavaScript, mpi.alloc' };
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7'];
const TICKS = [1 / 4, 1 / 2, 1, 2, 4];
const [LEFT, TOP, ROW, PANEL, GAP, OCTAVES] = [140, 62, 16, 220, 20, 3];

const text = (x, y, content, anchor = 'middle') =>
  `<text x="${x}" y="${y}" text-anchor="${anchor}">${content}</text>`;
const dot = (x, y, index) => `<circle cx="${x.toFixed(1)}" cy="${y}" r="3.5" fill="${COLOURS[index]}"/>`;

export function chart(tables) {
  const series = tables
    .filter(({ title }) => /^bench\.c, 2 ranks, cores near: time over Open MPI/.test(title))
    .flatMap(({ columns }) =>
      Object.entries(columns).map(([label, ratios]) => [...label.split(', '), ratios]),
    );
  if (series.length === 0) throw new Error('A chart needs the part repeated.');
  const rows = Object.keys(series[0][2]).filter((row) => !['worst', 'cases'].includes(row));
  const places = [...new Set(series.map(([, place]) => place))];
  const y = (row) => TOP + ROW * row;
  const [width, bottom] = [LEFT + 3 * (PANEL + GAP), y(rows.length)];

  const panels = Object.entries(PANELS).flatMap(([kind, title], panel) => {
    const centre = LEFT + panel * (PANEL + GAP) + PANEL / 2;
    const x = (ratio) => centre + (Math.max(-1, Math.min(1, Math.log2(ratio) / OCTAVES)) * PANEL) / 2;
    const rule = (tick) =>
      `<path d="M${x(tick).toFixed(1)} ${TOP - 10}V${bottom - 6}" stroke="${tick === 1 ? '#444' : '#ddd'}"/>`;
    return [
      text(centre, TOP - 18, title),
      ...TICKS.flatMap((tick) => [rule(tick), text(x(tick).toFixed(1), bottom + 8, `${tick}×`)]),
      ...series
        .filter(([label]) => label === kind)
        .flatMap(([, place, ratios]) =>
          rows.flatMap((row, n) => (row in ratios ? dot(x(ratios[row]), y(n), places.indexOf(place)) : [])),
        ),
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${bottom + 20}" font-family="sans-serif" font-size="11">`,
    "<title>Time over Open MPI's, on 2 ranks</title>",
    '<rect width="100%" height="100%" fill="white"/>',
    text(8, 18, "Time over Open MPI's, on 2 ranks. Left of the dark line is faster.", 'start'),
    ...places.flatMap((place, n) => [dot(460 + 100 * n, 14, n), text(470 + 100 * n, 18, place, 'start')]),
    ...rows.map((row, n) => text(LEFT - 10, y(n) + 4, row, 'end')),
    ...panels,
    '</svg>\n',
  ].join('\n');
}
