import { expose } from 'comlink';
import { Runner } from './debugger/runner';

expose(new Runner());
