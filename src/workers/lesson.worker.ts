import { expose } from 'comlink';
import { examiner } from './lesson/examiner';

expose(examiner);
