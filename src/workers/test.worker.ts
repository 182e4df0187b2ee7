import { expose } from 'comlink';
import { tester } from './test/tester';

expose(tester);
