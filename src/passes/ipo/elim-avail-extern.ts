/**
 * Turns `available_externally` definitions into declarations.
 *
 *   define available_externally i32 @abs(i32 %x) { ... }   =>   declare i32 @abs(i32)
 *
 * Such a body is a copy of one in another module, and is there only to be inlined and analysed.
 * No code is emitted for it, so once inlining is over, to optimize it further would be wasted work.
 */
import { eraseBody, setGlobalAttachments, setGlobalOperand } from '../../core/ir/edit';
import { setGlobalProperties, setName } from '../../core/ir/edit';
import type { GlobalValue } from '../../core/ir/globals';
import { defineModulePass } from '../pass';
import { why } from '../reason';

export const elimAvailExtern = defineModulePass({
  name: 'elim-avail-extern',
  className: 'EliminateAvailableExternallyPass',
  summary: 'Drop the definitions that are copies of those in other modules',
  whenIdle: 'nothing is available_externally',
  run(module, cx) {
    for (const global of [...module.variables, ...module.definitions]) {
      if (global.properties.linkage !== 'available_externally') continue;
      const part = global.kind === 'function' ? 'body' : 'initializer';
      cx.rewrite(why`Dropped the ${part} of ${global}: another module has the real one`, () =>
        makeDeclaration(global),
      );
    }
  },
});

function makeDeclaration(global: GlobalValue): void {
  if (global.kind === 'function') {
    eraseBody(global);
    setGlobalAttachments(global, []);
    for (const argument of global.args) setName(argument, '');
  }
  for (const use of global.operandUses) if (use) setGlobalOperand(global, use.index, undefined);
  setGlobalProperties(global, { linkage: 'external', comdat: undefined });
}
