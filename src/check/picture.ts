/** The memory of a counterexample, as plain data to draw. */
import type { Machine } from '../interpreter/machine';
import { UNDEF_CELL, type Contents, type MemoryObject } from '../interpreter/memory';
import { Poison } from '../interpreter/values';
import type { Mismatch } from './judge';
import type { ByteView, Moment, ObjectPicture } from './verdict';

const MAX_OBJECTS = 6;
const MAX_BYTES = 24;
/** The stretch that is shown starts and ends at a multiple of this. */
const STRIDE = 4;

function viewOf({ cells, marks }: Contents, from: number, to: number): ByteView[] {
  return Array.from(cells.subarray(Math.max(from, 0), Math.max(to, 0)), (cell, index) => {
    const mark = marks?.[Math.max(from, 0) + index];
    if (mark) return mark instanceof Poison ? 'poison' : 'pointer';
    // A few spare bits, as above a stored `i1`, do not hide the rest.
    return (cell & UNDEF_CELL) === UNDEF_CELL ? 'undef' : cell & 0xff;
  });
}

/** The objects that either run touches. The one that they differ in comes first. */
export function pictureOf(start: Machine, { source, target, site }: Mismatch): ObjectPicture[] {
  const inputs = (start.scenario.objects ?? []).map(({ name }) =>
    source.machine.globals.input(name),
  );
  const objects = new Set<MemoryObject>([...(site ? [site.object] : []), ...inputs]);
  const pictures = [...objects].flatMap((object): ObjectPicture[] => {
    const name = source.machine.nameOf(object);
    const isInput = inputs.includes(object);
    const here = site?.object === object ? site : undefined;
    const partner = here?.partner ?? { object: target.machine.globals.input(name), shift: 0 };
    const ranges = [
      source.touched.get(object),
      partner.shift === 0 ? target.touched.get(partner.object) : undefined,
    ];
    const bounds = [
      ...ranges.flatMap((range) => range ?? []),
      ...(here ? [here.at, here.at + 1] : []),
    ];
    if (bounds.length === 0 || (object.isConstant && object.kind === 'global')) return [];

    const lowest = Math.max(Math.min(...bounds), (here?.at ?? 0) - MAX_BYTES / 2, -partner.shift);
    const offset = lowest - (lowest % STRIDE);
    const size = isInput ? start.globals.input(name).size : object.size;
    const end = Math.min(
      size,
      offset + MAX_BYTES,
      Math.ceil(Math.max(...bounds) / STRIDE) * STRIDE,
    );
    const row = (moment: Moment, contents: Contents, shift = 0): ObjectPicture['rows'][number] => {
      return { moment, bytes: viewOf(contents, offset + shift, end + shift) };
    };
    const first = isInput ? [row('start', start.globals.input(name))] : [];
    const later = [
      row('source', here?.a ?? object),
      row('target', here?.b ?? partner.object, partner.shift),
    ];
    const isChanged = later.some(({ bytes }) => bytes.join() !== first[0]?.bytes.join());
    const pointers = start.fn.args.flatMap((arg) => {
      const input = start.scenario.args[arg.index];
      const isHere = typeof input === 'object' && 'object' in input && input.object === name;
      return isHere ? { name: start.labels.of(arg), offset: Number(input.offset) } : [];
    });
    return end > offset
      ? [{ name, size, offset, pointers, rows: isChanged ? [...first, ...later] : first }]
      : [];
  });
  return pictures.slice(0, MAX_OBJECTS);
}
