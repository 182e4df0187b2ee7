/** Functions of one random instruction, `%r` or a store, with what it needs around it. */
import type { Random } from '../../../src/core/support/random';

export const SUPPORT = `
  @near = dso_local global [4096 x i8] zeroinitializer
  @far = external global [4096 x i8]
  declare double @pow(double, double)
  declare double @cbrt(double)`;

const WIDTHS = [1, 8, 8, 16, 16, 32, 32, 32, 64, 64, 64, 128, 3, 24, 40];
const FLOATS = { half: 16, float: 32, double: 64, fp128: 128 };
const words = (text: string) => text.split(/\s+/);

/** Gives the types of `%a`, `%b` and `%c`, and the body. */
type Sample = (kit: Kit) => [types: string[], body: string];

class Kit {
  readonly lanes: number;

  constructor(readonly random: Random) {
    this.lanes = random.chance(0.25) ? random.pick([2, 4, 4, 8, 16]) : 1;
  }

  word(list: string) {
    return this.random.pick(words(list));
  }

  shaped(scalar: string) {
    return this.lanes > 1 ? `<${this.lanes} x ${scalar}>` : scalar;
  }

  width() {
    return this.random.pick(this.lanes > 1 ? [8, 16, 32, 64] : WIDTHS);
  }

  float() {
    return this.word(this.lanes > 1 ? 'float double' : 'half float float double double fp128');
  }

  /** `%b`, or a constant. */
  operand(width: number) {
    if (width < 8 || this.random.chance(0.5)) return '%b';
    const number = this.word('2 3 5 7 4 16 -8');
    return this.lanes > 1 ? `splat (i${width} ${number})` : number;
  }
}

function cast(kit: Kit, opcode: string, from: string, to: string): ReturnType<Sample> {
  const [source, result] = [from, to].map((scalar) => kit.shaped(scalar));
  const operand = kit.word('%a %a %loaded');
  const user =
    kit.random.chance(0.3) && /^i\d\d/.test(result) ? `shl ${result} %r, 2` : `freeze ${result} %r`;
  return [
    [source],
    `%loaded = load ${source}, ptr %p\n%r = ${opcode} ${source} ${operand} to ${result}\n${user}`,
  ];
}

