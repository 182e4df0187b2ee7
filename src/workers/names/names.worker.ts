/** Demangles C++ and Rust names. It is a worker because the page's policy allows no WebAssembly. */
import { expose } from 'comlink';
import type { NamesApi } from './protocol';

const api: NamesApi = {
  async demangle(symbols) {
    // Loaded within the call: a worker that waits as it starts would miss its first message.
    const { demangle_any } = await import('gecko-profiler-demangle');
    return symbols.map((symbol) => demangle_any(symbol));
  },
};

expose(api);
