import { inLab } from './room/in-lab.js';

inLab('a class in a room of the playground', 'class.js', 3);
