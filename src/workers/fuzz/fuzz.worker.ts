import { expose } from 'comlink';
import { fuzzer } from './fuzzer';

expose(fuzzer);
