/**
 * Turns a table of pointers into one of 32-bit distances from the table.
 *
 *   @names = private constant [2 x ptr] [ptr @yes, ptr @no]
 *   %slot = getelementptr ptr, ptr @names, i64 %i        %offset = shl i64 %i, 2
 *   %name = load ptr, ptr %slot                     =>   %name = call ptr @llvm.load.relative(ptr @names.rel, i64 %offset)
 *
 * In code that may be loaded anywhere, the loader has to fill in every pointer. The distances are
 * the same wherever the code lands, so the table stays read-only, and it is half the size.
 */
import { readConstant } from '../../core/analysis/fold/loads';
import { liveUses } from '../../core/analysis/global-uses';
import { baseAndOffset } from '../../core/analysis/pointers';
import { prefersRelativeLookupTables } from '../../core/facts/target/capabilities';
import { addressSteps, strideOf } from '../../core/ir/address';
import { Builder } from '../../core/ir/builder';
import { binaryExpression, castExpression } from '../../core/ir/constant-expression';
import { constantAggregate, integerOfType, isNullValue, poison } from '../../core/ir/constants';
import type { Constant } from '../../core/ir/constants';
import { erase, eraseGlobal, setGlobalProperties, setInitializer } from '../../core/ir/edit';
import { isSimpleAccess } from '../../core/ir/effects';
import type { GlobalVariable } from '../../core/ir/globals';
import { is, type GetElementPtr, type Load } from '../../core/ir/instruction';
import { allocationSize } from '../../core/ir/type-layout';
import { arrayType, I32, I64, PTR, scalarWidth } from '../../core/ir/types';
import { isConstant, type Value } from '../../core/ir/values';
import { declareIntrinsic } from '../../core/syntax/intrinsic-declarations';
import { replaceAndErase } from '../../core/transform/dead-code';
import { defineModulePass } from '../pass';
import { why } from '../reason';
import { Placement } from './shared/placement';

/** The one place where a table is read. */
interface Lookup {
  readonly table: GlobalVariable;
  readonly slot: GetElementPtr;
  readonly load: Load;
  readonly index: Value;
  readonly entries: readonly Constant[];
}

const POINTER_BYTES = 8n;

export const relLookupTableConverter = defineModulePass({
  name: 'rel-lookup-table-converter',
  summary: 'Turn tables of pointers into tables of distances',
  whenIdle: 'no constant table of pointers is read in just one place',
  run(module, cx) {
    const placement = new Placement(module);
    for (const table of [...module.variables]) {
      const lookup = lookupIn(table);
      if (!lookup) continue;
      const stranger = lookup.entries.find((entry) => !targetOf(entry, table));
      if (!prefersRelativeLookupTables(lookup.load.fn)) {
        cx.missed(why`${table} keeps its pointers: on this target, distances would gain nothing`);
      } else if (stranger) {
        cx.missed(why`${table} keeps its pointers: ${stranger} is not a constant of this module`);
      } else {
        const reason = why`${table} now holds distances, which the loader does not have to fill in`;
        cx.rewrite(reason, () => convert(lookup, placement));
      }
    }
    placement.finish();
  },
});

function isLocalConstant(value: Value): value is GlobalVariable {
  return value.kind === 'variable' && value.hasLocalLinkage && value.properties.isConstant;
}

function targetOf(entry: Constant, { module }: GlobalVariable): GlobalVariable | undefined {
  const { base } = baseAndOffset(module.layout, entry);
  return isLocalConstant(base) ? base : undefined;
}

function lookupIn(table: GlobalVariable): Lookup | undefined {
  const { layout } = table.module;
  const contents = table.definitiveInitializer;
  if (contents?.kind !== 'aggregate' || table.type !== PTR || !isLocalConstant(table))
    return undefined;
  const [use, another] = liveUses(table);
  const slot = use?.user;
  if (another || !is(slot, 'getelementptr') || !slot.hasOneUse) return undefined;
  const [load] = slot.users;
  if (!is(load, 'load') || load.type !== PTR || !load.hasOneUse) return undefined;
  if (!isSimpleAccess(load) || allocationSize(layout, PTR) !== POINTER_BYTES) return undefined;

  const steps = addressSteps(slot.details.elementType, slot.indices) ?? [];
  const [step, ...others] = steps.filter(({ index }) => !isNullValue(index));
  if (!step || others.length > 0 || isConstant(step.index)) return undefined;
  const [stride, size] = [strideOf(layout, step), allocationSize(layout, table.valueType)];
  if (stride < POINTER_BYTES) return undefined;
  // The distance is worked out in the type of the index.
  if ((size / stride) * 4n > 1n << BigInt(scalarWidth(step.index.type) - 1)) return undefined;
  const entries: Constant[] = [];
  for (let offset = 0n; offset < size; offset += stride) {
    const entry = readConstant(layout, contents, offset, PTR);
    if (!entry || isNullValue(entry)) return undefined;
    entries.push(entry);
  }
  return { table, slot, load, index: step.index, entries };
}

function convert({ table, slot, load, index, entries }: Lookup, placement: Placement): void {
  const { module, properties } = table;
  const { linkage, threadLocal } = properties;
  const type = arrayType(I32, BigInt(entries.length));
  const relative = placement.add(table, `${table.name}.rel`, poison(type), {
    linkage,
    threadLocal,
    isConstant: true,
    unnamedAddress: 'unnamed_addr',
    align: 4,
  });
  const numberOf = (pointer: Constant): Constant => castExpression('ptrtoint', pointer, I64);
  const distances = entries.map((entry) =>
    castExpression('trunc', binaryExpression('sub', numberOf(entry), numberOf(relative)), I32),
  );
  setInitializer(relative, constantAggregate(type, distances));
  // These linkers miscount a distance to a constant that they are free to merge with another.
  if (/^(aarch64|arm64)|-(darwin|macos)/.test(module.triple)) {
    for (const entry of entries) {
      const target = targetOf(entry, table);
      if (target) setGlobalProperties(target, { unnamedAddress: '' });
    }
  }

  const two = integerOfType(index.type, 2);
  const offset = new Builder(slot).binary('shl', index, two, 'reltable.shift');
  const intrinsic = declareIntrinsic(module, 'llvm.load.relative', [index.type]);
  replaceAndErase(
    load,
    new Builder(load).call(intrinsic, [relative, offset], 'reltable.intrinsic'),
  );
  erase(slot);
  eraseGlobal(table);
}
