// Full disks, closed pipes and odd bytes. These run the command line that `npm run build` made.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { lstatSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';

const CLI = resolve('dist/node/cli.js');
const MODULE = Array.from({ length: 300 }, (_, n) => `@g${n} = global i32 ${n} ; kept\n`).join('');
/** Files may then grow to 2 KB. A write past that is cut short, as on a disk that fills. */
const SMALL_DISK = "trap '' XFSZ; ulimit -f 2;";

let folder: string;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'irlab-test-'));
  writeFileSync(join(folder, 'a.ll'), MODULE);
});
afterEach(() => rmSync(folder, { recursive: true }));

const read = (name: string) => readFileSync(join(folder, name), 'latin1');

function shell(script: string) {
  const irlab = `irlab() { "${process.execPath}" "${CLI}" "$@"; }`;
  const options = { cwd: folder, encoding: 'latin1' } as const;
  return spawnSync('bash', ['-o', 'pipefail', '-c', `${irlab}\n${script}`], options);
}

describe.skipIf(process.platform !== 'linux')('the command line', () => {
  test.each([
    [`${SMALL_DISK} irlab opt -S a.ll -o a.ll`, "cannot write 'a.ll': file too large"],
    [`${SMALL_DISK} irlab llvm-reduce --keep-text=g7 --in-place a.ll`, "cannot write 'a.ll'"],
    [`${SMALL_DISK} irlab opt -S a.ll > out`, 'cannot write to standard output: file too large'],
    ['irlab --help > /dev/full', 'standard output: no space left on device'],
    ['TMPDIR=absent irlab llvm-reduce --test=true a.ll', "'absent' (TMPDIR"],
    ['truncate -s 600M out; irlab FileCheck out < a.ll || exit 1', 'larger than 64 MB'],
    ['irlab opt -S < /dev/zero', 'cannot read standard input: it is larger than 64 MB'],
    [
      `echo '[ $(echo >> out; wc -l < out) -le 3 ]' > out.sh
       irlab llvm-reduce --test=sh --test-arg=out.sh --in-place a.ll 2>&1 | tail -1 >&2`,
      'the test no longer passes on any result',
    ],
  ])('%s fails in one line, and loses nothing', (script, cause) => {
    const { status, stderr } = shell(script);
    expect(stderr.split('\n')).toEqual([expect.stringContaining(cause), '']);
    expect(status).toBe(1);
    expect(read('a.ll')).toBe(MODULE);
    expect(readdirSync(folder).filter((name) => !name.startsWith('out'))).toEqual(['a.ll']);
  });

  test('finishes its work when standard error is closed or full', () => {
    const command = 'irlab llvm-reduce --keep-text=g7 a.ll -o';
    expect(shell(`${command} b.ll 2>&1 | true`).status).toBe(0);
    expect(shell(`${command} c.ll 2> /dev/full`).status).toBe(1);
    expect([read('b.ll'), read('c.ll')]).toEqual(Array(2).fill(expect.stringContaining('@g7')));
  });

  test('writes through a symbolic link, and keeps the mode', () => {
    shell('chmod 640 a.ll; ln -s a.ll b.ll; irlab opt -S b.ll -o b.ll');
    expect(lstatSync(join(folder, 'b.ll')).isSymbolicLink()).toBe(true);
    expect(lstatSync(join(folder, 'a.ll')).mode & 0o777).toBe(0o640);
    expect(read('a.ll')).not.toContain('kept');
  });

  test('keeps bytes that are not UTF-8, in files and through a program', () => {
    const program = `; RUN: opt -S %s | FileCheck %s\n; CHECK: absent\n@"na\xefve" = global i8 0
      declare i32 @getchar()\ndeclare i32 @putchar(i32)\n; \xff\xc3\xa9\ndefine i32 @main() {
      %byte = call i32 @getchar()\n call i32 @putchar(i32 %byte)\n ret i32 0\n}\n`;
    writeFileSync(join(folder, 'b.ll'), program.replace('absent', 'ret i8'), 'latin1');
    const { stdout } = shell(`printf '\\376' | irlab lli b.ll; irlab opt -S b.ll
      irlab lit --update-tests b.ll`);
    expect(stdout).toMatch(/^\xfe;[^]*@"na\\EFve"[^]*Wrote new CHECK lines/);
    expect(read('b.ll')).toContain('\n; \xff\xc3\xa9\n');
  });
});

test('lli shows a prompt before it waits, and ends with input still open', async () => {
  writeFileSync(
    join(folder, 'b.ll'),
    `declare i32 @getchar()\ndeclare i32 @putchar(i32)\ndefine i32 @main() {
      call i32 @putchar(i32 63)\n %answer = call i32 @getchar()\n ret i32 %answer\n}`,
  );
  const child = spawn(process.execPath, [CLI, 'lli', 'b.ll'], { cwd: folder });
  expect(String(await once(child.stdout, 'data'))).toBe('?');
  child.stdin.write('A');
  expect((await once(child, 'exit'))[0]).toBe(65);
});

test('serve outlives a range that runs backwards', async () => {
  const child = spawn(process.execPath, [CLI, 'serve', '--port', '0']);
  try {
    const [address] = /http\S+/.exec(String(await once(child.stdout, 'data'))) ?? [''];
    for (const range of ['bytes=5-2', 'bytes=-', 'bytes=0-9']) {
      expect(await (await fetch(address, { headers: { range } })).text()).toContain('</html>');
    }
  } finally {
    child.kill();
  }
});
