import { expose } from 'comlink';
import { graphviz } from './graph/graphviz';

expose(graphviz);
