const paths = {
  play: 'M5 3l8 5-8 5z',
  pause: 'M4.5 3.5h2v9h-2zM9.5 3.5h2v9h-2z',
  stop: 'M4 4h8v8H4z',
  plus: 'M8 3.5v9M3.5 8h9',
  minus: 'M3.5 8h9',
  previous: 'M10 3.5L5.5 8l4.5 4.5',
  next: 'M6 3.5L10.5 8 6 12.5',
  share: 'M8 10V2M5 4.5L8 2l3 2.5M3 9v4.5h10V9',
  save: 'M8 2v8M5 7.5L8 10l3-2.5M3 11v2.5h10V11',
  folder: 'M2 4v8.5h12v-7H8L6.5 3.5H2z',
  more: 'M3 7.6v.8M8 7.6v.8M13 7.6v.8',
  dark: 'M13.5 9.5A5.8 5.8 0 016.5 2.5a5.8 5.8 0 107 7z',
  light:
    'M8 5.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5zM8 1v1.5M8 13.5V15M1 8h1.5M13.5 8H15M3 3l1 1M12 12l1 1M3 13l1-1M12 4l1-1',
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }) {
  const fill = ['play', 'pause', 'stop'].includes(name) ? 'currentColor' : 'none';
  return (
    <svg width="16" height="16" viewBox="0 0 16 16" aria-hidden="true">
      <path
        d={paths[name]}
        fill={fill}
        stroke="currentColor"
        stroke-width="1.5"
        stroke-linecap="round"
        stroke-linejoin="round"
      />
    </svg>
  );
}
