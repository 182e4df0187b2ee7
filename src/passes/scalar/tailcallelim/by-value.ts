/**
 * A `byval` argument is the callee's own copy. Once the call is a jump there is no new frame, so the
 * new contents overwrite the old. They go by way of temporaries, as one may be read from another.
 */
import { numberAttribute } from '../../../core/ir/attributes';
import { Builder } from '../../../core/ir/builder';
import { constantInt } from '../../../core/ir/constants';
import { createAlloca } from '../../../core/ir/create';
import { insert, setFunctionAttributes, setName } from '../../../core/ir/edit';
import type { CallLike } from '../../../core/ir/instruction';
import { allocationSize } from '../../../core/ir/type-layout';
import { I64 } from '../../../core/ir/types';
import type { Value } from '../../../core/ir/values';
import {
  addArgumentAttributes,
  alignmentOfArgument,
  callMemoryCopy,
} from '../../../core/transform/memory-calls';

export function copyByValueArguments(call: CallLike): void {
  const { fn } = call;
  const { layout } = fn.module;
  const builder = new Builder(call);
  const moves = fn.args.flatMap((parameter) => {
    const { index, attributes } = parameter;
    const type = attributes.get('byval')?.type;
    if (!type) return [];
    const source = call.operand(index);
    const align = alignmentOfArgument(call, index) ?? 1;
    const top = fn.entry.firstNonPhi;
    const temporary = insert(createAlloca(type, align, layout.allocaSpace), top);
    setName(temporary, source.name);
    const size = constantInt(I64, allocationSize(layout, type));
    const copy = (to: Value, from: Value): void => {
      const memcpy = callMemoryCopy(builder, 'llvm.memcpy', [to, from, size]);
      for (const side of [0, 1])
        addArgumentAttributes(memcpy, side, numberAttribute('align', align));
    };
    copy(temporary, source);
    return [{ parameter, finish: (): void => copy(parameter, temporary) }];
  });
  for (const { parameter, finish } of moves) {
    finish();
    const writable = parameter.attributes.without('readonly', 'readnone');
    setFunctionAttributes(fn, fn.attributes.withParameter(parameter.index, writable));
  }
}