const SAMPLES: Sample[] = [
  (kit) => {
    const width = kit.width();
    const type = kit.shaped(`i${width}`);
    const opcode = kit.word('add sub mul and or xor shl lshr ashr udiv sdiv urem srem');
    return [[type, type], `%r = ${opcode} ${type} %a, ${kit.operand(width)}`];
  },
  (kit) => {
    const type = kit.shaped(kit.float());
    return [[type, type], `%r = ${kit.word('fadd fsub fmul fdiv frem')} ${type} %a, %b`];
  },
  (kit) => {
    const width = kit.width();
    const type = kit.shaped(`i${width}`);
    const predicate = kit.word('eq ne ult ule ugt uge slt sle sgt sge');
    const operands = kit.random.chance(0.3)
      ? '%masked, zeroinitializer'
      : `%a, ${kit.operand(width)}`;
    return [
      [type, type],
      `%masked = and ${type} %a, %b\n%r = icmp ${predicate} ${type} ${operands}`,
    ];
  },
  (kit) => {
    const type = kit.shaped(kit.float());
    return [
      [type, type],
      `%r = fcmp ${kit.word('oeq one olt oge ord uno ueq une ult')} ${type} %a, %b`,
    ];
  },
  (kit) => {
    const type = kit.shaped(kit.random.pick([`i${kit.width()}`, kit.float(), 'ptr']));
    const condition = kit.shaped('i1');
    return [[condition, type, type], `%r = select ${condition} %a, ${type} %b, ${type} %c`];
  },
  (kit) => {
    const [from, to] = [kit.width(), kit.width()];
    const opcode = from === to ? 'bitcast' : from > to ? 'trunc' : kit.word('zext sext');
    return cast(kit, opcode, `i${from}`, `i${to}`);
  },
  (kit) => {
    const [integer, float, other] = [`i${kit.width()}`, kit.float(), kit.float()];
    const [from, to] = [float, other].map((name) => FLOATS[name as keyof typeof FLOATS]);
    return kit.random.pick([
      () => cast(kit, kit.word('sitofp uitofp'), integer, float),
      () => cast(kit, kit.word('fptosi fptoui'), float, integer),
      () => cast(kit, from === to ? 'bitcast' : from > to ? 'fptrunc' : 'fpext', float, other),
      () => cast(kit, 'bitcast', float, `i${from}`),
      () => cast(kit, 'ptrtoint', 'ptr', integer),
      () => cast(kit, 'inttoptr', integer, 'ptr'),
    ])();
  },
  (kit) => {
    const element = kit.random.pick([
      'i8',
      'i16',
      'i32',
      'i64',
      '[3 x i8]',
      '[4 x i32]',
      '[9 x i8]',
    ]);
    const index = () => `i64 ${kit.word('%a %a 0 0 1 3 -1 -40 500 5000 3000000000')}`;
    const base = kit.word('%p %p %p @near @far');
    const access = kit.random.pick([`load i${kit.width()}, ptr %r`, 'store i32 0, ptr %r', '']);
    return [
      ['i64'],
      `%r = getelementptr [8 x ${element}], ptr ${base}, ${index()}, ${index()}\n${access}`,
    ];
  },
  (kit) => {
    const type = kit.shaped(kit.random.pick([`i${kit.width()}`, kit.float(), 'ptr']));
    const value = kit.word('%a zeroinitializer');
    return [[type], `%r = load ${type}, ptr %p\nstore ${type} ${value}, ptr %p`];
  },
  (kit) => {
    const width = kit.width();
    const [type, bit] = [kit.shaped(`i${width}`), kit.shaped('i1')];
    const [a, b] = [`${type} %a`, `${type} %b`];
    const shift = `${type} ${kit.operand(width)}`;
    const call = kit.random.pick([
      `${type} @llvm.${kit.word('smin smax umin umax uadd.sat ssub.sat')}(${a}, ${b})`,
      `${type} @llvm.${kit.word('ctlz cttz abs')}(${a}, i1 ${kit.word('true false')})`,
      `${type} @llvm.${kit.word(width % 16 ? 'ctpop' : 'ctpop bswap bitreverse')}(${a})`,
      `${type} @llvm.${kit.word('fshl fshr')}(${a}, ${kit.random.pick([a, b])}, ${shift})`,
      `{ ${type}, ${bit} } @llvm.${kit.word('sadd usub umul smul')}.with.overflow(${a}, ${b})`,
    ]);
    return [[type, type], `%r = call ${call}`];
  },
  (kit) => {
    const type = kit.shaped(kit.float());
    const [name, count] = kit.random.pick([
      [kit.word('fabs sqrt floor trunc rint sin exp log'), 1],
      [kit.word('minnum maximum copysign pow'), 2],
      [kit.word('fma fmuladd'), 3],
    ] as const);
    const args = ['%a', '%b', '%c'].slice(0, count).map((arg) => `${type} ${arg}`);
    return [[type, type, type], `%r = call ${type} @llvm.${name}(${args.join()})`];
  },
  (kit) => {
    const element = kit.word('i8 i16 i32 float');
    const [type, lane] = [`<4 x ${element}>`, `i32 ${kit.word('0 1 3 %c')}`];
    const line = kit.random.pick([
      `extractelement ${type} %a, ${lane}`,
      `insertelement ${type} %a, ${element} %b, ${lane}`,
      `shufflevector ${type} %a, ${type} poison, <4 x i32> zeroinitializer`,
      `shufflevector ${type} %a, ${type} poison, <4 x i32> <i32 3, i32 2, i32 1, i32 0>`,
      `shufflevector ${type} %a, ${type} %a, <4 x i32> <i32 0, i32 5, i32 6, i32 3>`,
      `shufflevector ${type} %a, ${type} poison, <2 x i32> <i32 1, i32 2>`,
    ]);
    return [[type, element, 'i32'], `%r = ${line}`];
  },
  (kit) => [
    ['double', 'i1', 'i32'],
    kit.random.pick([
      '%r = call double @pow(double %a, double %a)',
      '%r = call double @cbrt(double %a)',
      '%r = call i8 %p(i1 %b, i32 %c)',
      '%r = call i1 @llvm.is.constant(i32 %c)',
      '%r = call i32 @llvm.expect(i32 %c, i32 0)',
      '%r = select i1 %b, i1 %b, i1 false',
      '%r = alloca i8, i32 %c',
      '%r = alloca i8',
      '%r = insertvalue { i1, i8 } poison, i1 %b, 0',
      '%r = icmp eq ptr %p, null',
      '%m = fmul double %a, %a\n%r = fneg double %m',
      'br label %next\nnext: %r = phi i1 [ %b, %0 ]',
    ]),
  ],
];

export function randomFunction(name: string, attributes: string, random: Random) {
  const [types, body] = random.pick(SAMPLES)(new Kit(random));
  const list = types.map((type, at) => `${type} %${'abc'[at]}`);
  return `define void @${name}(ptr %p, ${list.join()}) ${attributes} {\n${body}\nret void }`;
}
