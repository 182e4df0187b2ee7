/** The YAML keys beside a function's body, such as `stack:` and `machineFunctionInfo:`. */
import { isMap, isSeq, parseDocument, type Document } from 'yaml';
import type { MachineFunction } from './function';

type Path = readonly [key: string, ...rest: (string | number)[]];

const PARSED = new WeakMap<MachineFunction, Map<string, { text: string; document: Document }>>();

function documentOf(fn: MachineFunction, key: string): Document {
  const text = fn.properties.get(key) ?? '';
  const parsed = PARSED.get(fn) ?? new Map<string, { text: string; document: Document }>();
  const known = parsed.get(key);
  const document = known?.text === text ? known.document : parseDocument(text);
  PARSED.set(fn, parsed.set(key, { text, document }));
  return document;
}

/** The scalar at a path such as `'machineFunctionInfo', 'mode', 'ieee'`, as text. */
export function property(fn: MachineFunction, ...path: Path): string | undefined {
  const value = documentOf(fn, path[0]).getIn(path);
  const isScalar = typeof value === 'string' || typeof value === 'number';
  return isScalar || typeof value === 'boolean' ? String(value) : undefined;
}

/** The place, in the list under `key`, of the entry whose `field` is `value`. */
export function findEntry(
  fn: MachineFunction,
  key: string,
  field: string,
  value: string,
): number | undefined {
  const list = documentOf(fn, key).get(key);
  const entries = isSeq(list) ? list.items : [];
  const index = entries.findIndex((entry) => isMap(entry) && String(entry.get(field)) === value);
  return index < 0 ? undefined : index;
}

export function setProperty(fn: MachineFunction, path: Path, value: number | object): void {
  const [key] = path;
  const document = documentOf(fn, key);
  if (!isMap(document.get(key)) && !isSeq(document.get(key))) document.contents = null;
  document.setIn(
    path,
    typeof value === 'number' ? value : document.createNode(value, { flow: true }),
  );
  const text = document.toString({ lineWidth: 0, singleQuote: true }).trimEnd();
  fn.properties.set(key, text);
  PARSED.get(fn)?.set(key, { text, document });
}

export function addEntry(fn: MachineFunction, key: string, entry: object): void {
  const list = documentOf(fn, key).get(key);
  if (isSeq(list)) list.flow = false;
  setProperty(fn, [key, isSeq(list) ? list.items.length : 0], entry);
}

/** Gives the name of the new object, such as `%stack.2`. */
export function addStackObject(fn: MachineFunction, size: number, alignment: number): string {
  const list = documentOf(fn, 'stack').get('stack');
  const ids = (isSeq(list) ? list.items : []).map(
    (entry) => (isMap(entry) && Number(entry.get('id'))) || 0,
  );
  const id = ids.reduce((free, taken) => Math.max(free, taken + 1), 0);
  addEntry(fn, 'stack', { id, size, alignment });
  return `%stack.${id}`;
}

/** `registers:` has a line for every register, so it is searched as text and never parsed again. */
const DECLARATION = /(\bid:\s*(\d+),?\s+class:\s*)(\w+)/g;

export function declaredBank(fn: MachineFunction, name: string): string | undefined {
  const declarations = (fn.properties.get('registers') ?? '').matchAll(DECLARATION);
  for (const [, , id, bank] of declarations) if (id === name) return bank;
  return undefined;
}

/** Makes `registers:` agree with the classes that registers have been given in the body. */
export function redeclareRegisters(fn: MachineFunction): void {
  const text = fn.properties.get('registers');
  if (text === undefined) return;
  const banks = new Map<string, string>();
  for (const { results } of fn.instructions)
    for (const { name, bank } of results) banks.set(name, bank);
  const updated = text.replace(DECLARATION, (_, lead: string, id: string, bank: string) => {
    return lead + (banks.get(id) ?? bank);
  });
  fn.properties.set('registers', updated);
}
