/** `!nvvm.annotations` once said what a CUDA function's convention and attributes now say. */
import { stringAttribute } from '../../ir/attributes';
import { CALLING_CONVENTIONS } from '../../ir/calling-conventions';
import { setFunctionAttributes, setGlobalProperties } from '../../ir/edit';
import type { IRFunction } from '../../ir/function';
import type { MDOperand } from '../../ir/metadata';
import type { Module } from '../../ir/module';

const SINGLE_NUMBERS = new Map([
  ['maxclusterrank', 'nvvm.maxclusterrank'],
  ['cluster_max_blocks', 'nvvm.maxclusterrank'],
  ['minctasm', 'nvvm.minctasm'],
  ['maxnreg', 'nvvm.maxnreg'],
]);

export function upgradeGpuAnnotations(module: Module): void {
  const annotations = module.namedMetadata.get('nvvm.annotations');
  if (!annotations) return;
  const remaining = [...new Set(annotations)].flatMap((node) => {
    const subject = node.valueAt(0);
    if (subject?.kind !== 'function') return subject ? node : [];
    const kept: MDOperand[] = [];
    for (let at = 1; at < node.operands.length; at += 2) {
      const [key, value] = [node.stringAt(at), node.integerAt(at + 1)];
      const isApplied = key !== undefined && value !== undefined && apply(subject, key, value);
      if (!isApplied) kept.push(...node.operands.slice(at, at + 2));
    }
    return kept.length > 0 ? module.metadata.tuple([node.operands[0], ...kept]) : [];
  });
  module.namedMetadata.set('nvvm.annotations', remaining);
}

/** Tells whether the key has a newer form. */
function apply(fn: IRFunction, key: string, value: bigint): boolean {
  if (key === 'kernel') {
    const callingConvention = CALLING_CONVENTIONS.get('ptx_kernel');
    if (value !== 0n) setGlobalProperties(fn, { callingConvention });
    return true;
  }
  const [, vector, axis] = /^(maxntid|reqntid|cluster_dim(?=_))_?([xyz])$/.exec(key) ?? [];
  const name = vector ? `nvvm.${vector}` : SINGLE_NUMBERS.get(key);
  if (!name) return false;
  // The axes are set one at a time, so those that came earlier are kept.
  const earlier = vector ? fn.attributes.fn.string(name) : undefined;
  const numbers: (string | undefined)[] = earlier?.split(',') ?? [];
  numbers[vector ? 'xyz'.indexOf(axis) : 0] = String(value);
  const text = Array.from(numbers, (number) => number ?? '1').join();
  const attributes = fn.attributes.fn.with(stringAttribute(name, text));
  setFunctionAttributes(fn, fn.attributes.withFunction(attributes));
  return true;
}
