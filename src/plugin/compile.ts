/**
 * Turns a plugin's TypeScript into JavaScript with the same line numbers, and adds three checks.
 *
 *   while (more) step();      =>   while (more) {__tick(7);step();}
 *   inst.flags = 0;           =>   __own((inst)).flags = 0;
 *   inst.opcode === 'lsl'     =>   __compared((inst),'opcode',['lsl']).opcode === 'lsl'
 *
 * The first makes every loop and call spend fuel, so that even `while (true) {}` ends, in any host
 * and at the same point. The second catches an assignment to the IR, which would be an edit that
 * no diff and no check hears of. The third catches a misspelt word, which would never be equal.
 * All guard against mistakes; the sandbox guards against malice.
 */
import { parse, type AnyNode, type Expression, type Pattern } from 'acorn';
import { full as visitLeavesFirst } from 'acorn-walk';
import { transform } from 'sucrase';
import { objectionTo } from './argument-kinds';
import { PluginError, type PluginFile } from './protocol';

/** Throws {@link PluginError} on a syntax error. Types are dropped, not checked. */
export function compilePlugin({ name, text }: PluginFile): string {
  try {
    const { code } = transform(text.replace(/^\uFEFF?(#!.*)?/, ''), {
      transforms: ['typescript', 'imports'],
      disableESTransforms: true,
    });
    return withChecks(code);
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    const { loc } = error as { loc?: { line: number } };
    throw new PluginError(name, error.message.replace(/ \(\d+:\d+\)$/, ''), loc?.line);
  }
}

/** Text to put around a piece of the code. */
interface Wrapping {
  readonly start: number;
  readonly end: number;
  readonly before: string;
  readonly after: string;
}

function withChecks(code: string): string {
  const openings = new Map<number, string>();
  const closings = new Map<number, string>();
  visitLeavesFirst(parse(code, { ecmaVersion: 'latest', locations: true }), (node) => {
    const wrapping = checkOf(node as AnyNode);
    if (!wrapping) return;
    const { start, end, before, after } = wrapping;
    openings.set(start, before + (openings.get(start) ?? ''));
    closings.set(end, (closings.get(end) ?? '') + after);
  });
  const cuts = [...new Set([0, ...openings.keys(), ...closings.keys()])].sort((a, b) => a - b);
  const pieces = cuts.map((at, index) => {
    return (closings.get(at) ?? '') + (openings.get(at) ?? '') + code.slice(at, cuts[index + 1]);
  });
  return pieces.join('');
}

function checkOf(node: AnyNode): Wrapping | undefined {
  const tick = `__tick(${node.loc?.start.line})`;
  switch (node.type) {
    case 'WhileStatement':
    case 'DoWhileStatement':
    case 'ForStatement':
    case 'ForInStatement':
    case 'ForOfStatement':
      return { start: node.body.start, end: node.body.end, before: `{${tick};`, after: '}' };
    case 'FunctionDeclaration':
    case 'FunctionExpression':
    case 'ArrowFunctionExpression': {
      const { type, start, end } = node.body;
      return type === 'BlockStatement'
        ? { start: start + 1, end, before: `${tick};`, after: '' }
        : { start, end, before: `(${tick},`, after: ')' };
    }
    case 'AssignmentExpression':
      return ownershipCheck(node.left);
    case 'UpdateExpression':
      return ownershipCheck(node.argument);
    case 'BinaryExpression':
      if (!/^[=!]==?$/.test(node.operator)) return undefined;
      return spellingCheck(node.left, [node.right]) ?? spellingCheck(node.right, [node.left]);
    case 'SwitchStatement':
      return spellingCheck(
        node.discriminant,
        node.cases.flatMap(({ test }) => test ?? []),
      );
    default:
      return undefined;
  }
}

/** Only where a word is unknown. Whether the object is an instruction shows when the code runs. */
function spellingCheck(read: AnyNode, others: readonly AnyNode[]): Wrapping | undefined {
  if (read.type !== 'MemberExpression' || read.computed || read.object.type === 'Super') {
    return undefined;
  }
  const field = read.property.type === 'Identifier' && read.property.name;
  if (field !== 'opcode' && field !== 'predicate') return undefined;
  const odd = others.flatMap((other) => {
    const word = other.type === 'Literal' && other.value;
    return typeof word === 'string' && objectionTo(word, field) ? word : [];
  });
  if (odd.length === 0) return undefined;
  const { start, end } = read.object;
  return { start, end, before: '__compared((', after: `),'${field}',${JSON.stringify(odd)})` };
}

/** Fields of an IR value that are plain objects, and yet a part of it. */
const PARTS = ['details', 'operands', 'type'];

function ownershipCheck(target: Pattern | Expression): Wrapping | undefined {
  if (target.type !== 'MemberExpression') return undefined;
  let { object } = target;
  if (object.type === 'MemberExpression' && !object.computed) {
    const { property } = object;
    if (property.type === 'Identifier' && PARTS.includes(property.name)) object = object.object;
  }
  if (object.type === 'Super') return undefined;
  return { start: object.start, end: object.end, before: '__own((', after: '))' };
}
