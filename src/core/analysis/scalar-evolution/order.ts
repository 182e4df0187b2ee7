/**
 * The order of the operands of a sum, product or extremum. It puts like things side by side, and
 * decides in which order the expander emits them. It is the order that `opt` prints.
 */
import { isGlobal, type Value } from '../../ir/values';
import { KINDS, type Expression } from './expressions';
import type { ScalarEvolution } from './index';

const VALUE_KINDS = `undef poison int zero expression function alias variable argument invoke
  add sub mul udiv sdiv urem srem shl lshr ashr and or xor alloca load getelementptr atomicrmw
  trunc zext sext fptoui fptosi ptrtoint ptrtoaddr inttoptr bitcast addrspacecast icmp fcmp phi
  call select va_arg extractelement extractvalue freeze`.split(/\s+/);

const MAX_VALUE_DEPTH = 1;

export function sorted(se: ScalarEvolution, operands: readonly Expression[]): Expression[] {
  if (operands.length > 2) return operands.toSorted((a, b) => compareExpressions(se, a, b));
  // Most lists are this short, and `toSorted` takes long to set up.
  const isReversed = operands.length === 2 && compareExpressions(se, operands[1], operands[0]) < 0;
  return isReversed ? operands.toReversed() : operands.slice();
}

function compareExpressions(se: ScalarEvolution, a: Expression, b: Expression): number {
  if (a === b) return 0;
  if (a.kind !== b.kind) return KINDS.indexOf(a.kind) - KINDS.indexOf(b.kind);
  if (a.value && b.value) return compareValues(se, a.value, b.value, 0);
  if (a.constant !== undefined && b.constant !== undefined) {
    return a.width - b.width || (a.constant < b.constant ? -1 : 1);
  }
  // Inner and later loops come first.
  if (a.loop && b.loop && a.loop !== b.loop) {
    return se.dominators.dominates(a.loop.header, b.loop.header) ? 1 : -1;
  }
  return compareLists(a.operands, b.operands, (x, y) => compareExpressions(se, x, y));
}

function compareValues(se: ScalarEvolution, a: Value, b: Value, depth: number): number {
  if (a === b || depth > MAX_VALUE_DEPTH) return 0;
  const order = Number(a.type.kind === 'pointer') - Number(b.type.kind === 'pointer');
  if (order !== 0 || rankOf(a) !== rankOf(b)) return order || rankOf(a) - rankOf(b);
  if (a.kind === 'argument' && b.kind === 'argument') return a.index - b.index;
  if (isGlobal(a) && isGlobal(b)) return a.name < b.name ? -1 : 1;
  if (a.kind !== 'instruction' || b.kind !== 'instruction') return 0;
  return (
    nestingOf(se, a) - nestingOf(se, b) ||
    compareLists(a.operands, b.operands, (x, y) => compareValues(se, x, y, depth + 1))
  );
}

function compareLists<T>(a: readonly T[], b: readonly T[], by: (x: T, y: T) => number): number {
  let order = a.length - b.length;
  for (let at = 0; order === 0 && at < a.length; at++) order = by(a[at], b[at]);
  return order;
}

function rankOf(value: Value): number {
  return VALUE_KINDS.indexOf(value.kind === 'instruction' ? value.opcode : value.kind);
}

function nestingOf(se: ScalarEvolution, value: Value): number {
  let depth = 0;
  const block = value.kind === 'instruction' ? value.parent : undefined;
  for (let loop = block && se.forest.loopOf(block); loop; loop = loop.parent) depth++;
  return depth;
}
