import { expose } from 'comlink';
import { examiner } from './examiner';

expose(examiner);
