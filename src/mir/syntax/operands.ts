import { FLOAT_FORMATS } from '../../core/numeric/float';
import { FLOAT_PREDICATES } from '../../core/numeric/float-arithmetic';
import { readFloatLiteral } from '../../core/numeric/float-text';
import { INTEGER_PREDICATES, wrap } from '../../core/numeric/integer';
import { present } from '../../core/support/invariant';
import { floatOperand } from '../floats';
import type { MachineBlock, MachineFunction } from '../function';
import type { Operand, Register } from '../instruction';
import { pointer, scalar, vector, type LowLevelType } from '../types';
import type { Scanner } from './scanner';

/** LLVM's own limit on both the bits of a scalar and the lanes of a vector. */
const MAX_SIZE = 65_535;

const FLAGS = 'implicit(?:-def)?|def|dead|killed|undef|internal|early-clobber|debug-use|renamable';
const REGISTER_FLAG = new RegExp(`(?:${FLAGS})(?=\\s+[%$_a-z])`, 'y');
const VIRTUAL = /%(?!(?:bb|ir|ir-block|stack|fixed-stack|const|jump-table|subreg)\.)([\w$-]+)/y;
const FLOAT_TYPE = /(half|bfloat|float|double|x86_fp80|fp128|ppc_fp128)(?= )/y;
const FLOAT_LITERAL = /0x[HRKLM]?[\da-fA-F]+|[-+]?\d+\.\d*(?:[eE][-+]?\d+)?/y;
const PHYSICAL = /\$(\w+)|_\b/y;

/** Reads operands, and keeps track of the registers and blocks that they name. */
export class OperandParser {
  /** Each with where it was first named. */
  readonly registers = new Map<string, { register: Register; offset: number }>();
  readonly blocks = new Map<number, { block: MachineBlock; offset: number }>();
  private readonly hasBank = new Set<Register>();

  constructor(
    private readonly scanner: Scanner,
    private readonly fn: MachineFunction,
  ) {}

  get isAtRegister(): boolean {
    return [VIRTUAL, PHYSICAL, REGISTER_FLAG].some((pattern) => this.scanner.peek(pattern));
  }

  operand(): Operand {
    const { scanner } = this;
    if (this.isAtRegister) return this.register();
    if (scanner.peek(/%bb\./y)) return { kind: 'block', block: this.blockReference() };
    const immediate = scanner.take(/-?\d+(?![\w.])/y);
    if (immediate) return { kind: 'immediate', value: BigInt(immediate[0]) };
    if (scanner.peek(/i\d+\b/y)) return this.constant();
    if (scanner.peek(/(int|float)pred\b/y)) return this.predicate();
    if (scanner.peek(FLOAT_TYPE)) return this.float();
    const text = scanner.takeBalanced();
    return text === '' ? scanner.fail('expected an operand') : { kind: 'other', text };
  }

