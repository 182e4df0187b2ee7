/** A `.mir` file is a stream of YAML documents: perhaps an IR module, then the functions. */
import { isMap, isScalar, isSeq, parseAllDocuments, Scalar, type YAMLMap } from 'yaml';
import type { Module } from '../../core/ir/module';
import { bytesOfText } from '../../core/support/bytes';
import { firstErrorIn, SourceText } from '../../core/support/diagnostic';
import { didYouMean } from '../../core/support/nearest-names';
import { SyntaxFailure } from '../../core/syntax/parse/lexer';
import { loadModule } from '../../core/verify/load';
import { AMDGCN, isAmdgcnTriple } from '../amdgcn/machine';
import { MachineFunction } from '../function';
import type { MachineModule } from '../module';
import { BodyParser, type DeclaredRegister } from './body';
import { Scanner } from './scanner';

const KEYS = `name body alignment exposesReturnsTwice legalized regBankSelected selected failedISel
  tracksRegLiveness hasWinCFI noPhis isSSA noVRegs hasFakeUses callsEHReturn callsUnwindInit
  hasEHContTarget hasEHScopes hasEHFunclets isOutlined debugInstrRef failsVerification
  tracksDebugUserValues registers liveins calleeSavedRegisters frameInfo fixedStack stack
  entry_values callSites debugValueSubstitutions constants machineFunctionInfo jumpTable
  machineMetadataNodes calledGlobals`.split(/\s+/);

/** Throws {@link SyntaxFailure} at the first error. */
export function parseContainer(text: string): MachineModule {
  const functions = new Map<string, MachineFunction>();
  let ir: { text: string; module: Module } | undefined;
  for (const { contents, errors } of parseAllDocuments(withPlainRegisters(text), {
    prettyErrors: false,
  })) {
    const error = errors.at(0);
    if (error) throw new SyntaxFailure(`this is not valid YAML: ${error.message}`, error.pos[0]);
    if (!contents || (isScalar(contents) && contents.value === null)) continue;
    if (isLiteralBlock(contents) && !ir && functions.size === 0) {
      const [start, end] = contents.range;
      ir = { text: text.slice(start, end), module: parseIr(text, contents) };
      continue;
    }
    const [start] = contents.range;
    if (!isMap(contents)) {
      throw new SyntaxFailure("expected a machine function, with 'name:' and 'body:'", start);
    }
    const fn = parseFunction(text, contents, start);
    if (functions.has(fn.name)) throw new SyntaxFailure(`'${fn.name}' is defined twice`, start);
    if (ir) linkToIr(fn, ir.module, start);
    functions.set(fn.name, fn);
  }
  const triple = ir?.module.triple || undefined;
  return { ir: ir?.text, triple, functions: [...functions.values()] };
}

/** A line of `registers:` as `llc` prints it. */
const REGISTER_ENTRY = /\{ id: (\d+), class: (\w+), preferred-register: '', flags: \[ +\] \}/g;

/**
 * Such lines are a third of a file, and most of what YAML has to parse. A plain word of the same
 * length costs it far less, and the entry is then read from the real text.
 */
function withPlainRegisters(text: string): string {
  return text.replace(REGISTER_ENTRY, ({ length }) => 'r'.repeat(length));
}

function isLiteralBlock(node: unknown): node is Scalar.Parsed {
  return isScalar(node) && node.type === Scalar.BLOCK_LITERAL;
}

function rangeOf(node: unknown): readonly number[] {
  return (isScalar(node) || isMap(node) || isSeq(node) ? node.range : undefined) ?? [0, 0];
}

/** From the line after the `|`. */
function contentRange(text: string, { range: [start, end] }: Scalar.Parsed): [number, number] {
  const lineEnd = text.indexOf('\n', start);
  return [lineEnd < 0 ? end : Math.min(lineEnd + 1, end), end];
}

function parseIr(text: string, node: Scalar.Parsed): Module {
  const [start, end] = contentRange(text, node);
  const source = new SourceText(text.slice(start, end));
  const { module, diagnostics } = loadModule(source, '');
  if (module && (module.triple === '' || isAmdgcnTriple(module.triple))) return module;
  if (module) {
    const message = `irlab does not cover the target '${module.triple}', only amdgcn`;
    throw new SyntaxFailure(message, start + source.text.indexOf(module.triple));
  }
  const { message, line, column } = firstErrorIn(diagnostics) ?? diagnostics[0];
  const above = source.text.split('\n', line - 1);
  const lineStart = above.reduce((offset, { length }) => offset + length + 1, start);
  throw new SyntaxFailure(message, lineStart + column - 1);
}

function linkToIr(fn: MachineFunction, module: Module, offset: number): void {
  const match = module.symbols.get(bytesOfText(fn.name));
  if (match?.kind !== 'function')
    throw new SyntaxFailure(`the IR module has no function @${fn.name}`, offset);
  fn.ir = match;
}

function parseFunction(text: string, map: YAMLMap, offset: number): MachineFunction {
  const name = map.get('name', true);
  if (!isScalar(name) || !name.source) {
    throw new SyntaxFailure("a machine function needs a 'name:'", offset);
  }
  const fn = new MachineFunction(name.source, AMDGCN);
  for (const { key, value } of map.items) {
    const [start, keyEnd] = rangeOf(key);
    const word = String(key);
    if (!KEYS.includes(word)) {
      const hint = didYouMean(word, KEYS) || '; if it belongs to the body, indent it';
      throw new SyntaxFailure(`a machine function has no key '${word}'${hint}`, start, keyEnd);
    }
    if (word !== 'body') fn.properties.set(word, unindented(text, start, rangeOf(value)[1]));
  }
  for (const [, number] of fn.properties.get('liveins')?.matchAll(/%(\d+)/g) ?? [])
    fn.reserveRegister(number);
  const body = map.get('body', true);
  if (body === undefined) return fn;
  if (!isLiteralBlock(body)) {
    throw new SyntaxFailure("write 'body: |', and the blocks below it, indented", rangeOf(body)[0]);
  }
  const scanner = new Scanner(text, ...contentRange(text, body));
  new BodyParser(scanner, fn).parse(declaredRegisters(text, map));
  return fn;
}

/** The text of a key and its value, moved to the left margin. */
function unindented(text: string, start: number, end: number): string {
  const column = start - text.lastIndexOf('\n', start) - 1;
  const margin = new RegExp(`\\r?\\n {0,${column}}`, 'g');
  return text.slice(start, end).replace(margin, '\n').trimEnd();
}

function declaredRegisters(text: string, map: YAMLMap): DeclaredRegister[] {
  const list = map.get('registers');
  return (isSeq(list) ? list.items : []).map((item) => {
    const [offset, end] = rangeOf(item);
    const [printed] = text.slice(offset, end).matchAll(REGISTER_ENTRY);
    if (printed && isScalar(item)) return { name: printed[1], bank: printed[2], offset };
    const [id, bank] = isMap(item) ? [item.get('id'), item.get('class')] : [];
    if (typeof id !== 'number' || typeof bank !== 'string') {
      throw new SyntaxFailure('expected a register such as { id: 0, class: _ }', offset);
    }
    return { name: String(id), bank, offset };
  });
}
