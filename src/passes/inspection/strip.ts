/**
 * Removes all that is there only for people: debug info, and the names that no linker needs.
 *
 *   %sum = add i32 %a, 1, !dbg !7   =>   %2 = add i32 %0, 1
 */
import { isComposite } from '../../core/ir/constants';
import { setGlobalName, setName } from '../../core/ir/edit';
import { stripDebugInfo } from '../../core/ir/strip-debug-info';
import type { Value } from '../../core/ir/values';
import { ModulePrinter } from '../../core/syntax/print-module';
import { defineModulePass } from '../pass';
import { why } from '../reason';

export const strip = defineModulePass({
  name: 'strip',
  summary: 'Remove debug info, and the names of types, local values and internal globals',
  whenIdle: 'there is no name or debug info to remove',
  className: 'StripSymbolsPass',
  run(module, cx) {
    for (const fn of module.definitions) {
      const named = [...fn.args, ...fn.blocks, ...fn.instructions].filter(
        ({ name }) => name !== '',
      );
      if (named.length === 0) continue;
      cx.rewrite(why`Removed the names in ${fn}`, () => named.forEach((v) => setName(v, '')));
    }
    if ([...module.namedMetadata.keys()].some((name) => name.startsWith('llvm.dbg.'))) {
      cx.rewrite(why`Removed the debug info`, () => stripDebugInfo(module));
    }
    if (!module.hidesStructNames && new ModulePrinter(module).structs.some(({ name }) => name)) {
      cx.rewrite(why`Removed the names of the struct types`, () => {
        module.hidesStructNames = true;
      });
    }
    // What is listed in these is referred to by name from outside the IR.
    const lists = ['llvm.used', 'llvm.compiler.used'].map((name) => module.symbols.get(name));
    const kept = new Set<Value | undefined>(lists.map((list) => list?.operandUses[0]?.value));
    for (const value of kept) {
      if (value && isComposite(value)) value.operands.forEach((o) => kept.add(o));
    }
    const internal = [...module.variables, ...module.functions].filter((global) => {
      return global.hasLocalLinkage && global.name !== '' && !kept.has(global);
    });
    if (internal.length === 0) return;
    cx.rewrite(why`Removed the names of ${internal}, which no other module can refer to`, () => {
      for (const global of internal) setGlobalName(global, '');
    });
  },
});
