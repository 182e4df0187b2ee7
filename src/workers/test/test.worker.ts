import { expose } from 'comlink';
import { tester } from './tester';

expose(tester);
