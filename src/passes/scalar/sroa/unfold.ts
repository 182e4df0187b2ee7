/**
 * An address computed from a choice becomes a choice between addresses, each at a fixed offset.
 *
 *   getelementptr i32, ptr %p, (select %c, 0, 1)
 *     =>   select %c, (getelementptr i32, ptr %p, 0), (getelementptr i32, ptr %p, 1)
 */
import type { BasicBlock } from '../../../core/ir/block';
import { Builder } from '../../../core/ir/builder';
import { integerOfType } from '../../../core/ir/constants';
import { createPhi, createSelect } from '../../../core/ir/create';
import { addIncoming } from '../../../core/ir/edit';
import { is, type GetElementPtr, type Instruction, type Phi } from '../../../core/ir/instruction';
import { isStaticAlloca } from '../../../core/ir/memory-operations';
import { I1 } from '../../../core/ir/types';
import { isInstruction, type Value } from '../../../core/ir/values';
import { replaceAndErase } from '../../../core/transform/dead-code';
import { copyMetadata } from '../../../core/transform/merge-metadata';
import type { PassContext } from '../../pass';
import { why } from '../../reason';

const isNumber = (value: Value): boolean => value.kind === 'int';

/** Gives the select or phi that has taken the address's place, if one has. */
export function unfoldAddress(
  address: GetElementPtr,
  cx: PassContext<unknown>,
): Instruction | undefined {
  const variable = address.indices.filter((index) => !isNumber(index));
  const choice = variable.at(0) ?? address.pointer;
  if (variable.length > 1 || !isInstruction(choice)) return undefined;
  const isIndex = variable.length === 1;
  const unfold = (make: () => Instruction): Instruction =>
    cx.rewrite(why`${address} depends on ${choice}, so it is computed for each case`, () => {
      const made = make();
      replaceAndErase(address, made);
      return made;
    });

  if (choice.opcode === 'phi') {
    const bases = isIndex ? [address.pointer] : choice.operands;
    const isFixed = bases.every(existsOnEntry) && (!isIndex || choice.operands.every(isNumber));
    return isFixed ? unfold(() => phiOfAddresses(address, choice)) : undefined;
  }
  const [condition, ...arms] = asSelect(choice) ?? [];
  if (!condition || (isIndex && (!arms.every(isNumber) || is(address.pointer, 'select')))) {
    return undefined;
  }
  return unfold(() => {
    const builder = new Builder(address);
    const [ifTrue, ifFalse] = arms.map((arm) =>
      addressFor(builder, address, choice, arm, arm.name),
    );
    const select = builder.add(createSelect(condition, ifTrue, ifFalse), `${choice.name}.sroa.sel`);
    copyMetadata(select, choice, 'prof', 'unpredictable');
    return select;
  });
}

function asSelect(choice: Instruction): Value[] | undefined {
  if (choice.opcode === 'select') return choice.operands;
  if (choice.opcode !== 'zext' || choice.value.type !== I1) return undefined;
  return [choice.value, integerOfType(choice.type, 1), integerOfType(choice.type, 0)];
}

function existsOnEntry(value: Value): boolean {
  return !isInstruction(value) || isStaticAlloca(value);
}

function addressFor(
  builder: Builder,
  address: GetElementPtr,
  choice: Value,
  chosen: Value,
  stem: string,
): Value {
  const [base, ...indices] = address.operands.map((value) => (value === choice ? chosen : value));
  const { details, flags } = address;
  return builder.address(details.elementType, base, indices, `${stem}.sroa.gep`, flags);
}

function phiOfAddresses(address: GetElementPtr, choice: Phi): Phi {
  const phi = new Builder(choice).add(createPhi(address.type), `${choice.name}.sroa.phi`);
  const builder = new Builder(address.fn.entry.terminator);
  const made = new Map<BasicBlock, Value>();
  for (const { value, block } of choice.incoming) {
    const pointer = made.get(block) ?? addressFor(builder, address, choice, value, choice.name);
    made.set(block, pointer);
    addIncoming(phi, pointer, block);
  }
  return phi;
}
