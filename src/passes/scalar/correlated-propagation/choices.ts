/** A `select` or a phi, where it is known which value it gives. */
import { dominatorTree } from '../../../core/analysis/dominators';
import { isWellDefinedAt } from '../../../core/analysis/branched-on';
import type { BasicBlock } from '../../../core/ir/block';
import { FALSE, TRUE } from '../../../core/ir/constants';
import { erase, setUse } from '../../../core/ir/edit';
import { is, type Phi, type Select } from '../../../core/ir/instruction';
import type { Use } from '../../../core/ir/use';
import { isConstant, isInstruction, type Value } from '../../../core/ir/values';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { setIncomingValue } from '../../../core/transform/phis';
import { why } from '../../reason';
import { replaceSimplified } from '../../shared/replace-simplified';
import { mayStandFor } from '../../shared/equal-pointers';
import type { Context } from './context';

/** Each use is looked at alone, since a branch may lie between the `select` and it. */
export function simplifySelect(select: Select, cx: Context): void {
  const { condition } = select;
  if (select.type.kind === 'vector' || isConstant(condition)) return;
  for (const use of select.uses) {
    const holds = use.value === select ? outcomeAtUse(condition, use, cx) : undefined;
    if (holds === undefined) continue;
    const { user, index } = use;
    const arm = holds ? select.trueValue : select.falseValue;
    cx.rewrite(
      why`${user} uses ${arm} in place of ${select}, because ${condition} is ${String(holds)} there`,
      () => {
        if (is(user, 'phi')) setIncomingValue(user, user.incomingBlocks[index], arm);
        else setUse(use, arm);
        if (!select.hasUses) erase(select);
      },
    );
  }
}

function outcomeAtUse(condition: Value, { user, index }: Use, cx: Context): boolean | undefined {
  if (!isInstruction(user)) return undefined;
  const known = is(user, 'phi')
    ? cx.values.constantOnEdge(condition, user.incomingBlocks[index], user.block, user)
    : cx.values.constantOrOutcomeAt(condition, user);
  return known?.kind === 'int' ? known === TRUE : undefined;
}

export function simplifyPhi(phi: Phi, cx: Context): void {
  const { version } = phi.fn;
  for (const [index, from] of phi.incomingBlocks.entries()) {
    const value = phi.operand(index);
    const known = isConstant(value) ? undefined : valueOnEdge(value, from, phi, cx);
    if (!known) continue;
    cx.rewrite(why`${phi} takes ${known} from ${from}: that is what ${value} is on that edge`, () =>
      setIncomingValue(phi, from, known),
    );
  }
  if (!replaceSimplified(phi, cx) && phi.fn.version === version) restoreCommonValue(phi, cx);
}

function valueOnEdge(value: Value, from: BasicBlock, phi: Phi, cx: Context): Value | undefined {
  const { values } = cx;
  const constant = values.constantOnEdge(value, from, phi.block, phi);
  if (constant && mayStandFor(constant, value, cx)) return constant;
  if (!is(value, 'select')) return undefined;
  const { condition, trueValue, falseValue } = value;
  if (condition.type.kind !== 'vector') {
    const known = values.constantOnEdge(condition, from, phi.block, phi);
    if (known === TRUE || known === FALSE) return known === TRUE ? trueValue : falseValue;
  }
  // A select that cannot equal one of its arms here must be the other.
  const isExcluded = (arm: Value): boolean =>
    isConstant(arm) &&
    values.outcomeOnEdge({ predicate: 'eq', value, bound: arm }, from, phi.block, phi) === false;
  if (isExcluded(falseValue)) return trueValue;
  return isExcluded(trueValue) ? falseValue : undefined;
}

/** `phi [ %p, %a ], [ null, %b ]` is `%p`, if control comes from `%b` only when `%p` is null. */
function restoreCommonValue(phi: Phi, cx: Context): void {
  const { incoming, block } = phi;
  const variables = new Set(phi.operands.filter((value) => !isConstant(value)));
  const constants = incoming.filter(({ value }) => isConstant(value));
  const [common] = variables;
  if (variables.size !== 1 || constants.length === 0) return;
  if (isInstruction(common) && !dominatorTree(phi.fn).isAvailableAt(common, block.first ?? phi))
    return;
  const agrees = constants.every(
    ({ value, block: from }) =>
      isConstant(value) &&
      cx.values.constantOnEdge(common, from, block, phi) === value &&
      mayStandFor(value, common, cx),
  );
  if (!agrees || !isWellDefinedAt(common, phi, 'poison')) return;
  cx.rewrite(why`${phi} is ${common}: where it takes a constant, ${common} equals that`, () =>
    replaceAndErase(phi, common),
  );
}
