import { expose } from 'comlink';
import { Grapher } from './graph/grapher';

expose(new Grapher());
