/**
 * Keeps a debugger able to show a source variable whose global has been folded away, narrowed or
 * split. Each `!dbg` of a global pairs a source variable with an expression that finds its value.
 */
import { bitsOfConstant } from '../../../core/analysis/fold/casts';
import { isNullValue, type Constant } from '../../../core/ir/constants';
import {
  debugExpression,
  fragmentOf,
  operation,
  operationsOf,
} from '../../../core/ir/debug-expression';
import { nodeField, variableSize, withFields } from '../../../core/ir/debug-nodes';
import { setGlobalAttachments } from '../../../core/ir/edit';
import type { GlobalVariable } from '../../../core/ir/globals';
import { refillNode, type MDNode } from '../../../core/ir/metadata';
import { fitsUnsigned } from '../../../core/numeric/integer';
import { fragmentExpression } from '../../../core/transform/debug-info/variables';

type Operations = ReturnType<typeof operationsOf>;

function descriptionsOf({ attachments }: GlobalVariable): MDNode[] {
  return attachments.filter(({ kind }) => kind === 'dbg').map(({ node }) => node);
}

function operationsIn(description: MDNode): Operations {
  const expression = nodeField(description, 'expr');
  return expression ? operationsOf(expression) : [];
}

function describe(variable: GlobalVariable, descriptions: readonly MDNode[]): void {
  setGlobalAttachments(
    variable,
    descriptions.map((node) => ({ kind: 'dbg', node })),
  );
}

function numberIn(constant: Constant): bigint | undefined {
  const number = constant.kind === 'int' ? constant.signed : bitsOfConstant(constant);
  if (number === undefined)
    return constant.type.kind === 'pointer' && isNullValue(constant) ? 0n : undefined;
  return fitsUnsigned(number < 0n ? -number : number, 64) ? number : undefined;
}

/** For a variable that is about to go. Its compile unit still lists it. */
export function describeAsConstant(variable: GlobalVariable): void {
  const { module, initializer } = variable;
  const [old, another] = descriptionsOf(variable);
  const number = initializer && numberIn(initializer);
  if (!old || another || number === undefined) return;
  const expr = debugExpression(module, [operation('constu', number), operation('stack_value')]);
  const fresh = withFields(module, old, { expr });
  for (const unit of module.namedMetadata.get('llvm.dbg.cu') ?? []) {
    const list = nodeField(unit, 'globals');
    if (!list?.operands.includes(old)) continue;
    const globals = module.metadata.tuple(list.operands.map((it) => (it === old ? fresh : it)));
    refillNode(unit, { operands: unit.operands.map((it) => (it === list ? globals : it)) });
  }
}

/** For a variable that has become a flag, which is clear for `first` and set for `second`. */
export function describeAsFlag(variable: GlobalVariable, first: Constant, second: Constant): void {
  const { module } = variable;
  const described = descriptionsOf(variable).map((old) => {
    if (first.kind !== 'int' || second.kind !== 'int') return old;
    const expr = debugExpression(module, [
      operation('deref_size', 1),
      operation('constu', second.value - first.value),
      operation('mul'),
      operation('constu', first.value),
      operation('plus'),
      operation('stack_value'),
      ...operationsIn(old),
    ]);
    return withFields(module, old, { expr });
  });
  describe(variable, described);
}

/** `piece` holds so many bits of `whole`, from `offset` bits on. */
export function describePiece(
  whole: GlobalVariable,
  piece: GlobalVariable,
  offset: number,
  size: number,
): void {
  const described = descriptionsOf(whole).flatMap((old) => {
    const expr = expressionForPiece(whole, old, offset, size);
    return expr ? withFields(whole.module, old, { expr }) : [];
  });
  describe(piece, described);
}

function expressionForPiece(
  { module }: GlobalVariable,
  description: MDNode,
  offset: number,
  size: number,
): MDNode | undefined {
  const [source, expression] = ['var', 'expr'].map((field) => nodeField(description, field));
  if (!source || !expression) return undefined;
  // Several source variables may share one global, each at an offset.
  const fragment = fragmentOf(expression);
  const [step, ...others] = operationsOf(expression).slice(0, fragment ? -1 : undefined);
  const isOffset = step?.name === 'plus_uconst' && others.length === 0;
  if (step && !isOffset) return undefined;
  const start = step ? 8 * Number(step.args[0]) : 0;
  const length = fragment?.size ?? variableSize(source) ?? 0;
  if (start >= offset + size || (length > 0 && start + length <= offset)) return undefined;

  const lead = start > offset ? [operation('plus_uconst', (start - offset) / 8)] : [];
  const located = debugExpression(module, [
    ...lead,
    ...operationsOf(expression).slice(step ? 1 : 0),
  ]);
  const [from, to] = [
    Math.max(start, offset),
    Math.min(start + (length || Infinity), offset + size),
  ];
  if (to - from === length) return located;
  return fragmentExpression(module, located, { offset: from - start, size: to - from });
}
