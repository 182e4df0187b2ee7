/** The guards of `irlab serve -opt=PROGRAM`, against a server of our own whose `opt` is a script. */
import { spawn } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';

const folder = mkdtempSync(join(tmpdir(), 'irlab-test-'));
const [program, witness] = [join(folder, 'opt'), join(folder, 'ran')];
const script = (version: string) => `#!/bin/sh
case "$*" in *--version) echo "LLVM version ${version}"; exit;; esac
echo $$ > ${witness}
case "$(cat)" in sleep) exec sleep 600;; flood) exec yes;; esac
pwd; ls; printf '%s\\n' "$@"; touch left-over
`;

const stops: (() => void)[] = [];

async function serve(...words: string[]) {
  const server = spawn(process.execPath, ['dist/node/cli.js', 'serve', '--port=0', ...words]);
  stops.push(() => server.kill());
  let said = '';
  for await (const chunk of server.stdout.iterator({ destroyOnReturn: false })) {
    said += chunk;
    if (said.includes('Ctrl-C')) break;
  }
  const { hostname, port, hash } = new URL(/http\S+/.exec(said)?.[0] ?? said);
  return { hostname, port, token: hash.replace('#token=', '') };
}

let server: Awaited<ReturnType<typeof serve>>;

beforeAll(async () => {
  writeFileSync(program, script('21.0.0'), { mode: 0o755 });
  server = await serve(`-opt=${program}`, `-llc=${program}`);
});
beforeEach(() => rmSync(witness, { force: true }));
afterAll(() => {
  for (const stop of stops) stop();
  rmSync(folder, { recursive: true });
});

interface Asking {
  job?: object;
  headers?: Record<string, string>;
  method?: string;
  path?: string;
  port?: string;
  signal?: AbortSignal;
}

function ask({
  job,
  headers,
  method = 'POST',
  path = '/llvm/run',
  port = server.port,
  signal,
}: Asking) {
  const all = { authorization: `Bearer ${server.token}`, ...headers };
  return new Promise<{ status?: number; headers: object; text: string }>((resolve, reject) => {
    request({ host: '127.0.0.1', port, method, path, headers: all, signal }, async (response) => {
      const text = Buffer.concat(await response.toArray()).toString();
      resolve({ status: response.statusCode, headers: response.headers, text });
    })
      .on('error', reject)
      .end(
        method === 'POST'
          ? JSON.stringify({ command: ['opt-1', '-S'], input: '', seconds: 30, ...job })
          : undefined,
      );
  });
}

const resultOf = async (job: object) => JSON.parse((await ask({ job })).text);

/** The status and the words of the answer, provided that the program did not run. */
async function refusalOf(asking: Asking) {
  const { status, headers, text } = await ask(asking);
  expect(headers).not.toHaveProperty('access-control-allow-origin');
  expect(existsSync(witness)).toBe(false);
  return `${status} ${text}`;
}

test('our own page may run the program, and its words arrive as they are', async () => {
  const word = '-filter-print-funcs=$(touch x); *';
  const answer = await ask({
    job: { command: ['opt-1', word] },
    headers: { origin: `http://127.0.0.1:${server.port}` },
  });
  expect(JSON.parse(answer.text)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining(`\n${word}\n`),
  });
  expect(existsSync(witness)).toBe(true);
});

test('it listens on loopback, and each server has a token of its own', async () => {
  const other = await serve(`-opt=${program}`);
  expect(other.hostname).toBe('127.0.0.1');
  expect(other.token).toMatch(/^[\da-f]{48}$/);
  expect(await refusalOf({ port: other.port })).toMatch(/^401 .*does not know this page/);
});

test('without -opt there is no endpoint and no token', async () => {
  const { port, token } = await serve();
  expect(token).toBe('');
  expect(await refusalOf({ port })).toMatch(/^404 .*/);
});

test('a program that was rebuilt is run, and named, as it is now', async () => {
  writeFileSync(program, script('23.0.0git'));
  const { text } = await ask({ method: 'GET', path: '/llvm/builds' });
  expect(JSON.parse(text)).toMatchObject([
    { label: 'LLVM 23.0.0git', programs: { opt: ['opt-1'] } },
  ]);
});

