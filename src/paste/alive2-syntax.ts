/** Alive2's spellings, each with LLVM's. What is not listed stays, for the parser to point at. */

const TYPE = String.raw`(?:<\d+ x \w+>|\w+)`;
/** A name, a number, or a vector of them. */
const VALUE = String.raw`(?:<[^>]*>|[^\s,]+)`;
const FLAGS = String.raw`((?:(?:nnan|ninf|nsz|arcp|contract|reassoc|afn|fast) )*)`;

const rule = (pattern: string, flags = ''): RegExp => {
  const parts = { TYPE, VALUE, FLAGS };
  return new RegExp(
    pattern.replace(/TYPE|VALUE|FLAGS/g, (part) => parts[part as 'TYPE']),
    flags,
  );
};

const RENAMED: Readonly<Record<string, string | undefined>> = {
  fmin: 'minnum',
  fmax: 'maxnum',
  fminimum: 'minimum',
  fmaximum: 'maximum',
};

function intrinsicCall(flags: string, result: string, name: string, args: string): string {
  const dotted = name.replace('_overflow', '.with.overflow').replaceAll('_', '.');
  return `= call ${flags}${result} @llvm.${RENAMED[name] ?? dotted}(${args})`;
}

const lanesOf = (type: string): number => Number(/^<(\d+)/.exec(type)?.[1]);
const elementOf = (type: string): string => /(\w+)>?$/.exec(type)?.[1] ?? type;
const withElement = (type: string, element: string): string => type.replace(/\w+(?=>?$)/, element);

type Rewrite = readonly [RegExp, string | ((...groups: string[]) => string)];

/** What Alive2 has an instruction for, and LLVM an intrinsic. */
const INTRINSICS: readonly Rewrite[] = [
  [
    rule(
      '= ([su](?:min|max|(?:add|sub|shl)_sat)|fm(?:in|ax)(?:imum)?|copysign) FLAGS(TYPE) (VALUE), (VALUE)$',
    ),
    (name, flags, type, a, b) => intrinsicCall(flags, type, name, `${type} ${a}, ${type} ${b}`),
  ],
  [
    rule('= (abs|ct[lt]z) (TYPE) (VALUE), ([01])$'),
    (name, type, a, poison) => intrinsicCall('', type, name, `${type} ${a}, i1 ${poison}`),
  ],
  [
    rule(
      '= (ctpop|bswap|bitreverse|fabs|sqrt|ceil|floor|trunc|round|roundeven|rint|nearbyint|canonicalize) FLAGS(TYPE) (VALUE)$',
    ),
    (name, flags, type, a) => intrinsicCall(flags, type, name, `${type} ${a}`),
  ],
  [
    rule('= (fsh[lr]|fma|fmuladd|[su]mul_fix(?:_sat)?) FLAGS(TYPE)( .*)$'),
    (name, flags, type, rest) => intrinsicCall(flags, type, name, type + rest),
  ],
  [
    rule('= is[._]fpclass (TYPE)( .*)$'),
    (type, rest) => intrinsicCall('', withElement(type, 'i1'), 'is.fpclass', type + rest),
  ],
  [
    rule('= reduce_(\\w+) (TYPE) (VALUE)$'),
    (name, type, a) => intrinsicCall('', elementOf(type), `vector_reduce_${name}`, `${type} ${a}`),
  ],
  [
    rule('= ([su](?:add|sub|mul)_overflow) (?:\\{(TYPE),[^}]*\\}|(TYPE)) (VALUE), (VALUE)$'),
    (name, inStruct, plain, a, b) => {
      const type = inStruct || plain;
      return intrinsicCall(
        '',
        `{ ${type}, ${withElement(type, 'i1')} }`,
        name,
        `${type} ${a}, ${type} ${b}`,
      );
    },
  ],
  [rule('^assume (i1 .*)'), 'call void @llvm.assume($1)'],
  [rule('^assume_welldefined (.*)'), 'call void @llvm.assume(i1 true) [ "noundef"($1) ]'],
  [rule('^(start|end)_lifetime (.*)'), 'call void @llvm.lifetime.$1($2)'],
  [
    rule('^(memcpy|memmove|memset) (.*)'),
    (name, args) => {
      const aligned = args.replace(/ptr (\S+) (align \d+)/g, 'ptr $2 $1');
      return `call void @llvm.${name}(${aligned}, i1 false)`;
    },
  ],
];

