import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SourceText } from '../../src/core/support/diagnostic';
import { loadMachineModule } from '../../src/mir/load';
import { GENERIC_OPCODES, signatureOf } from '../../src/mir/opcodes';
import { CPUS, fileOf, legalized } from './support/machine';

const RUNS = 6 * Number(process.env.RUNS ?? 1);
const SEED = Number(process.env.SEED ?? 7);

const TYPES = 's1 s8 s16 s16 s24 s32 s32 s64 s64 s128 p0 p1 p3 p5 p6 p7 p8'.split(' ');
const type = fc
  .tuple(fc.constantFrom(...TYPES), fc.constantFrom(1, 1, 1, 2, 3))
  .map(([element, lanes]) => {
    return lanes === 1 ? element : `<${lanes} x ${element}>`;
  });
const choices = fc.noBias(
  fc.tuple(fc.tuple(type, type, type, type), fc.constantFrom(...CPUS), fc.constantFrom(1, 2, 16)),
);

const FIXED: Record<string, string> = { i: '1', p: 'floatpred(olt)', o: 'shufflemask(0, 1)' };
const INTRINSICS = `if loop workitem.id.y kernarg.segment.ptr implicitarg.ptr addrspacecast.nonnull is.shared
  fdiv.fast fmed3 rsq.clamp readlane writelane wavefrontsize`;

function fileWith(
  opcode: string,
  results: readonly string[],
  operands: readonly string[],
  types: string[],
  align: number,
) {
  const isRegister = (slot: string) => /\d/.test(slot);
  const inputs = operands.flatMap((slot, at) =>
    isRegister(slot) ? `%in${at}:_(${types[Number(slot)]}) = COPY $scc` : [],
  );
  const defined = results.map((slot, at) => `%out${at}:_(${types[Number(slot)]})`).join(', ');
  const read = operands
    .map((slot, at) => (isRegister(slot) ? `%in${at}` : (FIXED[slot] ?? slot)))
    .join(', ');
  const access = `(${opcode.includes('LOAD') ? 'load' : 'store'} (${types[align === 2 ? 3 : 0]}), align ${align})`;
  const memory = /LOAD|_STORE|ATOMIC/.test(opcode) ? ` :: ${access}` : '';
  const uses = results.map((_, at) => `, implicit %out${at}`).join('');
  return fileOf([
    ...inputs,
    `${defined}${defined && ' = '}${opcode} ${read}${memory}`,
    `S_NOP 0${uses}`,
  ]);
}

function faultsOf(
  opcode: string,
  results: readonly string[],
  operands: readonly string[],
  seed: number,
) {
  return fc.sample(choices, { seed, numRuns: RUNS }).flatMap(([types, cpu, align]) => {
    const text = fileWith(opcode, results, operands, types, align);
    if (!loadMachineModule(new SourceText(text)).module) return [];
    try {
      const { failure } = legalized(text, cpu);
      return failure?.kind === 'invalid' ? `${cpu}: ${failure.details[0]}\n${text}` : [];
    } catch (error) {
      return `${cpu}: ${String(error)}\n${text}`;
    }
  });
}

test('an instruction that loads is legalized or refused, whatever its types', () => {
  const faults = [...GENERIC_OPCODES].flatMap((opcode, index) => {
    const { results = [], operands = [] } = signatureOf(opcode) ?? {};
    return faultsOf(opcode, results, operands, SEED + index).slice(0, 1);
  });
  expect(faults).toEqual([]);
}, 600_000);

test('so is an intrinsic, whatever its operands', () => {
  const faults = INTRINSICS.split(/\s+/).flatMap((name, index) =>
    [[], ['1'], ['0', '1', '0']].flatMap((operands) => {
      const all = [`intrinsic(@llvm.amdgcn.${name})`, ...operands];
      return [[], ['0']].flatMap((results) =>
        faultsOf('G_INTRINSIC_W_SIDE_EFFECTS', results, all, SEED + index).slice(0, 1),
      );
    }),
  );
  expect(faults).toEqual([]);
}, 600_000);
