import { expose } from 'comlink';
import { reducer } from './reducer';

expose(reducer);
