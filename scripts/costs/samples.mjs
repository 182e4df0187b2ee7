// The instructions whose costs are measured: a row for each operation, and a column for each type.
// src/core/facts/target/cost-rows.ts finds the row for an instruction, so the two agree on names.

const INTEGERS = [1, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128, 256].map((width) => `i${width}`);
const FLOATS = ['half', 'float', 'double', 'x86_fp80', 'fp128'];
const FLOAT_WIDTHS = { half: 16, float: 32, double: 64, x86_fp80: 80, fp128: 128 };
const widthOf = (scalar) => FLOAT_WIDTHS[scalar] ?? Number(scalar.slice(1));

const scalar = (text) => ({ text, element: text, lanes: 1, bits: widthOf(text) });

/** From two lanes up to 256 bits. */
function vectorsOf(element) {
  const counts = [2, 4, 8, 16, 32].filter((lanes) => lanes * widthOf(element) <= 256);
  return counts.map((lanes) => {
    return { text: `<${lanes} x ${element}>`, element, lanes, bits: lanes * widthOf(element) };
  });
}

const INTEGER_VECTORS = ['i1', 'i8', 'i16', 'i32', 'i64'].flatMap(vectorsOf);
const FLOAT_VECTORS = ['float', 'double'].flatMap(vectorsOf);
const INTEGER = [...INTEGERS.map(scalar), ...INTEGER_VECTORS];
const FLOAT = [...FLOATS.map(scalar), ...FLOAT_VECTORS];

/** Each row has the columns of one of these. */
export const COLUMNS = {
  integer: INTEGER,
  float: FLOAT,
  vector: [...INTEGER_VECTORS, ...FLOAT_VECTORS],
  any: [...INTEGER, ...FLOAT, scalar('ptr'), scalar('{ i64, i64 }')],
  none: [scalar('void')],
};

const shaped = ({ lanes }, element) => (lanes > 1 ? `<${lanes} x ${element}>` : element);
const uniform = ({ lanes, element }, value) => (lanes > 1 ? `splat (${element} ${value})` : value);
const byLane = ({ lanes }, laneAt) =>
  `<${Array.from({ length: lanes }, (_, at) => laneAt(at)).join()}>`;
const words = (text) => text.split(/\s+/);

/**
 * `sample` gives the types of the arguments `%a`, `%b`… and the lines of a body, of which the last is
 * measured. It gives nothing for a type that makes no sense in the row.
 */
export const ROWS = [];
const row = (name, columns, sample) => ROWS.push({ name, columns, sample });

// Arithmetic, with each kind of second operand that can make it cheaper.
const SECOND_OPERANDS = {
  constant: (t) => uniform(t, '3'),
  'power-of-two': (t) => uniform(t, '4'),
  'negated-power-of-two': (t) => uniform(t, '-4'),
  constants: (t) => t.lanes > 1 && byLane(t, (at) => `${t.element} ${at % 2 ? 3 : 5}`),
};
const binary = (opcode) => (t) => [[t.text, t.text], `${opcode} ${t.text} %a, %b`];
for (const opcode of words('add sub and or xor')) row(opcode, 'integer', binary(opcode));
for (const opcode of words('mul udiv sdiv urem srem shl lshr ashr')) {
  row(opcode, 'integer', binary(opcode));
  for (const [form, operandOf] of Object.entries(SECOND_OPERANDS)) {
    if (opcode.includes('sh') && form.includes('power')) continue;
    row(`${opcode} ${form}`, 'integer', (t) => {
      return (
        t.element !== 'i1' && operandOf(t) && [[t.text], `${opcode} ${t.text} %a, ${operandOf(t)}`]
      );
    });
  }
}
for (const opcode of words('shl lshr ashr')) {
  row(`${opcode} splat`, 'vector', (t) => {
    if (FLOATS.includes(t.element)) return undefined;
    return [
      [t.text, t.text],
      `%s = shufflevector ${t.text} %b, ${t.text} poison, ${shaped(t, 'i32')} zeroinitializer`,
      `${opcode} ${t.text} %a, %s`,
    ];
  });
}
for (const opcode of words('fadd fsub fmul fdiv frem')) row(opcode, 'float', binary(opcode));
row('fneg', 'float', (t) => [[t.text], `fneg ${t.text} %a`]);

