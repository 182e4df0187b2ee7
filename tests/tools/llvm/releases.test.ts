import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { present } from '../../../src/core/support/invariant';
import { readModule } from '../../../src/fuzz/examine';
import { generateModule } from '../../../src/fuzz/generate';
import { PROFILE_NAMES } from '../../../src/fuzz/protocol';
import { printForRelease } from '../../../src/tools/llvm/releases';
import { hasOlderLlvm, OLDER_LLVM_BIN } from '../../support/llvm';

const NEW_SYNTAX = `
@"icmp samesign" = constant [14 x i8] c"captures(none)"
declare void @g(ptr captures(none), ptr captures(address) dead_on_return) nocreateundeforpoison
declare void @h() memory(errnomem: write)
define i1 @f(ptr %p, i32 %samesign, float %x, <2 x i1> %m) {
  %s = alloca [3 x i32]
  call void @llvm.lifetime.start.p0(ptr %s)
  %v = call <2 x i8> @llvm.masked.load.v2i8.p0(ptr align 4 %p, <2 x i1> %m, <2 x i8> <i8 1, i8 2>)
  call void @llvm.masked.store.v2i8.p0(<2 x i8> <i8 1, i8 2>, ptr align 2 %p, <2 x i1> %m)
  %w = fpext nnan float %x to double
  %y = fadd nnan float %x, %x
  %q = getelementptr inbounds nuw i8, ptr %p, i64 1
  %t = trunc nuw nsw i32 %samesign to i8
  %u = add nuw i8 %t, 1
  %c = icmp samesign ult i32 %samesign, 3
  ret i1 %c
}`;

const printed = (text: string, release: number) =>
  printForRelease(present(readModule(text), 'a valid module'), release);

function complaintOf19(text: string) {
  const opt = join(OLDER_LLVM_BIN, 'opt');
  return spawnSync(opt, ['-disable-output'], { input: text, encoding: 'utf8' }).stderr;
}

test('only what the release lacks is left out, and no name or string is touched', () => {
  const text = printed(NEW_SYNTAX, 19);
  for (const kept of [
    '@"icmp samesign" = constant [14 x i8] c"captures(none)"',
    '@g(ptr nocapture, ptr)',
    'lifetime.start.p0(i64 12, ptr %s)',
    'masked.load.v2i8.p0(ptr align 4 %p, i32 4, <2 x i1> %m,',
    '<i8 1, i8 2>, ptr align 2 %p, i32 2, <2 x i1> %m)',
    'fpext float',
    'fadd nnan',
    'inbounds nuw',
    'trunc nuw nsw',
    'icmp ult i32 %samesign',
  ]) {
    expect(text).toContain(kept);
  }
  expect(text).not.toMatch(/^attributes.*errnomem/m);
  expect(printed(NEW_SYNTAX, 18)).toMatch(/getelementptr inbounds i8[^]*trunc i32[^]*add nuw/);
  expect(printed(NEW_SYNTAX, 23)).toContain('icmp samesign ult');
});

test.skipIf(!hasOlderLlvm)('LLVM 19 reads it, also after irlab has read it back', () => {
  expect(complaintOf19(NEW_SYNTAX)).toContain('error');
  const modules = [NEW_SYNTAX, ...PROFILE_NAMES.map((profile) => generateModule(1, profile))];
  for (const text of modules) expect(complaintOf19(printed(printed(text, 19), 19))).toBe('');
});
