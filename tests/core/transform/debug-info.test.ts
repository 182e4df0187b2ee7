import { describe, expect, it } from 'vitest';
import { debugExpression, operation } from '../../../src/core/ir/debug-expression';
import { readLocation } from '../../../src/core/ir/debug-nodes';
import { printModule } from '../../../src/core/syntax/print-module';
import { eraseKeepingDebugInfo } from '../../../src/core/transform/dead-code';
import {
  describeValueAt,
  dropLocation,
  fragmentExpression,
  mergedLocation,
} from '../../../src/core/transform/debug-info';
import { hasLlvm, llvm } from '../../support/llvm';
import { moduleOf } from '../../support/modules';

const textWith = (body: string) => `
define void @f(i32 %a, i32 %b, ptr %p) !dbg !3 {
${body}
  ret void
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !2)
!2 = !DIFile(filename: "a.c", directory: "/")
!3 = distinct !DISubprogram(name: "f", file: !2, unit: !1)
!4 = !DILocalVariable(name: "v", scope: !3, type: !DIBasicType(name: "int", size: 32))
!5 = !DILocation(line: 1, scope: !3)
!6 = distinct !DILexicalBlock(scope: !3, file: !2)
`;

function load(body: string) {
  const module = moduleOf(textWith(body));
  return { module, instructions: module.definitions[0].instructions };
}

describe.each([
  [
    '%t = add i32 %a, 1',
    'i32',
    '(i32 %a, !4, !DIExpression(DW_OP_plus_uconst, 1, DW_OP_stack_value)',
  ],
  ['%u = add i32 %a, 1\n%t = add i32 %u, 2', 'i32', 'DW_OP_plus_uconst, 3,'],
  ['%t = sub i32 %a, 4', 'i32', 'DW_OP_constu, 4, DW_OP_minus'],
  ['%t = mul i32 %a, 1', 'i32', '!DIExpression(DW_OP_stack_value)'],
  ['%t = xor i32 %a, %b', 'i32', '!DIArgList(i32 %a, i32 %b)'],
  ['%u = shl i32 %a, %b\n%t = sdiv i32 %b, %u', 'i32', '!DIArgList(i32 %b, i32 %a, i32 %b)'],
  ['%t = icmp slt i32 %a, -1', 'i1', 'DW_OP_consts, 18446744073709551615, DW_OP_lt'],
  ['%t = icmp eq i32 %a, 0', 'i1', 'DW_OP_lit0, DW_OP_eq'],
  ['%t = sext i32 %a to i64', 'i64', 'DW_OP_LLVM_convert, 64, DW_ATE_signed'],
  ['%t = ptrtoint ptr %p to i64', 'i64', '(ptr %p, !4, !DIExpression()'],
  ['%t = getelementptr { i8, i32 }, ptr %p, i32 %a, i32 1', 'ptr', 'DW_OP_plus_uconst, 4'],
  ['%t = udiv i32 %a, 3', 'i32', '(i32 poison'],
])('the record of a dead %j', (code, type, expected) => {
  const body = `${code}\n#dbg_value(${type} %t, !4, !DIExpression(), !5)`;
  const salvaged = () => {
    const { module, instructions } = load(body);
    instructions.slice(0, -1).toReversed().forEach(eraseKeepingDebugInfo);
    return printModule(module);
  };

  it('says what is still known', () => {
    expect(salvaged()).toContain(expected);
  });

  it.skipIf(!hasLlvm)("is the one that LLVM's dce leaves", () => {
    expect(salvaged()).toBe(llvm(['opt', '-S', '-passes=dce'], textWith(body)).stdout);
  });
});

it.each([
  ['line: 7, column: 1, scope: !6', { line: 7, column: 0, scope: { tag: 'DILexicalBlock' } }],
  ['line: 8, column: 2, scope: !3', { line: 0, column: 0, scope: { tag: 'DISubprogram' } }],
])('merges line 7, column 2 of a block with %s', (other, expected) => {
  const { module, instructions } = load(`
    store i32 0, ptr %p, !dbg !DILocation(line: 7, column: 2, scope: !6)
    store i32 0, ptr %p, !dbg !DILocation(${other})`);
  const merged = mergedLocation(
    module,
    instructions[0].debugLocation,
    instructions[1].debugLocation,
  );
  expect(merged && readLocation(merged)).toMatchObject(expected);
});

it('leaves a hoisted call line 0, and anything else no location', () => {
  const { instructions } = load('call void %p(), !dbg !5\nstore i32 0, ptr %p, !dbg !5');
  instructions.forEach(dropLocation);
  const lines = instructions.map(({ debugLocation: at }) => at && readLocation(at).line);
  expect(lines).toEqual([0, undefined, undefined]);
});

it('describes a variable by what is stored to all of it, but not to a part', () => {
  const { module, instructions } = load(`
    %slot = alloca i32
    #dbg_declare(ptr %slot, !4, !DIExpression(), !5)
    store i32 %a, ptr %slot
    store i8 1, ptr %slot`);
  const [declared] = instructions[1].debugRecords;
  for (const inst of instructions) if (inst.opcode === 'store') describeValueAt(declared, inst);
  expect(printModule(module).match(/#dbg_value\([^,]*/g)).toEqual([
    '#dbg_value(i32 %a',
    '#dbg_value(i8 poison',
  ]);
});

it('takes a piece of a piece, but no piece of a sum', () => {
  const { module } = load('');
  const piece = { offset: 8, size: 8 };
  const upperHalf = debugExpression(module, [operation('LLVM_fragment', 16, 16)]);
  const sum = debugExpression(module, [operation('plus_uconst', 1), operation('stack_value')]);
  expect(fragmentExpression(module, upperHalf, piece)).toBe(
    debugExpression(module, [operation('LLVM_fragment', 24, 8)]),
  );
  expect(fragmentExpression(module, sum, piece)).toBeUndefined();
});
