/** What the parameters of the API take, and what to tell a plugin that gives something else. */
import { Module } from '../core/ir/module';
import { OPCODES } from '../core/ir/opcodes';
import { FLOAT_PREDICATES } from '../core/numeric/float-arithmetic';
import { INTEGER_PREDICATES } from '../core/numeric/integer';
import { didYouMean } from '../core/support/nearest-names';
import { isType, isValue, show } from './console';
import { objectionToPattern } from './patterns';

/** Gives nothing for a good argument. Otherwise it ends the sentence "argument 2 of f ...". */
type Objection = (given: unknown) => string | undefined;

function wanting(what: string, test: (given: unknown) => boolean): Objection {
  return (given) => (test(given) ? undefined : `must be ${what}, and is ${show(given, 1)}`);
}

const isObject = (given: unknown): given is object => typeof given === 'object' && given !== null;
const isOfKind = (kind: string) => (given: unknown) => isValue(given) && given.kind === kind;
const isAnyType = (given: unknown): boolean => isObject(given) && isType(given);

/** As other instruction sets and languages spell them. */
const OTHER_SPELLINGS: Readonly<Record<string, string | undefined>> = {
  lsl: 'shl',
  sll: 'shl',
  sal: 'shl',
  lsr: 'lshr',
  srl: 'lshr',
  asr: 'ashr',
  sra: 'ashr',
  sar: 'ashr',
  gep: 'getelementptr',
  return: 'ret',
};

function oneOf(what: string, names: readonly string[]): Objection {
  return (given) => {
    if (typeof given !== 'string') return `must be ${what}, and is ${show(given, 1)}`;
    if (names.includes(given)) return undefined;
    const meant = names.find((name) => name === OTHER_SPELLINGS[given]);
    const hint = meant ? `; did you mean '${meant}'?` : didYouMean(given, names);
    return `must be ${what}, and is '${given}'${hint || `; there are ${names.join(', ')}`}`;
  };
}

const opcodesOf = (form: string): string[] =>
  [...OPCODES].filter(([, info]) => info.form === form).map(([name]) => name);

const anyValue = wanting('a value of the IR', isValue);

const value: Objection = (given) => {
  const objection = anyValue(given);
  if (!objection || !['number', 'bigint', 'boolean'].includes(typeof given)) return objection;
  return `${objection}: make a constant of it with integerOfType(type, ${show(given, 1)})`;
};

function listOf(each: Objection): Objection {
  return (given) => {
    if (!Array.isArray(given)) return `must be an array, and is ${show(given, 1)}`;
    const objection = given.map((member) => each(member)).find(Boolean);
    return objection && `has a member that ${objection}`;
  };
}

const type = wanting('a type, such as x.type or integerType(32)', isAnyType);

const KINDS = {
  anything: () => undefined,
  value,
  values: listOf(value),
  type,
  types: listOf(type),
  instruction: wanting('an instruction', isOfKind('instruction')),
  block: wanting('a block', isOfKind('block')),
  function: wanting('a function of the IR', isOfKind('function')),
  module: wanting('a module, such as fn.module', (given) => given instanceof Module),
  position: wanting('an instruction or a block', (given) => {
    return (
      isOfKind('instruction')(given) ||
      isOfKind('block')(given) ||
      (isObject(given) && 'above' in given)
    );
  }),
  access: wanting(
    'an access, such as plainAccess(4)',
    (given) => isObject(given) && 'align' in given,
  ),
  query: wanting('a query, such as queryAt(inst)', (given) => isObject(given) && 'depth' in given),
  text: wanting('a string', (given) => typeof given === 'string'),
  number: wanting('a whole number', Number.isInteger),
  flags: wanting('flags, such as Flag.nsw', Number.isInteger),
  bigint: wanting('a bigint, such as 8n or integerValue(x)', (given) => typeof given === 'bigint'),
  integer: wanting('a whole number or a bigint', (given) => {
    return Number.isInteger(given) || ['bigint', 'boolean'].includes(typeof given);
  }),
  opcode: oneOf('an opcode', [...OPCODES.keys()]),
  'binary opcode': oneOf('a binary opcode', opcodesOf('binary')),
  'cast opcode': oneOf('the opcode of a cast', opcodesOf('cast')),
  predicate: oneOf('a predicate', [...new Set([...INTEGER_PREDICATES, ...FLOAT_PREDICATES])]),
  pattern: (given) => {
    if (typeof given !== 'string') return `must be a pattern in a string, and is ${show(given, 1)}`;
    const objection = objectionToPattern(given);
    return objection && `is the pattern '${given}', ${objection}`;
  },
} satisfies Record<string, Objection>;

export type Kind = keyof typeof KINDS;

export function objectionTo(given: unknown, kind: Kind): string | undefined {
  return KINDS[kind](given);
}