const INSTRUCTIONS: readonly Rewrite[] = [
  [/^(@\S+ =) global (\d+) bytes/, '$1 external global [$2 x i8]'],
  [/= alloca i64 (\d+)(, align \d+)(, dead)?$/, '= alloca [$1 x i8]$2'],
  [rule('= load (TYPE), \\* '), '= load $1, ptr '],
  [/= int2ptr /, '= inttoptr '],
  [
    // Each index comes with the bytes that it counts in. Only one can be said without a type.
    rule(
      '= gep ((?:(?:inbounds|nusw|nuw) )*)(ptr VALUE), (?:\\d+ x i\\d+ 0, )*(\\d+) x (i\\d+ VALUE)(?:, \\d+ x i\\d+ 0)*$',
    ),
    (flags, base, size, index) => {
      return `= getelementptr ${flags}${size === '1' ? 'i8' : `[${size} x i8]`}, ${base}, ${index}`;
    },
  ],
  [
    rule('= shufflevector (TYPE VALUE, TYPE VALUE), ([-\\d, ]+)$'),
    (vectors, mask) => {
      const lanes = mask
        .split(', ')
        .map((lane) => `i32 ${/^(-1|4294967295)$/.test(lane) ? 'poison' : lane}`);
      return `= shufflevector ${vectors}, <${lanes.length} x i32> <${lanes.join(', ')}>`;
    },
  ],
  [
    rule('^(%\\S+) = !range (i\\d+) (VALUE), i\\d+ (-?\\d+), i\\d+ (-?\\d+)$'),
    (name, type, value, low, high) =>
      [
        `${name}.offset = sub ${type} ${value}, ${low}`,
        `${name}.inside = icmp ult ${type} ${name}.offset, ${BigInt(high) - BigInt(low)}`,
        `${name} = select i1 ${name}.inside, ${type} ${value}, ${type} poison`,
      ].join('\n  '),
  ],
  [/, exceptions=ignore$/, ''],
];

const ANYWHERE: readonly Rewrite[] = [
  [/\balign\((\d+)\)/g, 'align $1'],
  [/(?<=[ (])noread nowrite\b/g, 'readnone'],
  [/(?<=[ (])noread\b/g, 'writeonly'],
  [/(?<=[ (])nowrite\b/g, 'readonly'],
  [/(?<=[ (])nothrow\b/g, 'nounwind'],
  [/(?<=[ (])\* (?=[%@]|null)/g, 'ptr '],
  [/(?<=[ (<])(-?)inf\b/g, (sign) => `0x${sign ? 'F' : '7'}FF0000000000000`],
  // In a call, attributes come before the type.
  [rule('(?<=call .*[(,] ?)((?:(?:noundef|nonnull|signext|zeroext) )+)(TYPE) ', 'g'), '$2 $1'],
];

function rewritten(line: string, rewrites: readonly Rewrite[]): string {
  return rewrites.reduce((text, [pattern, by]) => {
    if (typeof by === 'string') return text.replace(pattern, by);
    return text.replace(pattern, (_, ...groups: string[]) => by(...groups));
  }, line);
}

/** Alive2 orders blocks its own way, so numbers, which must rise, become names. */
function withPlainNames(line: string): string {
  const plain = (name: string): string => name.replace(/^#?(?=\d)|[#%]+/g, '_');
  const label = /^%?([#\w$.-]+):$/.exec(line)?.[1];
  if (label !== undefined) return `${plain(label)}:`;
  return line.replace(/%([#\w$.-][#%\w$.-]*)/g, (_, name: string) => `%${plain(name)}`);
}

/** `{ 1, poison }` has the type of the vector before it. */
function withTypedLanes(line: string): string {
  return line.replace(/\{ ([^{}]*) \}/g, (whole, members: string, at: number) => {
    const type = line
      .slice(0, at)
      .match(/<\d+ x \w+>/g)
      ?.at(-1);
    const lanes = members.split(', ');
    if (!type || lanes.length !== lanesOf(type) || lanes.some((lane) => lane.includes(' ')))
      return whole;
    return `<${lanes.map((lane) => `${elementOf(type)} ${lane}`).join(', ')}>`;
  });
}

const OF_RESULT =
  / (noundef|nonnull|signext|zeroext|noalias|(align|dereferenceable\w*|nofpclass)\([^)]*\))/g;

/** Alive2 prints the attributes of a result among those of the function. */
function withResultAttributesFirst(line: string): string {
  const [, start, middle, attributes] =
    /^(define|declare|(?:%\S+ = )?call)( [^@]*@[^(]*\((?:[^()]|\([^()]*\))*\))(.*)$/.exec(line) ??
    [];
  if (!start) return line;
  return (
    start +
    (attributes.match(OF_RESULT)?.join('') ?? '') +
    middle +
    attributes.replace(OF_RESULT, '')
  );
}

/** No line that Alive2 prints is near this long, and some of the patterns are slow on one that is. */
const MAX_LINE_LENGTH = 2000;

/** The lines of one function, or those outside any, without their indentation. */
export function inLlvmSyntax(lines: readonly string[]): string[] {
  const overflows = new Map<string, string>();
  const code = lines.filter((line) => line !== '');
  return code.map((written, at) => {
    if (written.length > MAX_LINE_LENGTH) return written;
    const endsBlock = /^(\}|\S+:)$/.test(code[at + 1] ?? '');
    if (written === 'assume i1 0' && endsBlock) return '  unreachable';
    let line = withTypedLanes(withResultAttributesFirst(withPlainNames(written)));
    line = rewritten(line, [...ANYWHERE, ...INSTRUCTIONS, ...INTRINSICS]);
    // Alive2 counts the padding of a struct among its members.
    const [, result, type] = /^(%\S+) = call (\{.*?\}) @llvm.\w+.with.overflow/.exec(line) ?? [];
    if (result) overflows.set(result, type);
    line = line.replace(
      /= extractvalue \{.*\} (%\S+), (\d+)$/,
      (whole, pair: string, index: string) => {
        const known = overflows.get(pair);
        return known ? `= extractvalue ${known} ${pair}, ${Math.min(Number(index), 1)}` : whole;
      },
    );
    return /^(define |declare |@|\}$|\S+:$)/.test(line) ? line : `  ${line}`;
  });
}