describe('it refuses', () => {
  test.each(['', 'Bearer ', 'Bearer wrong'])("the token '%s'", async (authorization) => {
    expect(await refusalOf({ headers: { authorization } })).toMatch(
      /^401 .*does not know this page/,
    );
    expect(
      await refusalOf({ headers: { authorization }, method: 'GET', path: '/llvm/builds' }),
    ).toMatch(/^401 .*does not know/);
  });

  test.each(['site.example', '127.0.0.1:1', '127.0.0.1.site.example'])(
    'the Host %s',
    async (host) => {
      expect(await refusalOf({ headers: { host } })).toMatch(/^403 .*another host/);
    },
  );

  // The sandbox of a user's pass has the origin `null`.
  test.each(['https://site.example', 'http://127.0.0.1:1', 'null'])(
    'the Origin %s',
    async (origin) => {
      expect(await refusalOf({ headers: { origin } })).toMatch(/^403 .*another site/);
      expect(await refusalOf({ headers: { origin }, method: 'OPTIONS' })).toMatch(
        /^403 .*another site/,
      );
    },
  );

  test.each([program, 'opt', 'opt-2'])('a program of the page’s choice (%#)', async (name) => {
    expect(await refusalOf({ job: { command: [name] } })).toMatch(/^400 .*no such program/);
  });

  test.each([{ takesFile: true }, { command: [] }, { seconds: 0 }, { input: 1 }])(
    'the job %j',
    async (job) => {
      expect(await refusalOf({ job })).toMatch(/^400 .*no job/);
    },
  );

  test.each([
    'in.ll',
    '@words.txt',
    '--',
    '-o=out.ll',
    '-load=pass.so',
    '--load-pass-plugin=pass.so',
    '-pass-remarks-output=out.yaml',
    '-ir-dump-directory=dumps',
    '-print-changed=dot-cfg',
    '-passes=dot-cfg',
    '-passes=function(sroa,view-dom)',
    '-p=insert-gcov-profiling',
    '-passes=memprof-use<profile-filename=data>',
    '-passes=new-pass<file=data>',
    '-passes=new-pass<./data>',
    '-passes dot-callgraph',
    '-run-pass=dot-machine-cfg',
  ])('the argument %s', async (words) => {
    expect(await refusalOf({ job: { command: ['opt-1', ...words.split(' ')] } })).toMatch(
      /^400 .*error/,
    );
  });
});

test('a pass that only this build has may run, with parameters', async () => {
  const command = [
    'opt-1',
    '-passes=cgscc(devirt<4>(new-pass<no-this;limit=3>))',
    '-mtriple=x86_64',
  ];
  expect(await resultOf({ command })).toMatchObject({ status: 0 });
});

test('llc does not assemble, so a module cannot include a file', async () => {
  expect((await resultOf({ command: ['llc-1'] })).stdout).toContain('-no-integrated-as');
  rmSync(witness);
  expect(await refusalOf({ job: { command: ['llc-1', '-no-integrated-as=false'] } })).toMatch(
    /^400 .*may not give/,
  );
});

test('each run has an empty folder of its own, which then goes', async () => {
  const [first, second] = [await resultOf({}), await resultOf({})].map(({ stdout }) =>
    stdout.split('\n'),
  );
  expect(second.slice(1)).toEqual(['-S', '']);
  expect(first[0]).not.toBe(second[0]);
  expect([first[0], second[0]].filter(existsSync)).toEqual([]);
});

test('time and output are limited', async () => {
  expect(await resultOf({ input: 'sleep', seconds: 0.2 })).toMatchObject({ status: 'timeout' });
  expect((await resultOf({ input: 'flood' })).status).toBe('flood');
});

test('the program ends when its request does', async () => {
  const leaving = new AbortController();
  const asked = ask({ job: { input: 'sleep', seconds: 600 }, signal: leaving.signal }).catch(
    () => undefined,
  );
  const pid = () => Number(readFileSync(witness, 'utf8'));
  await expect.poll(pid, { timeout: 20_000 }).toBeGreaterThan(0);
  const isAlive = () => {
    try {
      return process.kill(pid(), 0);
    } catch {
      return false;
    }
  };
  expect(isAlive()).toBe(true);
  leaving.abort();
  await asked;
  await expect.poll(isAlive, { timeout: 20_000 }).toBe(false);
});
