/**
 * Gives every unnamed value a name, so that lines can be added and removed without renumbering.
 *
 *   %2 = add i32 %0, 1   =>   %i = add i32 %arg, 1
 */
import { setName } from '../../core/ir/edit';
import { VOID } from '../../core/ir/types';
import { definePass } from '../pass';
import { why } from '../reason';

const NAMES = { argument: 'arg', block: 'bb', instruction: 'i' };

export const instnamer = definePass({
  name: 'instnamer',
  className: 'InstructionNamerPass',
  summary: 'Give every numbered value a name',
  whenIdle: 'every value already has a name',
  run(fn, cx) {
    const values = [...fn.args, ...fn.blocks.flatMap((block) => [block, ...block.instructions])];
    const unnamed = values.filter(({ name, type }) => name === '' && type !== VOID);
    if (unnamed.length === 0) return;
    cx.rewrite(why`Named ${unnamed}`, () => {
      for (const value of unnamed) setName(value, NAMES[value.kind]);
    });
  },
});
