/** Terms as the text that the solver reads. */
import { encodeFloat, type FloatFormat } from '../../../core/numeric/float';
import { QUIET_NAN } from '../../../core/numeric/float-arithmetic';
import { signedMax, signedMin } from '../../../core/numeric/integer';
import { floatPartsOf } from './floats';
import { isConstant, subterms, type Term } from './term';

const FLOAT_OPERATORS: Readonly<Record<string, string>> = {
  fadd: 'fp.add RNE',
  fmul: 'fp.mul RNE',
  fdiv: 'fp.div RNE',
  fma: 'fp.fma RNE',
  sqrt: 'fp.sqrt RNE',
  floor: 'fp.roundToIntegral RTN',
  ceil: 'fp.roundToIntegral RTP',
  trunc: 'fp.roundToIntegral RTZ',
  round: 'fp.roundToIntegral RNA',
  roundeven: 'fp.roundToIntegral RNE',
};

const sortOf = ({ width }: Term): string => (width === 0 ? 'Bool' : `(_ BitVec ${width})`);
const literal = (value: bigint, width: number): string => `(_ bv${value} ${width})`;

export function nameOf(term: Term): string {
  if (!isConstant(term)) return `t${term.id}`;
  return term.width === 0 ? `${term.value === 1n}` : literal(term.value, term.width);
}

function toFloat({ exponentBits, fractionBits }: FloatFormat, name = 'to_fp'): string {
  return `(_ ${name} ${exponentBits} ${fractionBits + 1})`;
}

function floatText(term: Term): string {
  const [operator, format, from] = floatPartsOf(term);
  const given = term.args.map(nameOf);
  const floats = given.map((bits) => `(${toFloat(from ?? format)} ${bits})`).join(' ');
  if (operator === 'fptoi') {
    // Spare bits keep the conversion, which is unspecified out of range, away from the edge.
    return `((_ extract ${term.width - 1} 0) ((_ fp.to_sbv ${term.width + 2}) RTZ ${floats}))`;
  }
  let result = `(${FLOAT_OPERATORS[operator]} ${floats})`;
  if (operator === 'convert') result = `(${toFloat(format)} RNE ${floats})`;
  if (operator === 'sitofp') result = `(${toFloat(format)} RNE ${given[0]})`;
  if (operator === 'uitofp') result = `(${toFloat(format, 'to_fp_unsigned')} RNE ${given[0]})`;
  const nan = literal(encodeFloat(format, QUIET_NAN), format.width);
  return `(let ((r ${result})) (ite (fp.isNaN r) ${nan} (fp.to_ieee_bv r)))`;
}

/** The definitions of some terms, with a declaration of each variable and function in them. */
export class Script {
  private readonly lines: string[] = [];
  private readonly functions = new Map<string, string>();
  /** The variables and applications whose values make a model. */
  readonly leaves: Term[] = [];
  hasFloats = false;
  /** About how many gates it comes to. */
  weight = 1000;
  readonly hasQuantifiers: boolean;

  /**
   * The terms that `isOpaque` accepts become variables. So does each application of an unknown
   * function, unless there are quantifiers: `congruence.ts` says which of them are equal.
   */
  constructor(
    formula: Term,
    private readonly isOpaque: (term: Term) => boolean,
  ) {
    const terms = subterms([formula]);
    this.hasQuantifiers = terms.some(({ op }) => op === 'forall');
    for (const term of terms) {
      if (isConstant(term)) continue;
      const [name, sort] = [nameOf(term), sortOf(term)];
      if (!this.isVariable(term)) this.weight += gatesOf(term);
      if (term.op === 'unknown' || this.isVariable(term)) this.leaves.push(term);
      this.lines.push(
        this.isVariable(term)
          ? `(declare-const ${name} ${sort})`
          : `(define-fun ${name} () ${sort} ${this.textOf(term)})`,
      );
    }
    this.lines.push(`(assert ${nameOf(formula)})`);
  }

  get text(): string {
    return this.lines.join('\n');
  }

  private isVariable(term: Term): boolean {
    if (term.op === 'unknown') return term.args.length === 0 || !this.hasQuantifiers;
    return term.op === 'choice' || this.isOpaque(term);
  }

  private textOf(term: Term): string {
    const { op, width, value } = term;
    const args = term.args.map(nameOf).join(' ');
    if (op === 'unknown') return `(${this.functionFor(term)} ${args})`;
    switch (op) {
      case 'forall':
        return this.quantified(term);
      case 'extract':
        return `((_ extract ${Number(value) + width - 1} ${value}) ${args})`;
      case 'sext':
        return `((_ sign_extend ${width - term.args[0].width}) ${args})`;
      case 'fneg':
        return `(bvxor ${args} ${literal(signedMin(width), width)})`;
      case 'fabs':
        return `(bvand ${args} ${literal(signedMax(width), width)})`;
      case 'nan':
        return args;
      case 'float':
        this.hasFloats = true;
        return floatText(term);
      default:
        return `(${op} ${args})`;
    }
  }

  private functionFor(term: Term): string {
    const signature = `(${term.args.map(sortOf).join(' ')}) ${sortOf(term)}`;
    const key = `${term.name} ${signature}`;
    let name = this.functions.get(key);
    if (!name) {
      this.functions.set(key, (name = `f${this.functions.size}`));
      this.lines.push(`(declare-fun ${name} ${signature})`);
    }
    return name;
  }

  /** The terms that depend on a bound variable are defined again inside its quantifier. */
  private quantified({ args: [body, ...variables] }: Term): string {
    const dependent = new Set(variables);
    for (const term of subterms([body])) {
      if (!this.isVariable(term) && term.args.some((arg) => dependent.has(arg)))
        dependent.add(term);
    }
    const local = [...dependent].filter((term) => !this.isVariable(term));
    const lets = local.map((term) => `(let ((${nameOf(term)} ${this.textOf(term)})) `).join('');
    const binders = variables.map((variable) => `(${nameOf(variable)} ${sortOf(variable)})`);
    return `(forall (${binders.join(' ')}) ${lets}${nameOf(body)}${')'.repeat(local.length)})`;
  }
}

function gatesOf({ op, args, name }: Term): number {
  const width = Math.max(1, ...args.slice(0, 2).map((arg) => arg.width));
  if (op === 'float') return (/^(fmul|fdiv|fma|sqrt)/.test(name) ? 60 : 20) * width * width;
  if (/div|rem|mulo/.test(op) || (op === 'bvmul' && !isConstant(args[0]))) return 8 * width * width;
  return op === 'extract' || op === 'concat' ? 1 : width * args.length;
}
