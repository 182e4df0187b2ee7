/** The functions of one SCC, and the edits that say something new about them. */
import { isExactDefinition } from '../../../core/analysis/global-uses';
import type { Attribute, AttributeList, AttributeSet } from '../../../core/ir/attributes';
import { setFunctionAttributes } from '../../../core/ir/edit';
import type { Argument, IRFunction } from '../../../core/ir/function';
import { is, isCallLike, type Instruction } from '../../../core/ir/instruction';
import { Access, accessAnywhere, declaredEffects } from '../../../core/ir/memory-effects';
import type { Value } from '../../../core/ir/values';
import { attributeText } from '../../../core/syntax/print/attributes';
import { TypePrinter } from '../../../core/syntax/print/types';
import type { PassContext } from '../../pass';
import { why, type Reason } from '../../reason';

/**
 * What holds of all the members is proved by induction: while one is examined, its calls of the
 * others are assumed to behave.
 */
export class Group {
  private readonly memberSet: ReadonlySet<IRFunction | undefined>;

  constructor(
    readonly members: readonly IRFunction[],
    readonly cx: PassContext<unknown>,
  ) {
    this.memberSet = new Set(members);
  }

  /** Those whose body is the one that will run. */
  get exactMembers(): IRFunction[] {
    return this.members.filter(isExactDefinition);
  }

  callsMember(value: Value): boolean {
    return isCallLike(value) && this.memberSet.has(value.calledFunction);
  }

  markFunction(fn: IRFunction, attribute: Attribute, because: Reason | string): void {
    const { attributes } = fn;
    const reason = why`${fn} is ${textOf(attribute)}: ${because}`;
    this.set(fn, attributes.withFunction(attributes.fn.with(attribute)), reason);
  }

  markResult(fn: IRFunction, name: string, because: string): void {
    const { attributes } = fn;
    const reason = why`The result of ${fn} is ${name}: ${because}`;
    this.set(fn, attributes.withResult(attributes.result.with({ name })), reason);
  }

  /** `others` are the attributes that the argument keeps. */
  markArgument(
    argument: Argument,
    attribute: Attribute,
    because: Reason | string,
    others: AttributeSet = argument.attributes,
  ): void {
    const { fn, index } = argument;
    const reason = why`${argument} is ${textOf(attribute)}: ${because}`;
    this.set(fn, fn.attributes.withParameter(index, others.with(attribute)), reason);
  }

  set(fn: IRFunction, attributes: AttributeList, reason: Reason): void {
    this.cx.rewrite(reason, () => setFunctionAttributes(fn, attributes));
  }
}

export function textOf(attribute: Attribute): string {
  return attributeText(attribute, new TypePrinter());
}

export function onlyReadsMemory({ attributes }: IRFunction): boolean {
  return (accessAnywhere(declaredEffects(attributes.fn)) & Access.write) === 0;
}

export function returnedValues(fn: IRFunction): Value[] {
  return fn.blocks.flatMap(({ terminator }) => (is(terminator, 'ret') ? terminator.operands : []));
}

/** The values that a phi or a select chooses from. */
export function choicesOf(value: Value): Value[] | undefined {
  if (is(value, 'select')) return [value.trueValue, value.falseValue];
  return is(value, 'phi') ? value.operands : undefined;
}

export function findInstruction(
  fn: IRFunction,
  test: (inst: Instruction) => boolean,
): Instruction | undefined {
  for (let block = fn.firstBlock; block; block = block.next) {
    for (let inst = block.first; inst; inst = inst.next) if (test(inst)) return inst;
  }
  return undefined;
}
