import { expose } from 'comlink';
import { CheckEngine } from './checker';

expose(new CheckEngine());
