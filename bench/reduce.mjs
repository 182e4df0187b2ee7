// Times irlab's reducer beside `llvm-reduce -j 2`, on the same modules with the same FileCheck test.
//
//   npm run build && node bench/reduce.mjs [CASE...]
//
// It needs LLVM 22 with clang, and the C++ standard library's headers, which the modules come from.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { run } from '../dist/node/library.js';

const LLVM_BIN = process.env.LLVM_BIN ?? '/usr/lib/llvm-22/bin';
const CLI = fileURLToPath(new URL('../dist/node/cli.js', import.meta.url));
const WARM_UP_RUNS = 2;

const CONTAINERS = `
  #include <algorithm>
  #include <deque>
  #include <map>
  #include <string>
  #include <vector>
  long tally(std::vector<std::string> words, std::deque<int> &sizes) {
    std::map<std::string, int> counts;
    std::stable_sort(words.begin(), words.end());
    for (auto &word : words) sizes.push_front(++counts[word]);
    std::sort(sizes.begin(), sizes.end());
    return counts.size() / sizes.front();
  }`;

const PATTERNS = `
  #include <regex>
  bool fits(const char *text, const char *pattern) {
    return std::regex_match(text, std::regex(pattern));
  }`;

/** A test that needs much of the module takes many more attempts. */
const TWELVE_THINGS = [
  ...['phi ptr', 'icmp slt', 'select i1 %', 'invoke'].flatMap((what) => [`= ${what}`, 'br i1 %']),
  ...['landingpad', '= ashr exact', 'call void @llvm.memmove', '= sub nsw'],
];

const CASES = {
  plain: { source: CONTAINERS, flags: ['-O0'], checks: ['= udiv i64 %', '= sdiv i64 %'] },
  demanding: { source: CONTAINERS, flags: ['-O2'], checks: TWELVE_THINGS },
  debug: { source: CONTAINERS, flags: ['-O1', '-g'], checks: ['= phi ptr', '= udiv i64 %'] },
  optimized: { source: PATTERNS, flags: ['-O2'], checks: ['= invoke', 'landingpad', '= shl'] },
};

/** Runs a command. The CPU time includes all its threads and the processes that it waited for. */
function timeProcess(command) {
  const started = performance.now();
  const { status, stdout } = spawnSync('bash', ['-c', '"$@" >&2 && times', '-', ...command], {
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'ignore'],
    env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, LC_ALL: 'C' },
  });
  if (status !== 0) throw new Error(`this failed: ${command.join(' ')}`);
  const wall = (performance.now() - started) / 1000;
  const parts = Array.from(stdout.matchAll(/(\d+)m([\d.]+)s/g), ([, m, s]) => 60 * m + Number(s));
  return { wall, cpu: parts[2] + parts[3] };
}

async function timeLibrary(argv, files) {
  for (let round = 0; round < WARM_UP_RUNS; round++) await run(argv, { files });
  const [started, usage] = [performance.now(), process.cpuUsage()];
  const result = await run(argv, { files });
  if (result.status !== 0) throw new Error(result.stderr);
  const { user, system } = process.cpuUsage(usage);
  return { wall: (performance.now() - started) / 1000, cpu: (user + system) / 1e6, ...result };
}

/** The lines that are neither blank nor comments, nor there only to record the order of uses. */
function sizeOf(text) {
  const lines = text.split('\n').filter((line) => !/^\s*(;|$|uselistorder)/.test(line));
  return { lines: lines.length, bytes: lines.join('\n').replace(/ +;.*/g, '').length };
}

async function measure(name, { source, flags, checks }, folder) {
  const [input, checkFile, output] = ['in.ll', 'checks', 'out.ll'].map((f) => join(folder, f));
  const compile = ['-S', '-emit-llvm', '-x', 'c++', ...flags, '-o', input, '-'];
  const compiled = spawnSync(join(LLVM_BIN, 'clang'), compile, { input: source });
  if (compiled.status !== 0)
    throw new Error(`clang failed: ${String(compiled.stderr ?? compiled.error)}`);
  writeFileSync(checkFile, checks.map((check) => `CHECK: ${check}\n`).join(''));
  const files = Object.fromEntries([input, checkFile].map((f) => [f, readFileSync(f, 'utf8')]));
  const rest = ['--test-arg', checkFile, '--test-arg', '--input-file', input, '-o', output];
  const ours = ['llvm-reduce', '--test', 'FileCheck', ...rest];

  const rows = {};
  let reference;
  const record = (label, time, text = readFileSync(output, 'utf8')) => {
    reference ??= time;
    const rounded = (number) => Number(number.toFixed(2));
    rows[label] = {
      'wall s': rounded(time.wall),
      'CPU s': rounded(time.cpu),
      'times as fast (wall)': rounded(reference.wall / time.wall),
      'times as fast (CPU)': rounded(reference.cpu / time.cpu),
      ...sizeOf(text),
    };
  };
  const theirs = [join(LLVM_BIN, 'llvm-reduce'), '--test', join(LLVM_BIN, 'FileCheck'), ...rest];
  record('llvm-reduce -j 2', timeProcess([...theirs, '-j', '2']));
  record('irlab', timeProcess([process.execPath, CLI, ...ours]));
  record('irlab -j 2', timeProcess([process.execPath, CLI, ...ours, '-j', '2']));
  const warm = await timeLibrary(ours, files);
  record('irlab, warm', warm, warm.files[output]);
  console.log(`${name} (clang ${flags.join(' ')}): ${files[input].split('\n').length} lines`);
  console.table(rows);
}

const folder = mkdtempSync(join(tmpdir(), 'irlab-bench-'));
try {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CASES);
  for (const name of names) await measure(name, CASES[name], folder);
} finally {
  rmSync(folder, { recursive: true });
}
