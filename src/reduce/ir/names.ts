/** Gives values short names, numbered from the top: `@f1`, `%a1`, `%b1`, `%v1`. */
import { setGlobalName, setName } from '../../core/ir/edit';
import type { GlobalValue } from '../../core/ir/globals';
import { isReserved } from '../../core/ir/intrinsics';
import type { Module } from '../../core/ir/module';
import { enclosingFunction } from '../../core/ir/listeners';
import { VOID } from '../../core/ir/types';
import { isGlobal, type LocalValue } from '../../core/ir/values';
import { groupedBy } from '../../core/support/lists';
import { defineDelta } from '../language';
import { TIDY_DELTA } from '../protocol';

type Named = GlobalValue | LocalValue;

const LETTERS: Readonly<Record<Named['kind'], string>> = {
  function: 'f',
  variable: 'g',
  alias: 'g',
  ifunc: 'g',
  argument: 'a',
  block: 'b',
  instruction: 'v',
};

export const tidyNames = defineDelta({
  name: TIDY_DELTA,
  summary: 'Give values short names',
  find: (module: Module): Named[] => [
    ...module.globals.filter((global) => !meansSomething(global)),
    ...module.definitions.flatMap((fn) => [
      ...fn.args,
      ...fn.blocks,
      ...fn.instructions.filter(({ type }) => type !== VOID),
    ]),
  ],
  change(chosen, module) {
    for (const value of chosen) rename(value, '');
    const scopes = groupedBy(chosen, (value) =>
      isGlobal(value) ? module : enclosingFunction(value),
    );
    for (const [scope, values] of scopes) {
      const counts = new Map<string, number>();
      const nextName = (letter: string): string => {
        let count = (counts.get(letter) ?? 0) + 1;
        while (scope?.symbols.get(`${letter}${count}`)) count++;
        counts.set(letter, count);
        return `${letter}${count}`;
      };
      for (const value of values) {
        const isEntry = value.kind === 'block' && value.isEntry;
        rename(value, isEntry ? 'entry' : nextName(LETTERS[value.kind]));
      }
    }
  },
});

/** A declaration such as `@malloc` tells the reader what it does. A mangled one does not. */
function meansSomething(global: GlobalValue): boolean {
  const isReadable = /^[a-z]/i.test(global.name);
  return isReserved(global) || global.name === 'main' || (global.isDeclaration && isReadable);
}

function rename(value: Named, name: string): void {
  if (isGlobal(value)) setGlobalName(value, name);
  else setName(value, name);
}
