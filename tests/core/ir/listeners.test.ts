import { expect, test } from 'vitest';
import { erase, eraseBlock, removeIncoming, replaceAllUses } from '../../../src/core/ir/edit';
import { listenToEdits, whileListening, type EditListener } from '../../../src/core/ir/listeners';
import { moduleOf } from '../../support/modules';

const TEXT = `
define i32 @f(i32 %a, i32 %b) {
entry:
  %x = add i32 %a, 0
  %y = mul i32 %x, %b
  br label %exit
dead:
  %z = sub i32 %b, 1
  br label %exit
exit:
  %p = phi i32 [ %z, %dead ], [ %y, %entry ]
  ret i32 %p
}`;

function recorder(log: string[]): EditListener {
  return {
    edited: (kind, subject) => log.push(`${kind} ${subject.name}`),
    operandDropped: (user, operand) => log.push(`${user.name} drops ${operand.name}`),
  };
}

test('each listener hears of edits and dropped operands until it stops', () => {
  const module = moduleOf(TEXT);
  const [fn] = module.definitions;
  const [x] = fn.instructions;
  const [first, second]: string[][] = [[], []];
  const stop = listenToEdits(module, recorder(first));
  whileListening(module, recorder(second), () => replaceAllUses(x, fn.args[0]));
  erase(x);
  stop();
  removeIncoming(fn.blocks[2].phis[0], 0);
  expect(second).toEqual(['y drops x', 'changed y', 'replaced x']);
  expect(first).toEqual([...second, 'x drops a', 'erased x']);
});

test('a removed phi entry and an erased block drop each operand once', () => {
  const module = moduleOf(TEXT);
  const [, dead, exit] = module.definitions[0].blocks;
  const log: string[] = [];
  listenToEdits(module, recorder(log));
  removeIncoming(exit.phis[0], 0);
  eraseBlock(dead);
  expect(log.filter((line) => line.includes('drops'))).toEqual([
    'p drops z',
    'z drops b',
    ' drops exit',
  ]);
});
