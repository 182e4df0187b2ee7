// Real compiler output for the benchmarks, made afresh by clang 22 and rustc from these programs.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const LLVM_BIN = process.env.LLVM_BIN ?? '/usr/lib/llvm-22/bin';

export const folder = mkdtempSync(join(tmpdir(), 'irlab-bench-'));
process.on('exit', () => rmSync(folder, { recursive: true }));

export const SORTING = `
  static void swap(int *a, int *b) { int t = *a; *a = *b; *b = t; }
  void quicksort(int *v, int low, int high) {
    while (low < high) {
      int pivot = v[(low + high) / 2], i = low, j = high;
      while (i <= j) {
        while (v[i] < pivot) i++;
        while (v[j] > pivot) j--;
        if (i <= j) swap(&v[i++], &v[j--]);
      }
      quicksort(v, low, j);
      low = i;
    }
  }
  int search(const int *v, int n, int key) {
    for (int low = 0, high = n - 1; low <= high;) {
      int middle = low + (high - low) / 2;
      if (v[middle] == key) return middle;
      if (v[middle] < key) low = middle + 1; else high = middle - 1;
    }
    return -1;
  }
  void multiply(int n, const double *a, const double *b, double *c) {
    for (int i = 0; i < n; i++)
      for (int j = 0; j < n; j++)
        for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
  }`;

export const CONTAINERS = `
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

export const PATTERNS = `
  #include <regex>
  bool fits(const char *text, const char *pattern) {
    return std::regex_match(text, std::regex(pattern));
  }`;

export const MORE_CONTAINERS = `${CONTAINERS}
  #include <list>
  #include <set>
  #include <unordered_map>
  using Graph = std::unordered_map<std::string, std::list<std::string>>;
  std::set<std::string> reach(Graph graph, std::deque<std::string> queue) {
    std::set<std::string> seen;
    for (; !queue.empty(); queue.pop_front())
      for (auto &next : graph[queue.front()])
        if (seen.insert(next).second) queue.insert(queue.end(), next);
    return seen;
  }`;

export const COLLECTIONS = `
  use std::collections::{BTreeMap, HashMap};
  pub fn tally(text: &str) -> Vec<(String, usize)> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for word in text.split_whitespace() { *counts.entry(word.to_lowercase()).or_insert(0) += 1; }
    let mut sorted: BTreeMap<String, usize> = counts.into_iter().collect();
    sorted.retain(|_, count| *count > 1);
    let mut list: Vec<_> = sorted.into_iter().collect();
    list.sort_unstable_by_key(|entry| entry.1);
    list
  }`;

let made = 0;

function compile(program, words, source) {
  const path = join(folder, `${++made}.ll`);
  const { status, stderr, error } = spawnSync(program, [...words, '-o', path, '-'], {
    input: source,
  });
  if (status !== 0) throw new Error(`${program} failed: ${String(error ?? stderr)}`);
  const text = readFileSync(path, 'utf8');
  const size = `${text.split('\n').length} lines, ${(text.length / 1e6).toFixed(2)} MB`;
  return { path, text, size };
}

/** Each gives `{ path, text, size }`. */
export function clang(source, ...flags) {
  return compile(join(LLVM_BIN, 'clang'), ['-S', '-emit-llvm', '-x', 'c++', ...flags], source);
}

export function rustc(source, ...flags) {
  return compile(
    'rustc',
    ['--edition=2021', '--crate-type=lib', '--emit=llvm-ir', ...flags],
    source,
  );
}

/** clang's output before any pass has seen it, and without `optnone`. */
export const UNOPTIMIZED = ['-O1', '-Xclang', '-disable-llvm-passes'];
