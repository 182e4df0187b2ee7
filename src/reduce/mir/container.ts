/** Deltas for what lies around the instructions of a `.mir` file. */
import type { MachineFunction } from '../../mir/function';
import { registersIn } from '../../mir/instruction';
import { alignmentOf, type MemoryAccess } from '../../mir/memory';
import type { MachineModule } from '../../mir/module';
import { instructionText } from '../../mir/syntax/print';
import { defineDelta } from '../language';
import { TIDY_DELTA } from '../protocol';
import { physicalReads } from './instructions';

const bodyText = (fn: MachineFunction): string => fn.instructions.map(instructionText).join('\n');

export const functions = defineDelta({
  name: 'functions',
  summary: 'Delete machine functions',
  find: (module: MachineModule) => module.functions,
  change(chosen, module) {
    const dropped = new Set(chosen);
    // A file without a function would no longer be Machine IR.
    if (dropped.size === module.functions.length) dropped.delete(chosen[0]);
    module.functions = module.functions.filter((fn) => !dropped.has(fn));
  },
});

const IR_VALUE = / (?:from|into|on) %ir\.(?:"[^"]*"|[\w.$-]+)(?: [-+] \d+)?/g;

function withoutIr(access: MemoryAccess): MemoryAccess {
  if (!access.base?.startsWith('%ir.')) return access;
  return { ...access, base: undefined, offset: 0, baseAlign: alignmentOf(access) };
}

/** Globals, metadata and named stack objects cannot be written without the module. */
function needsModule(fn: MachineFunction): boolean {
  const text = [bodyText(fn), ...fn.properties.values()].join('\n').replace(IR_VALUE, '');
  if (/[@!]|%ir|%stack\.\d+\./.test(text)) return true;
  return fn.blocks.some(({ description }) => description.includes('%ir'));
}

export const irModule = defineDelta({
  name: 'ir-module',
  summary: 'Drop the IR module, and the names that come from it',
  find: (module: MachineModule) =>
    module.ir && !module.functions.some(needsModule) ? [module] : [],
  change(chosen) {
    for (const module of chosen) {
      module.ir = module.triple = undefined;
      for (const fn of module.functions) {
        fn.ir = undefined;
        for (const block of fn.blocks) block.description = block.description.replace(/^\.\S*/, '');
        for (const inst of fn.instructions) inst.memory = inst.memory.map(withoutIr);
      }
    }
  },
});

/** The keys that define what the body refers to, by how it refers to it. */
const REFERENCES = new Map([
  ['name', /^/],
  ['stack', /%stack\./],
  ['fixedStack', /%fixed-stack\./],
  ['constants', /%const\./],
  ['jumpTable', /%jump-table\./],
  ['machineMetadataNodes', /!/],
  ['tracksRegLiveness', /PHI/],
]);

export const properties = defineDelta({
  name: 'function-properties',
  summary: 'Drop keys such as frameInfo and machineFunctionInfo',
  find: (module: MachineModule) =>
    module.functions.flatMap((fn) => {
      const body = bodyText(fn);
      const spare = [...fn.properties.keys()].filter((key) => !REFERENCES.get(key)?.test(body));
      return spare.map((key) => ({ fn, key }));
    }),
  change(chosen) {
    for (const { fn, key } of chosen) fn.properties.delete(key);
  },
});

export const liveIns = defineDelta({
  name: 'live-ins',
  summary: 'Drop live-in registers that nothing reads',
  find: (module: MachineModule) =>
    module.functions.flatMap((fn) => {
      const read = physicalReads(fn);
      const isSpare = (name: string): boolean =>
        !name.split(/[$_:]/).some((part) => read.has(part));
      return fn.blocks.flatMap((block) =>
        block.liveIns.filter(isSpare).map((name) => ({ block, name })),
      );
    }),
  change(chosen) {
    for (const { block, name } of chosen) {
      block.liveIns = block.liveIns.filter((one) => one !== name);
    }
  },
});

export const tidyNames = defineDelta({
  name: TIDY_DELTA,
  summary: 'Number the registers in the order that they are defined',
  find: (module: MachineModule) => module.functions,
  change(chosen) {
    for (const fn of chosen) {
      // These name registers by number. Their classes are printed in the body as well.
      fn.properties.delete('registers');
      fn.properties.delete('liveins');
      const named = fn.instructions.flatMap((inst) =>
        registersIn([...inst.outputs, ...inst.operands]),
      );
      const defined = fn.instructions.flatMap(({ results }) => results);
      [...new Set([...defined, ...named])].forEach((register, number) => {
        register.name = String(number);
      });
    }
  },
});