for (const predicate of words('eq ne ugt uge ult ule sgt sge slt sle')) {
  const name = `icmp ${predicate}`;
  row(name, 'integer', binary(name));
  row(`${name} constant`, 'integer', (t) => [[t.text], `${name} ${t.text} %a, ${uniform(t, '1')}`]);
}
for (const predicate of words(
  'false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true',
)) {
  row(`fcmp ${predicate}`, 'float', binary(`fcmp ${predicate}`));
}
row('select', 'any', (t) => [
  [shaped(t, 'i1'), t.text, t.text],
  `select ${shaped(t, 'i1')} %a, ${t.text} %b, ${t.text} %c`,
]);
row('select compared', 'vector', (t) => [
  [t.text, t.text, t.text],
  `%s = ${FLOATS.includes(t.element) ? 'fcmp olt' : 'icmp sgt'} ${t.text} %a, %b`,
  `select ${shaped(t, 'i1')} %s, ${t.text} %b, ${t.text} %c`,
]);

// A cast has a row for each type of scalar that it starts from.
function castRows(opcode, sources, columns, fits = () => true) {
  for (const source of sources) {
    const applies = (t) =>
      fits(widthOf(source), widthOf(t.element)) &&
      (t.lanes === 1 || COLUMNS.vector.some(({ element }) => element === source));
    row(`${opcode} ${source}`, columns, (t) => {
      const from = shaped(t, source);
      const isIntrinsic = opcode.startsWith('llvm.');
      const line = isIntrinsic
        ? `call ${t.text} @${opcode}(${from} %a)`
        : `${opcode} ${from} %a to ${t.text}`;
      return applies(t) && [[from], line];
    });
    if (!/^([sz]ext|fpext|[su]itofp)$/.test(opcode)) continue;
    row(`${opcode} loaded ${source}`, columns, (t) => {
      const from = shaped(t, source);
      return (
        applies(t) && [['ptr'], `%v = load ${from}, ptr %a`, `${opcode} ${from} %v to ${t.text}`]
      );
    });
  }
}
for (const opcode of words('zext sext')) {
  castRows(opcode, INTEGERS.slice(0, -1), 'integer', (from, to) => from < to);
}
castRows('trunc', INTEGERS.slice(1), 'integer', (from, to) => from > to);
castRows('fpext', FLOATS.slice(0, -1), 'float', (from, to) => from < to);
castRows('fptrunc', FLOATS.slice(1), 'float', (from, to) => from > to);
for (const opcode of words('sitofp uitofp')) castRows(opcode, INTEGERS, 'float');
for (const opcode of words('fptosi fptoui')) castRows(opcode, FLOATS, 'integer');
for (const name of words('llvm.fptosi.sat llvm.fptoui.sat')) {
  castRows(name, ['float', 'double'], 'integer');
}
row('ptrtoint', 'integer', (t) => [
  [shaped(t, 'ptr')],
  `ptrtoint ${shaped(t, 'ptr')} %a to ${t.text}`,
]);
row('inttoptr', 'integer', (t) => [[t.text], `inttoptr ${t.text} %a to ${shaped(t, 'ptr')}`]);
const hasOtherShape = (t) => t.lanes > 1 || FLOATS.includes(t.text);
row('bitcast from integer', 'any', (t) => {
  return hasOtherShape(t) && [[`i${t.bits}`], `bitcast i${t.bits} %a to ${t.text}`];
});
row('bitcast to integer', 'any', (t) => {
  return hasOtherShape(t) && [[t.text], `bitcast ${t.text} %a to i${t.bits}`];
});
row('bitcast', 'vector', (t) => {
  const other = COLUMNS.vector.findLast((each) => each.bits === t.bits && each.text !== t.text);
  return other && [[other.text], `bitcast ${other.text} %a to ${t.text}`];
});
row('bitcast by lane', 'vector', (t) => {
  const twin = { float: 'i32', double: 'i64', i32: 'float', i64: 'double' }[t.element];
  return twin && [[shaped(t, twin)], `bitcast ${shaped(t, twin)} %a to ${t.text}`];
});

row('load', 'any', (t) => [['ptr'], `load ${t.text}, ptr %a`]);
row('store', 'any', (t) => [['ptr', t.text], `store ${t.text} %b, ptr %a`]);
row('store constant', 'any', (t) => [['ptr'], `store ${t.text} zeroinitializer, ptr %a`]);

for (const lane of [0, 1, 2, 3, 4, 5, 6, 7, 'variable']) {
  const index = lane === 'variable' ? 'i32 %b' : `i32 ${lane}`;
  const exists = (t) => lane === 'variable' || lane < t.lanes;
  row(`extractelement ${lane}`, 'vector', (t) => {
    return exists(t) && [[t.text, 'i32'], `extractelement ${t.text} %a, ${index}`];
  });
  row(`insertelement ${lane}`, 'vector', (t) => exists(t) && insertion(t, '%a', '%c', index));
}
row('insertelement first', 'vector', (t) => insertion(t, 'poison', '%c', 'i32 0'));
row('insertelement first loaded', 'vector', (t) => insertion(t, 'poison', '%v', 'i32 0'));
row('insertelement loaded', 'vector', (t) => insertion(t, '%a', '%v', 'i32 1'));

