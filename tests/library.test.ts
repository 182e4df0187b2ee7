import { expect, test } from 'vitest';
import { run } from '../src/library';
import { decodeLink } from '../src/link/format';

const MODULE = 'define void @f() {\n  br label %next\nnext:\n  ret void\n}\n';

test('opt reads and writes files in memory, with either spelling of a flag', async () => {
  const argv = ['opt', '--S', '--passes', 'simplifycfg', 'in.ll', '-o', 'out.ll'];
  const { status, files } = await run(argv, { files: { 'in.ll': MODULE } });
  expect(status).toBe(0);
  expect(files['out.ll']).toContain('define void @f() {\nnext:\n  ret void\n}');
});

test('bad input gives status 1 and a position', async () => {
  const result = await run(['opt', '-S'], { stdin: MODULE.replace('%next', '%nxet') });
  expect(result).toMatchObject({ status: 1, stdout: '' });
  expect(result.stderr).toContain('<stdin>:2:12: error: the block %nxet is not defined');
});

test.each([
  [['optt'], "did you mean 'opt'"],
  [['opt', '-S', '-pases=dce'], "did you mean '-passes'"],
  [['opt', '-S', 'missing.ll'], "cannot read 'missing.ll'"],
  [['opt'], 'add -S'],
  [['link', '-passes=gvn-snk'], "did you mean 'gvn-sink'"],
])('%j is refused with the way out', async (argv, message) => {
  expect(await run(argv)).toMatchObject({ status: 1, stderr: expect.stringContaining(message) });
});

test('link puts the file, pipeline and flags under the given site', async () => {
  const argv = ['link', '-passes=simplifycfg', '-keep-loops=0', '-base=https://example.org/lab/'];
  const url = new URL((await run(argv, { stdin: MODULE })).stdout);
  expect(url.pathname).toBe('/lab/');
  expect(decodeLink(url.hash)).toEqual({
    work: { source: MODULE, pipeline: 'simplifycfg', flags: '-keep-loops=0' },
  });
});

test('help lists the tools, and the passes of opt', async () => {
  expect((await run(['--help'])).stdout).toMatch(/^ {2}opt +Run passes/m);
  expect((await run(['opt', '--help'])).stdout).toMatch(/^ {2}gvn-sink +Sink/m);
});

test("only opt lists the flags of passes, and after the tool's own options", async () => {
  expect((await run(['opt', '--help'])).stdout).toMatch(/-mtriple[^]*-keep-loops/);
  const { stdout } = await run(['check', '--help']);
  expect(stdout).toContain("'irlab opt --help' lists");
  expect(stdout).not.toContain('-keep-loops');
});

test.each([
  ['lit wide', 1],
  ['FileCheck wide --input-file plain', 2],
  ['FileCheck plain --input-file wide', 1],
  ['link wide', 1],
  ['opt -S -load-pass-plugin=wide plain', 1],
])('%s names the encoding of a file in UTF-16', async (command, status) => {
  const plain = `; RUN: opt -S %s | FileCheck %s\n; CHECK: ret void\n${MODULE}`;
  const wide = Buffer.from(`\ufeff${plain}`, 'utf16le').toString('utf8');
  const result = await run(command.split(' '), { files: { plain, wide }, allowPlugins: true });
  expect(result.stdout + result.stderr).toContain('iconv -f UTF-16 -t UTF-8');
  expect(result.status).toBe(status);
});
