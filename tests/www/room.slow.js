import { inLab } from './room/in-lab.js';

inLab('Python in a room of the playground', 'python.js', 1);
inLab('troubles in a room of the playground', 'troubles.js', 1);
