import { commands } from '@yowasp/clang';
import { expose } from 'comlink';
import { disassemble } from './bitcode';
import { compile } from './compile';
import { onFetching } from './files';
import { optimize } from './optimize';
import type { ClangApi } from './protocol';

const api: ClangApi = {
  async load(onProgress) {
    let reported = 0;
    onFetching((share) => {
      if (share - reported >= 0.01 || share === 1) onProgress((reported = share));
    });
    // With no arguments it only fetches.
    await commands.clang(undefined, {}, { fetchProgress: () => undefined });
  },
  compile,
  optimize,
  disassemble,
};

expose(api);