function insertion({ text, element }, vector, member, index) {
  return [
    [text, 'i32', element],
    `%v = load ${element}, ptr null`,
    `insertelement ${text} ${vector}, ${element} ${member}, ${index}`,
  ];
}

const SHUFFLES = {
  splat: () => 0,
  reverse: (at, lanes) => lanes - 1 - at,
  blend: (at, lanes) => (at % 2 ? at + lanes : at),
  'one-source': (at, lanes) => (lanes === 2 ? 1 : (at * 3 + 1) % lanes),
  'two-sources': (at, lanes) => ((at * 3 + 1) % lanes) + (at % 2 ? 0 : lanes),
};
for (const [form, sourceOf] of Object.entries(SHUFFLES)) {
  row(`shufflevector ${form}`, 'vector', (t) => {
    const mask = `${shaped(t, 'i32')} ${byLane(t, (at) => `i32 ${sourceOf(at, t.lanes)}`)}`;
    return [[t.text, t.text], `shufflevector ${t.text} %a, ${t.text} %b, ${mask}`];
  });
}

/** In `args`, a letter is an argument of the column's type, and a number a constant of it. */
function intrinsicRows(names, columns, args, { form = '', result = (t) => t.text } = {}) {
  for (const name of words(names)) {
    row(`llvm.${name} ${form}`.trim(), columns, (t) => {
      if (name === 'bswap' && widthOf(t.element) % 16 !== 0) return undefined;
      if (name.startsWith('vector.') && name.includes('.f') !== FLOATS.includes(t.element)) {
        return undefined;
      }
      const list = args.map((arg) => {
        if (arg.includes(' ')) return arg;
        return `${t.text} ${/\d/.test(arg) ? uniform(t, arg) : `%${arg}`}`;
      });
      return [[t.text, t.text, t.text], `call ${result(t)} @llvm.${name}(${list.join()})`];
    });
  }
}
intrinsicRows('ctpop bswap bitreverse', 'integer', ['a']);
intrinsicRows('abs ctlz cttz', 'integer', ['a', 'i1 false']);
intrinsicRows('ctlz cttz', 'integer', ['a', 'i1 true'], { form: 'nonzero' });
intrinsicRows('smin smax umin umax sadd.sat ssub.sat uadd.sat usub.sat', 'integer', ['a', 'b']);
intrinsicRows('scmp ucmp', 'integer', ['a', 'b'], { result: (t) => shaped(t, 'i32') });
for (const name of words('sadd uadd ssub usub smul umul')) {
  const result = (t) => `{ ${t.text}, ${shaped(t, 'i1')} }`;
  intrinsicRows(`${name}.with.overflow`, 'integer', ['a', 'b'], { result });
}
intrinsicRows('fshl fshr', 'integer', ['a', 'b', 'c']);
intrinsicRows('fshl fshr', 'integer', ['a', 'b', '1'], { form: 'constant' });
intrinsicRows('fshl fshr', 'integer', ['a', 'a', 'c'], { form: 'rotate' });
intrinsicRows('fshl fshr', 'integer', ['a', 'a', '1'], { form: 'rotate constant' });
intrinsicRows(
  `fabs sqrt floor ceil trunc round roundeven rint nearbyint canonicalize exp exp2 exp10 log log2 log10
   sin cos tan asin acos atan sinh cosh tanh`,
  'float',
  ['a'],
);
intrinsicRows('copysign minnum maxnum minimum maximum minimumnum maximumnum pow atan2', 'float', [
  'a',
  'b',
]);
intrinsicRows('fma fmuladd', 'float', ['a', 'b', 'c']);
intrinsicRows('lround llround lrint llrint', 'float', ['a'], { result: (t) => shaped(t, 'i64') });
intrinsicRows('is.fpclass', 'float', ['a', 'i32 519'], { result: (t) => shaped(t, 'i1') });
for (const name of words('add mul and or xor smin smax umin umax fmin fmax')) {
  intrinsicRows(`vector.reduce.${name}`, 'vector', ['a'], { result: (t) => t.element });
}

// What has no type to speak of.
row('llvm.memcpy', 'none', () => [
  ['ptr', 'ptr', 'i64'],
  'call void @llvm.memcpy(ptr %a, ptr %b, i64 %c, i1 false)',
]);
row('insertvalue', 'none', () => [['{ i8 }', 'i8'], 'insertvalue { i8 } %a, i8 %b, 0']);
row('phi', 'none', () => [[], 'br label %next', 'next: phi i8 [ 0, %0 ]']);
row('br', 'none', () => [[], 'br label %end']);
