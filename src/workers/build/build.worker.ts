import { expose } from 'comlink';
import { builder } from './dump';

expose(builder);
