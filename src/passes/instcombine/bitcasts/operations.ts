/** Bitwise logic and selects do not mind how bits are cut into lanes, so a bitcast can pass them. */
import { isNeverPoison } from '../../../core/analysis/poison';
import { is, isBinary } from '../../../core/ir/instruction';
import { haveSameShape, scalarType, scalarWidth, type Type } from '../../../core/ir/types';
import { isConstant, type Value } from '../../../core/ir/values';
import { why } from '../../reason';
import { combine, type Combines } from '../combine';
import { selectLike } from '../shared/into-select';

/** What a bitcast that has no other use was made of. */
function sourceOf(value: Value): Value | undefined {
  return is(value, 'bitcast') && value.hasOneUse && !isConstant(value.value)
    ? value.value
    : undefined;
}

const isOfKind = (kind: Type['kind'], value: Value | undefined): boolean =>
  value?.type.kind === 'vector' && scalarType(value.type).kind === kind;

/** Only for vectors, as a target may lack the other type of scalar. */
const OF_LOGIC = combine(['bitcast'], (cast, cx) => {
  const { value: logic, type } = cast;
  if (!isBinary(logic) || !logic.hasOneUse || !['and', 'or', 'xor'].includes(logic.opcode))
    return false;
  if (type.kind !== 'vector' || logic.type.kind !== 'vector') return false;
  const sources = logic.operands.map(sourceOf);
  let workingType: Type | undefined;
  if (isOfKind('integer', cast)) {
    if (sources.some((source) => source?.type === type) || isConstant(logic.right))
      workingType = type;
  } else if (sources.some((source) => isOfKind('float', source))) {
    workingType = sources.find((source) => isOfKind('integer', source))?.type;
  }
  if (!workingType) return false;
  // Poison in one lane spoils all of a wider lane that it becomes part of.
  const staysWithin = (lanes: Type): boolean => scalarWidth(lanes) % scalarWidth(workingType) === 0;
  const isSafe = (operand: Value, at: number): boolean =>
    staysWithin(sources[at]?.type ?? logic.type) || isNeverPoison(operand);
  if (!staysWithin(type) && !staysWithin(logic.type) && !logic.operands.every(isSafe)) return false;
  return cx.replace(cast, why`${logic} can be done in other lanes, which saves a bitcast`, (b) => {
    const [left, right] = logic.operands.map((operand, at) => {
      const source = sources[at];
      return source?.type === workingType ? source : b.cast('bitcast', operand, workingType);
    });
    return b.cast('bitcast', b.binary(logic.opcode, left, right), type);
  });
});

const OF_SELECT = combine(['bitcast'], (cast, cx) => {
  const { value: select, type } = cast;
  if (
    !is(select, 'select') ||
    !select.hasOneUse ||
    (type.kind === 'vector') !== (select.type.kind === 'vector')
  )
    return false;
  if (select.condition.type.kind === 'vector' && !haveSameShape(type, select.type)) return false;
  const arms = [select.trueValue, select.falseValue];
  const undone = arms.find((arm) => sourceOf(arm)?.type === type);
  if (!undone) return false;
  return cx.replace(
    cast,
    why`Moved ${cast} into the arms of ${select}, where it undoes ${undone}`,
    (b) => {
      const [ifTrue, ifFalse] = arms.map(
        (arm) => (arm === undone && sourceOf(arm)) || b.cast('bitcast', arm, type),
      );
      return selectLike(b, select, ifTrue, ifFalse);
    },
  );
});

export const OF_OPERATIONS: Combines = [OF_LOGIC, OF_SELECT];
