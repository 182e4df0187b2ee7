/** Decides a rule's comparisons about values that are not constants. */
import { simplifyOperation } from '../analysis/simplify';
import { haveNoCommonBits } from '../analysis/values/implied-flags';
import { knownBits } from '../analysis/values/known-bits';
import { isKnownNonZero } from '../analysis/values/non-zero';
import { laneWidth, type Query } from '../analysis/values/query';
import { isAllOnes, isNullValue } from '../ir/constants';
import { isFloatOpcode, opcodeInfo, type BinaryOpcode } from '../ir/opcodes';
import { isEqualityPredicate, isSignedPredicate } from '../ir/predicates';
import type { IntegerOperation, IntegerPredicate } from '../numeric/integer';
import { KnownBits } from '../numeric/known-bits';
import { computeKnownBits } from '../numeric/known-bits-arithmetic';
import { isConstantTerm, isValue, type Planned, type Term } from './terms';

/** Whether a boolean term is true, or else poison, whenever the instruction of `query` runs. */
export function isKnownTrue(term: Term, query: Query): boolean {
  if (isValue(term)) return isAllOnes(term);
  const [a, b, c] = term.operands;
  const isTrue = (part: Term): boolean => isKnownTrue(part, query);
  if (term.opcode === 'and') return isTrue(a) && isTrue(b);
  if (term.opcode === 'or') return isTrue(a) || isTrue(b);
  if (term.opcode === 'select') return isTrue(a) ? isTrue(b) : isTrue(b) && isTrue(c);
  if (opcodeInfo(term.opcode).form !== 'compare') return false;
  const isPlain = isValue(a) && isValue(b);
  if (isPlain && (term.opcode === 'fcmp' || !isConstantTerm(b))) {
    const result = simplifyOperation({ ...term, operands: [a, b] }, query);
    return result !== undefined && isAllOnes(result.value);
  }
  return (
    term.opcode === 'icmp' && compares(term.details.predicate as IntegerPredicate, a, b, query)
  );
}

function compares(predicate: IntegerPredicate, a: Term, b: Term, query: Query): boolean {
  if (isValue(b) && isNullValue(b)) {
    if (predicate === 'ne' && isValue(a)) return isKnownNonZero(a, query);
    const [x, y] = !isValue(a) && a.opcode === 'and' ? a.operands : [];
    if (predicate === 'eq' && x && isValue(x) && isValue(y)) return haveNoCommonBits(x, y, query);
  }
  const [left, right] = [bitsOf(a, query), bitsOf(b, query)];
  if (!isEqualityPredicate(predicate)) {
    const reading = isSignedPredicate(predicate) ? 'signed' : 'unsigned';
    return left.range(reading).compare(predicate, right.range(reading)) === true;
  }
  const difference = left.xor(right);
  return predicate === 'eq' ? difference.onlyValue === 0n : difference.one !== 0n;
}

function bitsOf(term: Term, query: Query): KnownBits {
  return isValue(term) ? knownBits(term, query) : bitsOfPlan(term, query);
}

function bitsOfPlan({ opcode, type, operands: [a, b] }: Planned, query: Query): KnownBits {
  const width = laneWidth(type, query);
  if (opcode === 'trunc' || opcode === 'zext' || opcode === 'sext') {
    return bitsOf(a, query).resized(width, opcode === 'sext' ? 'signed' : 'unsigned');
  }
  if (opcodeInfo(opcode).form !== 'binary' || isFloatOpcode(opcode as BinaryOpcode)) {
    return KnownBits.unknown(width);
  }
  return computeKnownBits(opcode as IntegerOperation, bitsOf(a, query), bitsOf(b, query));
}
