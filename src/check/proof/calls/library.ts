/** What is known of the C library beyond the bodies in `library-bodies.ts`. */
import { attributeTextsOf, type LibraryName } from '../../../core/facts/library';
import { mathFamilyOf } from '../../../core/facts/library/math';
import type { AttributeList } from '../../../core/ir/attributes';
import type { CallLike } from '../../../core/ir/instruction';
import { parseAttributeList } from '../../../core/syntax/intrinsic-declarations';
import type { Execution } from '../execution/execution';
import { readBytes } from '../memory/access';
import { addressOf } from '../memory/addresses';
import { plus } from '../terms/sums';
import { FALSE, isConstant } from '../terms/term';
import { settle } from '../terms/choices';
import { bitOf } from '../terms/compare';
import { isNan, numeric } from '../terms/floats';
import { xor } from '../terms/logic';
import { formatOf } from '../values/floats';
import { defined, type Lane, type Lanes } from '../values/lanes';
import { evaluate } from '../values/mathematics';
import { branch } from '../execution/endings';
import { Promises } from '../execution/promises';
import { callOutside } from './outside';

const attributeLists = new Map<LibraryName, AttributeList>();

/** What the C standard says of a function, as attributes. */
export function libraryAttributes(name: LibraryName): AttributeList {
  const [fn = '', result = '', ...parameters] = attributeTextsOf(name);
  const list = attributeLists.get(name) ?? parseAttributeList({ fn, result, parameters });
  attributeLists.set(name, list);
  return list;
}

const EXACT_MATH = /^(fabs|copysign|floor|ceil|trunc|round|roundeven|rint|nearbyint|fmin|fmax)$/;
const SETS_ERRNO = /^(sqrt|pow|fmod|ldexp|a?(sin|cos|tan)|atan2|(sin|cos|tan)h|(exp|log)(2|10)?)$/;
const INTRINSIC_NAMES: Readonly<Record<string, string>> = {
  fmin: 'minnum',
  fmax: 'maxnum',
  fmod: 'frem',
};

/** The operation that a function of `math.h` computes, and whether it may also set `errno`. */
export function mathOperationOf(
  name: LibraryName | undefined,
): { operation: string; setsErrno: boolean } | undefined {
  const family = name?.startsWith('__') ? undefined : mathFamilyOf(name);
  if (!family || !(EXACT_MATH.test(family) || SETS_ERRNO.test(family))) return undefined;
  return { operation: INTRINSIC_NAMES[family] ?? family, setsErrno: SETS_ERRNO.test(family) };
}

const WRITES_ERRNO = new Promises([
  parseAttributeList({
    fn: 'memory(errnomem: write) nounwind willreturn nofree nosync nocallback',
    result: '',
    parameters: [],
  }),
]);

/** A function of `math.h` that fails writes `errno`, which is an event. */
export function setErrno(
  cx: Execution,
  call: CallLike,
  operation: string,
  args: readonly Lanes[],
): void {
  const format = formatOf(call.type);
  const given = args.map(([{ bits }], index) =>
    call.operand(index).type.kind === 'float' ? numeric(format, bits) : bits,
  );
  const { number, fails } = evaluate(operation, format, given);
  // It may be given undef, and then the source's run is one of several.
  const [plain, isDomainError] = settle([fails, isNan(format, number)]);
  cx.suspect('may or may not set errno', xor(fails, plain));
  const callee = {
    identity: 'errno',
    name: 'errno',
    pointer: defined(bitOf(isDomainError)),
    facts: WRITES_ERRNO,
    promises: WRITES_ERRNO,
  };
  branch(cx, plain, () =>
    callOutside(cx, call, callee, { values: [], types: [], copied: new Map(), hidden: [] }),
  );
}

const MAX_STRING = 4096;

function constantString(cx: Execution, lane: Lane): string | undefined {
  const { provenance } = lane;
  if (!provenance || !isConstant(provenance) || lane.poison !== FALSE) return undefined;
  if (cx.memory.origins.at(provenance).region.kind !== 'fixed') return undefined;
  const address = addressOf(cx, lane, 0);
  let text = '';
  while (text.length < MAX_STRING) {
    const { bits, poison } = readBytes(
      cx,
      { address: plus(address, text.length), provenance, space: 0 },
      1,
      1,
    );
    if (!isConstant(bits) || poison[0] !== FALSE) return undefined;
    if (bits.value === 0n) return text;
    text += String.fromCharCode(Number(bits.value));
  }
  return undefined;
}

/** A call that prints, with its result unused, in the one form that all ways to print the same have. */
export interface Printing {
  readonly name: LibraryName;
  /** All that it prints, if that is fixed. */
  readonly text?: string;
  /** The positions of the arguments that it keeps. */
  readonly kept: readonly number[];
}

export function printingOf(
  cx: Execution,
  call: CallLike,
  name: LibraryName | undefined,
  args: readonly Lanes[],
): Printing | undefined {
  if (call.users.length > 0 || (name !== 'printf' && name !== 'puts' && name !== 'putchar'))
    return undefined;
  const fixed = (text: string): Printing => ({ name: 'putchar', text, kept: [] });
  const character = (index: number): Printing => {
    const [{ bits, poison }] = args[index];
    const isKnown = isConstant(bits) && poison === FALSE;
    return isKnown
      ? fixed(String.fromCharCode(Number(bits.value & 0xffn)))
      : { name: 'putchar', kept: [index] };
  };
  if (name === 'putchar') return character(0);
  const text = constantString(cx, args[0][0]);
  if (name === 'puts') return text === undefined ? { name, kept: [0] } : fixed(`${text}\n`);
  if (text === undefined) return undefined;
  if (!text.replaceAll('%%', '').includes('%')) return fixed(text.replaceAll('%%', '%'));
  const kind = args.length === 2 ? call.operand(1).type.kind : undefined;
  if (text === '%c' && kind === 'integer') return character(1);
  if (kind !== 'pointer' || (text !== '%s\n' && text !== '%s')) return undefined;
  const string = constantString(cx, args[1][0]);
  if (string !== undefined) return fixed(string + text.slice(2));
  return text === '%s\n' ? { name: 'puts', kept: [1] } : undefined;
}
