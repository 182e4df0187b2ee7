/**
 * Does by hand what the loader does for an ifunc: a constructor asks each resolver and fills a
 * table, and code reads that table.
 *
 *   call void @chosen()   =>   %1 = load ptr, ptr @0
 *                              call void %1()
 */
import { BasicBlock } from '../../core/ir/block';
import { Builder } from '../../core/ir/builder';
import { addressExpression } from '../../core/ir/constant-expression';
import {
  constantAggregate,
  constantInt,
  nullValue,
  poison,
  type Constant,
} from '../../core/ir/constants';
import { createLoad, createReturn, createStore, plainAccess } from '../../core/ir/create';
import {
  addGlobal,
  dropUnusedConstants,
  eraseGlobal,
  insertBlock,
  replaceOperand,
  setGlobalOperand,
  setGlobalProperties,
} from '../../core/ir/edit';
import { INBOUNDS } from '../../core/ir/flags';
import { IRFunction } from '../../core/ir/function';
import { GlobalOperand, GlobalVariable, type GlobalAlias } from '../../core/ir/globals';
import type { Instruction } from '../../core/ir/instruction';
import type { Module } from '../../core/ir/module';
import { abiAlignment } from '../../core/ir/type-layout';
import {
  arrayType,
  functionType,
  I32,
  pointerType,
  PTR,
  structType,
  VOID,
} from '../../core/ir/types';
import type { Use } from '../../core/ir/use';
import { defineDelta } from '../language';
import { entriesOf, setList } from '../../core/transform/global-lists';
import { replaceUse } from './stand-ins';

/** Low numbers run first, so the table is full before ordinary constructors need it. */
const CONSTRUCTOR_PRIORITY = 10;

export const ifuncs = defineDelta({
  name: 'ifuncs',
  summary: 'Replace ifuncs by a table that a constructor fills',
  find: (module: Module) => [...module.ifuncs].filter((ifunc) => resolverOf(ifunc.target)),
  change(chosen, module) {
    // An ifunc that only constants name has to stay, so alone it is not worth a table.
    const gains = (ifunc: GlobalAlias): boolean => !ifunc.hasUses || ifunc.uses.some(isInCode);
    if (chosen.filter(canBeAsked).some(gains)) lowerToTable(chosen, module);
  },
});

function resolverOf(target: Constant): IRFunction | undefined {
  let inner = target;
  while (inner.kind === 'expression' || inner.kind === 'alias') {
    inner = inner.kind === 'expression' ? inner.operands[0] : inner.target;
  }
  return inner.kind === 'function' ? inner : undefined;
}

/** What the loader would pass to a resolver is not known. */
function canBeAsked({ target }: GlobalAlias): boolean {
  return resolverOf(target)?.args.length === 0;
}

function isInCode({ user }: Use): boolean {
  return user.kind === 'instruction' && !user.info.pad;
}

function lowerToTable(chosen: readonly GlobalAlias[], module: Module): void {
  const { layout } = module;
  const entryType = pointerType(layout.programSpace);
  const access = plainAccess(abiAlignment(layout, entryType));
  const elementType = arrayType(entryType, BigInt(chosen.length));
  const table = addGlobal(module, new GlobalVariable('', elementType, layout.globalSpace));
  setGlobalProperties(table, { linkage: 'internal', align: access.align });
  setGlobalOperand(table, GlobalOperand.initializer, poison(elementType));
  const filling = new Builder(insertBlock(new BasicBlock(), addConstructor(module)));

  chosen.filter(canBeAsked).forEach((ifunc, index) => {
    const indices = [constantInt(I32, 0), constantInt(I32, index)];
    const slot = addressExpression(table, indices, { elementType, flags: INBOUNDS });
    const resolved = filling.call(resolverOf(ifunc.target) as IRFunction, []);
    filling.add(createStore(filling.cast('addrspacecast', resolved, entryType), slot, access));

    readAtUses(ifunc, () => createLoad(entryType, slot, access));
    dropUnusedConstants(ifunc);
    if (!ifunc.hasUses) eraseGlobal(ifunc);
  });
  filling.add(createReturn());
}

/** As in llvm-reduce, each use gets a load, and the first of them serves the whole instruction. */
function readAtUses(ifunc: GlobalAlias, load: () => Instruction): void {
  for (const use of ifunc.uses.filter(isInCode)) {
    const user = use.user as Instruction;
    const isPhi = user.opcode === 'phi';
    const reading = new Builder(isPhi ? user.incomingBlocks[use.index].terminator : user);
    const address = reading.cast('addrspacecast', reading.add(load()), ifunc.type);
    if (isPhi) replaceUse(use, address);
    else replaceOperand(user, ifunc, address);
  }
}

function addConstructor(module: Module): IRFunction {
  const fn = new IRFunction('', functionType(VOID, []), module.layout.programSpace);
  setGlobalProperties(addGlobal(module, fn), { linkage: 'internal' });
  const type = structType([I32, fn.type, PTR]);
  const entry = constantAggregate(type, [
    constantInt(I32, CONSTRUCTOR_PRIORITY),
    fn,
    nullValue(PTR),
  ]);
  const others = entriesOf(module, 'llvm.global_ctors').filter((other) => other.type === type);
  setList(module, 'llvm.global_ctors', type, [...others, entry]);
  return fn;
}
