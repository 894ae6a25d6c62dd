/** The live demos. Each runs a program of programs/demos, whose text is shown beneath it. */
import './demos.css';
import { useState } from 'preact/hooks';
import heat from '../../programs/demos/heat.js?raw';
import mandelbrot from '../../programs/demos/mandelbrot.js?raw';
import pi from '../../programs/demos/pi.js?raw';
import sort from '../../programs/demos/sort.js?raw';
import type { Route } from '../shell/route.ts';
import { Tabs } from '../ui/controls.tsx';
import { Failure } from '../ui/notice.tsx';
import { useAsync } from '../ui/use-async.ts';
import { Heat } from './heat.tsx';
import { Mandelbrot } from './mandelbrot.tsx';
import { Pi } from './pi.tsx';
import { Sort } from './sort.tsx';

const demos = [
  {
    name: '',
    tab: 'Mandelbrot',
    title: 'Balancing the load',
    lead: 'Each strip has the colour of the rank that drew it. Dark points cost the most, so equal blocks leave ranks idle, while strips on demand keep all of them busy.',
    Demo: Mandelbrot,
    source: mandelbrot,
  },
  {
    name: 'heat',
    tab: 'Heat',
    title: 'Exchanging halos',
    lead: 'Move the flame over the plate. Each rank computes one band, and heat crosses into the next only because neighbours swap their edge rows before every step.',
    Demo: Heat,
    source: heat,
  },
  {
    name: 'pi',
    tab: 'π',
    title: 'Measuring speed-up',
    lead: 'The same integral for π, timed here and now on more and more ranks. The ranks share nothing but one allreduce, so the limit is this machine’s cores.',
    Demo: Pi,
    source: pi,
  },
  {
    name: 'sort',
    tab: 'Sample sort',
    title: 'Sorting across ranks',
    lead: 'Each dot is a key, at the height of its value and in the colour of the rank that made it. A few samples are enough to give every rank a fair share.',
    Demo: Sort,
    source: sort,
  },
] as const;

function Listing({ source }: { source: string }) {
  const { value, error } = useAsync(() => import('../editor/code.tsx'), []);
  return value ? <value.Code label="The program" language="js" source={source} /> : <Failure error={error} />;
}

export function View({ item }: Route) {
  const { name, title, lead, Demo, source } = demos.find(({ name }) => name === item) ?? demos[0];
  const [listed, setListed] = useState(false);
  return (
    <div class="page">
      <Tabs
        label="Demos"
        view="demos"
        value={name}
        options={Object.fromEntries(demos.map((demo) => [demo.name, demo.tab]))}
      />
      <div>
        <h1>{title}</h1>
        <p class="lead">{lead}</p>
      </div>
      <Demo source={source} />
      <details class="card" onToggle={(event) => setListed(event.currentTarget.open)}>
        <summary>The program that the ranks run</summary>
        {listed && <Listing key={name} source={source} />}
      </details>
    </div>
  );
}
