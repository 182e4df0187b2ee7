import { orderUses } from '../../ir/use';
import { isGlobal, isLocal, type Value } from '../../ir/values';
import { counted } from '../../support/words';
import { failAt, readReference } from './reference';
import type { Parser } from './state';
import { parseTypedValue } from './values';

/** `uselistorder i32 %x, { 1, 0 }` or `uselistorder_bb @f, %block, { 1, 0 }`. */
export function parseUseListOrder(p: Parser): void {
  const { start } = p;
  const value = p.take() === 'uselistorder' ? parseTypedValue(p) : parseBlockOfFunction(p);
  p.expect(',', 'before the new order');
  p.expect('{');
  const places = p.listUntil('}', () => p.unsigned('an index'));
  if (places.toSorted((a, b) => a - b).some((place, index) => place !== index)) {
    p.fail('a use-list order must name each index from 0 exactly once', start);
  }
  if (places.every((place, index) => place === index)) {
    p.fail('a use-list order must change the order', start);
  }
  if (isLocal(value)) reorder(p, value, places, start);
  // A constant's uses outside this function are not known yet, and plain data keeps no list.
  else if (isGlobal(value) && !p.locals) {
    const global = (): Value => p.standIns.get(value) ?? value;
    p.whenUsesAreKnown.push(() => reorder(p, global(), places, start));
  }
}

function reorder(p: Parser, value: Value, places: readonly number[], start: number): void {
  const { uses } = value;
  if (uses.length !== places.length) {
    p.fail(`this value has ${counted(uses.length, 'use')}, not ${places.length}`, start);
  }
  const ordered = [...uses];
  uses.forEach((use, index) => (ordered[places[index]] = use));
  orderUses(ordered);
}

function parseBlockOfFunction(p: Parser): Value {
  const functionName = readReference(p);
  p.expect(',');
  const blockName = readReference(p);
  const fn = p.globals.find(functionName);
  const scope = fn?.kind === 'function' ? p.bodies.get(fn) : undefined;
  if (!scope) failAt(functionName, 'expected a function that is defined above');
  const block = typeof blockName.key === 'string' ? scope.find(blockName) : undefined;
  return block?.kind === 'block' ? block : failAt(blockName, 'expected a named block');
}
