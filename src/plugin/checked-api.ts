/**
 * The API as a plugin gets it. Nothing has checked the plugin's types, so each call checks its
 * arguments, and a slip is named where it is made and not deep inside irlab.
 */
import { Builder } from '../core/ir/builder';
import { didYouMean } from '../core/support/nearest-names';
import * as api from './api';
import { objectionTo, type Kind } from './argument-kinds';
import { API_MODULE } from './protocol';

/** The kinds of the first parameters. One that ends in `?` may be left out. */
type Parameters = readonly (Kind | `${Kind}?`)[];

const FUNCTIONS: readonly [names: (keyof typeof api)[], Parameters][] = [
  [['isConstant', 'isInstruction', 'isBinary', 'isCast', 'isCompare', 'isCallLike'], ['value']],
  [['integerValue', 'isNeverUndefOrPoison'], ['value']],
  [['is'], ['anything', 'opcode']],
  [['rules'], ['text', 'text']],
  [['match'], ['value', 'pattern']],
  [['swappedPredicate'], ['predicate']],
  [['mayHaveSideEffects', 'mayReadMemory', 'mayWriteMemory', 'isTriviallyDead'], ['instruction']],
  [['erase', 'swapOperands', 'splitBlock', 'queryAt', 'locationOf'], ['instruction']],
  [['isSafeToSpeculate'], ['instruction', 'instruction?']],
  [
    ['copyInstruction', 'simplifyInstruction'],
    ['instruction', 'values?'],
  ],
  [
    ['isIdentical', 'keepCommonPromises'],
    ['instruction', 'instruction'],
  ],
  [['integerType', 'plainAccess'], ['number']],
  [['scalarType', 'scalarWidth', 'nullValue', 'poison', 'undef', 'createPhi'], ['type']],
  [['integerOfType'], ['type', 'integer']],
  [['bitLength', 'isPowerOfTwo'], ['bigint']],
  [
    ['fitsSigned', 'toSigned'],
    ['bigint', 'number'],
  ],
  [['createAlloca'], ['type', 'number']],
  [['createLoad'], ['type', 'value', 'access', 'flags?']],
  [['createStore'], ['value', 'value', 'access', 'flags?']],
  [['createBranch'], ['value', 'block', 'block']],
  [['createJump'], ['block']],
  [['createReturn'], ['value?']],
  [['declareIntrinsic'], ['module', 'text', 'types?']],
  [
    ['insert', 'move'],
    ['instruction', 'position'],
  ],
  [['insertBlock'], ['block', 'function', 'block?']],
  [['replaceAllUses'], ['value', 'value']],
  [['replaceAndErase'], ['instruction', 'value']],
  [['setName'], ['value', 'text']],
  [['addIncoming'], ['instruction', 'value', 'block']],
  [
    ['setFlags', 'clearFlags'],
    ['instruction', 'flags'],
  ],
  [['setOperand'], ['instruction', 'number', 'value']],
  [['eraseDeadChains', 'eraseDeadBlocks'], ['values']],
  [['replaceTerminator'], ['block', 'instruction']],
  [
    ['removePredecessor', 'splitEdge'],
    ['block', 'block'],
  ],
  [['reversePostorder', 'dominatorTree', 'postDominatorTree', 'liveness'], ['function']],
  [
    ['knownBits', 'valueRange', 'isKnownNonZero'],
    ['value', 'query'],
  ],
];

const BUILDER_METHODS: readonly [name: keyof Builder, Parameters][] = [
  ['binary', ['binary opcode', 'value', 'value', 'text?', 'flags?']],
  ['compare', ['predicate', 'value', 'value', 'text?']],
  ['select', ['value', 'value', 'value', 'text?', 'flags?']],
  ['cast', ['cast opcode', 'value', 'type', 'text?', 'flags?']],
  ['not', ['value', 'text?']],
  ['negate', ['value', 'text?', 'flags?']],
  ['freeze', ['value', 'text?']],
  ['address', ['type', 'value', 'values', 'text?', 'flags?']],
  ['call', ['function', 'values', 'text?']],
];

function check(name: string, parameters: Parameters, args: readonly unknown[]): void {
  for (const [index, parameter] of parameters.entries()) {
    const isOptional = parameter.endsWith('?');
    if (isOptional && args[index] === undefined) continue;
    const objection = objectionTo(
      args[index],
      (isOptional ? parameter.slice(0, -1) : parameter) as Kind,
    );
    if (objection) throw new Error(`argument ${index + 1} of ${name} ${objection}`);
  }
}

function checked(name: string, parameters: Parameters, original: unknown): unknown {
  return function (this: unknown, ...args: unknown[]): unknown {
    check(name, parameters, args);
    return Reflect.apply(original as () => unknown, this, args);
  };
}

class CheckedBuilder extends Builder {
  constructor(position: Builder['position']) {
    check('new Builder', ['position'], [position]);
    super(position);
  }
}

for (const [name, parameters] of BUILDER_METHODS) {
  const method = checked(name, parameters, Reflect.get(Builder.prototype, name));
  Reflect.set(CheckedBuilder.prototype, name, method);
}

/** A name that it lacks is an error, and not `undefined`. */
function strict<T extends object>(what: string, members: T): T {
  return new Proxy(members, {
    get(known, name) {
      if (name in known || typeof name === 'symbol' || name === 'toJSON') {
        return Reflect.get(known, name);
      }
      throw new Error(`${what} has no '${name}'${didYouMean(name, Object.keys(known))}`);
    },
  });
}

export const checkedApi: Record<string, unknown> = strict(`'${API_MODULE}'`, {
  ...api,
  ...Object.fromEntries(
    FUNCTIONS.flatMap(([names, parameters]) =>
      names.map((name) => [name, checked(name, parameters, Reflect.get(api, name))]),
    ),
  ),
  Builder: CheckedBuilder,
  Flag: strict('Flag', { ...api.Flag }),
  __esModule: true,
});
