import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import type { Plugin } from 'vite';

/** The most that Cloudflare Pages, among other static hosts, takes in one file. */
const MAX_FILE_BYTES = 25 << 20;

/** Not `.gz`, which some hosts would send for the browser to unpack, and others not. */
const PACKED_Z3 = resolve('.cache/z3-built.bin');

/** Makes `virtual:packed-z3` the address of Z3's WebAssembly, gzipped to fit in that limit. */
export const packedZ3: Plugin = {
  name: 'packed-z3',
  resolveId: {
    filter: { id: /^virtual:packed-z3$/ },
    handler() {
      const wasm = readFileSync('node_modules/z3-solver/build/z3-built.wasm');
      mkdirSync(dirname(PACKED_Z3), { recursive: true });
      writeFileSync(PACKED_Z3, gzipSync(wasm));
      return `${PACKED_Z3}?url`;
    },
  },
};

export const fileSizeLimit: Plugin = {
  name: 'file-size-limit',
  writeBundle(_, bundle) {
    for (const file of Object.values(bundle)) {
      const size = Buffer.byteLength(file.type === 'chunk' ? file.code : file.source);
      if (size > MAX_FILE_BYTES) {
        this.error(`${file.fileName} has ${size} bytes, and a file may have ${MAX_FILE_BYTES}`);
      }
    }
  },
};
