import { expose } from 'comlink';
import { CheckEngine } from './engine/checker';

expose(new CheckEngine());