  register(): Operand {
    const { scanner } = this;
    const words = [];
    for (let flag = scanner.take(REGISTER_FLAG); flag; flag = scanner.take(REGISTER_FLAG)) {
      words.push(flag[0]);
    }
    const flags = words.join(' ');
    const offset = scanner.skipSpace();
    const physical = scanner.take(PHYSICAL);
    if (physical) return { kind: 'physical', name: physical[1] ?? 'noreg', flags, tie: this.tie() };

    const register = this.registerNamed(scanner.expect(VIRTUAL, 'a register')[1], offset);
    const part = scanner.take(/\.\w+/y)?.[0];
    if (scanner.take(/:(?!:)/y)) {
      this.setBank(register, scanner.expect(/\w+/y, "a register class, a bank or '_'")[0], offset);
    }
    const tie = this.tie();
    if (scanner.take(/\(/y)) this.setType(register, offset);
    return { kind: 'virtual', register, flags, part, tie };
  }

  registerNamed(name: string, offset: number): Register {
    const known = this.registers.get(name);
    if (known) return known.register;
    const register = this.fn.createRegister(undefined, name);
    this.registers.set(name, { register, offset });
    return register;
  }

  setBank(register: Register, bank: string, offset: number): void {
    if (this.hasBank.has(register) && register.bank !== bank) {
      const message = `%${register.name} is in '${bank}' here, but in '${register.bank}' earlier`;
      this.scanner.fail(message, offset);
    }
    this.hasBank.add(register);
    register.bank = bank;
  }

  blockReference(): MachineBlock {
    const offset = this.scanner.skipSpace();
    const [, number] = this.scanner.expect(/%bb\.(\d+)[\w.$-]*/y, 'a block such as %bb.1');
    return this.blockNumbered(Number(number), offset);
  }

  blockNumbered(number: number, offset: number): MachineBlock {
    const entry = this.blocks.get(number) ?? { block: this.fn.createBlock(number), offset };
    this.blocks.set(number, entry);
    return entry.block;
  }

  private tie(): string | undefined {
    return this.scanner.take(/\(tied-def \d+\)/y)?.[0];
  }

  private setType(register: Register, offset: number): void {
    const type = this.type();
    this.scanner.expect(/\)/y, "')' after the type");
    const earlier = register.declaredType ?? type;
    if (earlier !== type) {
      const message = `%${register.name} is ${type.text} here, but ${earlier.text} earlier`;
      this.scanner.fail(message, offset);
    }
    register.declaredType = type;
  }

  type(): LowLevelType {
    const { scanner } = this;
    if (!scanner.take(/</y)) return this.elementType();
    if (scanner.peek(/vscale/y)) scanner.fail('irlab does not cover scalable vectors');
    const lanes = this.size(/(\d+)/y, 2, 'the number of lanes');
    scanner.expect(/x/y, "'x', as in <2 x s16>");
    const element = this.elementType();
    scanner.expect(/>/y, "'>' to close the vector type");
    return vector(lanes, element);
  }

  private elementType(): LowLevelType {
    const space = this.scanner.take(/p(\d+)/y)?.[1];
    if (space) return pointer(Number(space), this.fn.target.pointerBits(Number(space)));
    if (!this.scanner.peek(/s\d/y)) this.scanner.fail('expected a type: s32, p1 or <2 x s16>');
    return scalar(this.size(/s(\d+)/y, 1, 'the number of bits'));
  }

  private size(pattern: RegExp, least: number, what: string): number {
    const offset = this.scanner.skipSpace();
    const size = Number(this.scanner.expect(pattern, what)[1]);
    if (size >= least && size <= MAX_SIZE) return size;
    return this.scanner.fail(`${what} must be from ${least} to ${MAX_SIZE}`, offset);
  }

  private constant(): Operand {
    const width = this.size(/i(\d+)/y, 1, 'the number of bits');
    const [text] = this.scanner.expect(/-?\d+\b|true|false/y, 'an integer');
    const value = /\d/.test(text) ? BigInt(text) : BigInt(text === 'true');
    return { kind: 'constant', width, value: wrap(value, width) };
  }

  private float(): Operand {
    const { scanner } = this;
    const [name] = scanner.expect(FLOAT_TYPE, 'a float type');
    const format = present(
      Object.values(FLOAT_FORMATS).find((each) => each.name === name),
      'a format',
    );
    const offset = scanner.skipSpace();
    const [literal] = scanner.expect(FLOAT_LITERAL, 'a number such as 1.0');
    const bits = readFloatLiteral(literal, format);
    if (bits === undefined) return scanner.fail(`a ${name} cannot hold ${literal} exactly`, offset);
    return floatOperand(format, bits);
  }

  private predicate(): Operand {
    const offset = this.scanner.skipSpace();
    const pattern = /(int|float)pred *\( *(\w+) *\)/y;
    const [, family, predicate] = this.scanner.expect(pattern, 'a predicate such as intpred(eq)');
    const known: readonly string[] = family === 'int' ? INTEGER_PREDICATES : FLOAT_PREDICATES;
    if (!known.includes(predicate)) {
      this.scanner.fail(`'${predicate}' is not one of the predicates ${known.join(', ')}`, offset);
    }
    return { kind: 'predicate', predicate, isFloat: family === 'float' };
  }
}
