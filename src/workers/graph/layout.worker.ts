import { expose } from 'comlink';
import { graphviz } from './graphviz';

expose(graphviz);
