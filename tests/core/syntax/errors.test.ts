import { expect, it } from 'vitest';
import { run } from '../../../src/library';
import { diagnosticsOf } from '../../support/modules';

const inBody = (lines: string) => `define void @f(i32 %a, ptr %p) {\n${lines}\nret void\n}`;

// In each text, » stands before the place that the error must mark.
it.each([
  [inBody('%x = »ad i32 %a, 1'), /expected an instruction.*add/],
  [inBody('%x = add i32 »%b, 1'), /%b is not defined/],
  [inBody('%x = add i64 »%a, 1'), /has type i32, but is used as i64/],
  [inBody('%x = add i32 %a, 1\n»%x = add i32 %a, 2'), /defined twice/],
  [inBody('%x = fadd float »1, 2.0'), /decimal point/],
  [inBody('%x = alloca i8, addrspace(1), »align 4'), /'addrspace' comes last/],
  [inBody('call void @f(»label %b)'), /cannot have the type label/],
  [inBody('call void »@llvm.nothing()'), /not an intrinsic/],
  [inBody('»#dbg_values(i32 %a)'), /expected a debug record/],
  [inBody('#dbg_label(!0, !0)\ncall void »@llvm.dbg.label(metadata !0)'), /not both/],
  ['@g = global i32 »zext (i8 1 to i32)', /cannot be a constant expression/],
  ['@g = global %missing »zeroinitializer', /%missing, which is not defined/],
  ['»%list = type { i32, [1 x %list] }', /contains itself/],
  ['@g = global i8 0\n@h = global ptr @g\n»uselistorder ptr @g, { 1, 0 }', /has 1 use/],
  ['!0 = !DILocation(line: 1»)', /needs the field 'scope'/],
  ['!0 = !DILocation(»lin: 1)', /no field 'lin'.*line/],
  ['!0 = !DILocation(column: »65536)', /from 0 to 65535/],
  ['!0 = !DILocation(line: 1, »line: 2)', /given twice/],
  ['!0 = !DIBasicType(encoding: »DW_ATE_signd)', /DW_ATE_signed/],
  ['!0 = »!DISubprogram(name: "f")', /distinct/],
  ['!n = !{!0}\n!0 = »!DIExpression(DW_OP_swap)', /incomplete or out of place/],
  ['!0 = !{»!7}', /!7 is used but not defined/],
  ['^0 = gv: (name: "f"»', /to end the summary entry/],
])('marks the error in %j', (marked, message) => {
  const before = marked.split('»')[0].split('\n');
  expect(diagnosticsOf(marked.replace('»', ''))).toMatchObject([
    {
      severity: 'error',
      line: before.length,
      column: before[before.length - 1].length + 1,
      message: expect.stringMatching(message),
    },
  ]);
});

it('warns when it drops debug info that has no version', () => {
  expect(diagnosticsOf('!llvm.dbg.cu = !{}')).toMatchObject([
    { severity: 'warning', message: expect.stringContaining('Debug Info Version') },
  ]);
});

it.each([
  ['!DIFile(filename: "a", directory: "", checksumkind: CSK_MD5, checksum: "1")', /32 hex/],
  ['!DICompositeType(tag: DW_TAG_array_type)', /needs a 'baseType'/],
  ['!DILocation(scope: !0)', /!DILocation needs its 'scope'/],
  ['distinct !DISubprogram(name: "f")', /'unit'/],
])('refuses %s where named metadata keeps it from being dropped, as opt does', (node, message) => {
  const flags = '!llvm.module.flags = !{!0}\n!0 = !{i32 2, !"Debug Info Version", i32 3}';
  expect(diagnosticsOf(`${flags}\n!named = !{!1}\n!1 = ${node}`)).toMatchObject([
    { severity: 'error', line: 4, message: expect.stringMatching(message) },
  ]);
});

it('runs a pass that is given as an old-style flag', async () => {
  const stdin = inBody('br label %next\nnext:');
  const { stdout } = await run(['opt', '-S', '-simplifycfg'], { stdin });
  expect(stdout).toContain('ret void');
  expect(stdout).not.toContain('br label');
});
