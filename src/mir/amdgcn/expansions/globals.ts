/** The address of a global variable or a function. */
import type { GlobalValue } from '../../../core/ir/globals';
import { findAttachment } from '../../../core/ir/metadata';
import { abiAlignment, allocationSize } from '../../../core/ir/type-layout';
import { bytesOfText, unescapeBytes } from '../../../core/support/bytes';
import type { MachineFunction } from '../../function';
import type { Register } from '../../instruction';
import { noWay, type Context, type Expansion } from '../../legalize/actions/action';
import { physical, symbol, type Source } from '../../legalize/builder';
import { roundUp } from '../../legalize/sizes';
import { property, setProperty } from '../../properties';
import { AddressSpace } from '../machine';
import { pointerTo, s32, s64 } from '../register-types';
import type { Subtarget } from '../subtargets';
import { isEntryPoint } from './inputs';
import { intrinsicNamed } from './intrinsic';

const CONSTANT_POINTER = pointerTo(AddressSpace.constant);

function globalNamed({ ir }: MachineFunction, text: string): GlobalValue | undefined {
  const [, quoted, plain] = /^@(?:"([^"]*)"|([^\s"]+))$/.exec(text) ?? [];
  if (!ir || (quoted ?? plain) === undefined) return undefined;
  const { symbols, globals } = ir.module;
  if (/^@\d+$/.test(text)) return globals.filter(({ name }) => name === '').at(Number(plain));
  return symbols.get(quoted === undefined ? plain : unescapeBytes(bytesOfText(quoted)));
}

/** Asks the linker to fill in part of an address, such as `rel32-lo`. */
const relocation = (kind: string, name: string): Source =>
  symbol(`target-flags(amdgpu-${kind}) ${name}`);

/** The offsets that a kernel has given its variables in local memory. */
const PLACES = new WeakMap<MachineFunction, Map<GlobalValue, number>>();

function placeOf(fn: MachineFunction, variable: GlobalValue): number {
  const fixed = findAttachment(variable.attachments, 'absolute_symbol')?.integerAt(0);
  const places = PLACES.get(fn) ?? new Map<GlobalValue, number>();
  const known = fixed ?? places.get(variable);
  if (known !== undefined) return Number(known);
  const { module, valueType, properties, type } = variable;
  const key = type.addressSpace === AddressSpace.local ? 'ldsSize' : 'gdsSize';
  const used = Number(property(fn, 'machineFunctionInfo', key)) || 0;
  const offset = roundUp(used, properties.align || abiAlignment(module.layout, valueType));
  setProperty(
    fn,
    ['machineFunctionInfo', key],
    offset + Number(allocationSize(module.layout, valueType)),
  );
  PLACES.set(fn, places.set(variable, offset));
  return offset;
}

function localAddress({ inst, b }: Context, variable: GlobalValue, { os }: Subtarget): string {
  const { name, kind, properties, module, valueType } = variable;
  if (kind !== 'variable') noWay();
  if (!isEntryPoint(b.fn) && name !== 'llvm.amdgcn.module.lds') {
    b.insert('G_TRAP', [], []);
    b.undefined(inst.result);
    return 'a trap, since only a kernel can give a variable a place in local memory';
  }
  const isExternal = properties.linkage === 'external';
  if (isExternal && os !== 'amdhsa' && os !== 'amdpal') {
    b.insert('G_GLOBAL_VALUE', [inst.result], [relocation('abs32-lo', inst.symbol)]);
    return 'an address for the linker to fill in';
  }
  if (isExternal && allocationSize(module.layout, valueType) === 0n) {
    const key = ['machineFunctionInfo', 'dynLDSAlign'] as const;
    const align = properties.align || abiAlignment(module.layout, valueType);
    setProperty(b.fn, key, Math.max(align, Number(property(b.fn, ...key)) || 1));
    b.cast(inst.result, b.op('G_INTRINSIC', s32, intrinsicNamed('groupstaticsize')));
    return 'the end of the variables whose sizes are known';
  }
  const offset = placeOf(b.fn, variable);
  b.constant(inst.result, offset);
  return `the constant ${offset}, its place in local memory`;
}

function withClass({ b }: Context, register: Register, bank: string): Register {
  if (register.bank === '_') b.fn.setBank(register, bank);
  return register;
}

function absoluteAddress(cx: Context): string {
  const {
    inst: { result, symbol: name },
    b,
  } = cx;
  const move = (to: Register, half: string): Register =>
    b.insert('S_MOV_B32', [withClass(cx, to, 'sreg_32')], [relocation(`abs32-${half}`, name)])
      .result;
  if (result.type.bits === 32) move(result, 'lo');
  else {
    const words = ['lo', 'hi'].map((half) => move(b.register(s32), half));
    if (result.bank === '_') b.merge(withClass(cx, result, 'sreg_64'), words);
    else b.cast(result, b.merge(withClass(cx, b.register(s64), 'sreg_64'), words));
  }
  return 'moves of an address that the linker fills in';
}

/** A global that another library may define is found through the global offset table. */
function relativeAddress(cx: Context, global: GlobalValue): string {
  const {
    inst: { result, symbol: name },
    b,
  } = cx;
  const { dsoLocal, visibility, linkage } = global.properties;
  const isNear =
    dsoLocal || global.hasLocalLinkage || (visibility !== '' && linkage !== 'extern_weak');
  const wide = result.type.bits === 64 ? result : b.register(CONSTANT_POINTER);
  const sum = withClass(cx, isNear ? wide : b.register(CONSTANT_POINTER), 'sreg_64');
  const halves = ['lo', 'hi'].map((half) =>
    relocation(`${isNear ? '' : 'gotp'}rel32-${half}`, name),
  );
  b.insert('SI_PC_ADD_REL_OFFSET', [sum], [...halves, physical('scc', 'implicit-def')]);
  if (!isNear) {
    const place = { base: 'got', offset: 0, baseAlign: 8, addressSpace: AddressSpace.constant };
    b.load('G_LOAD', wide, sum, {
      ...place,
      kind: 'dereferenceable invariant load',
      type: wide.type,
      metadata: [],
    });
  }
  if (wide !== result) b.extract(result, wide, 0);
  return isNear ? 'an offset from the program counter' : 'a load from the global offset table';
}

export function globalAddress(subtarget: Subtarget): Expansion {
  return (cx) => {
    const { inst, b } = cx;
    const global = globalNamed(b.fn, inst.symbol) ?? noWay();
    const { addressSpace, bits } = inst.result.type;
    if (bits > 64) noWay();
    if (addressSpace === AddressSpace.local || addressSpace === AddressSpace.region) {
      return localAddress(cx, global, subtarget);
    }
    const isAbsolute = subtarget.os === 'amdpal' || subtarget.os === 'mesa3d';
    return isAbsolute ? absoluteAddress(cx) : relativeAddress(cx, global);
  };
}
