import { expose } from 'comlink';
import { dump } from './dump';
import type { BuildApi } from './protocol';

expose({ dump } satisfies BuildApi);
