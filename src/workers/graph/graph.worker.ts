import { expose } from 'comlink';
import { Grapher } from './grapher';

expose(new Grapher());
