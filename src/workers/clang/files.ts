/** Clang's own files, which the site has gzipped. `build/clang.ts` makes clang's loader ask here. */
import PACKED from 'virtual:packed-clang';

let fetched = 0;
let report: (share: number) => void = () => undefined;

export function onFetching(listener: (share: number) => void): void {
  report = listener;
}

/** @public The loader calls it. */
export async function fetchClangFile(name: string): Promise<Response> {
  const { body, ok } = await fetch(PACKED[name]);
  if (!ok || !body) throw new Error(`${name} could not be fetched`);
  const counter = new TransformStream<Uint8Array<ArrayBuffer>, BufferSource>({
    transform(chunk, controller): void {
      fetched += chunk.length;
      report(Math.min(1, fetched / CLANG_BYTES));
      controller.enqueue(chunk);
    },
  });
  const unpacked = body.pipeThrough(counter).pipeThrough(new DecompressionStream('gzip'));
  return new Response(unpacked, { headers: { 'content-type': 'application/wasm' } });
}
