/** The conditions of `XFAIL:`, `REQUIRES:` and `UNSUPPORTED:` lines, such as `a && !(b || c)`. */
import { ToolError } from '../tool';

/** irlab reads IR for any target, and has none of the features of a build or of a host system. */
const AVAILABLE = /^(\*|true|\w+-registered-target)$/;

const TOKEN = /&&|\|\||(?:\{\{.*?\}\}|[-+=.*\w])+|\S/g;
const MAX_TOKENS = 500;

export function conditionsIn(list: string): string[] {
  return list
    .split(',')
    .map((condition) => condition.trim())
    .filter(Boolean);
}

/** Throws {@link ToolError} if a condition is malformed. */
export function anyHolds(list: string, features: readonly string[]): boolean {
  return conditionsIn(list).some((condition) => holds(condition, features));
}

function holds(condition: string, features: readonly string[]): boolean {
  const tokens = Array.from(condition.matchAll(TOKEN), ([token]) => token).reverse();
  const malformed = new ToolError(`cannot make sense of the condition '${condition}'`);
  const accept = (token: string): boolean => tokens.at(-1) === token && tokens.pop() === token;

  function separated(operator: string, read: () => boolean): boolean[] {
    const values = [read()];
    while (accept(operator)) values.push(read());
    return values;
  }
  const conjunction = (): boolean => separated('&&', operand).every(Boolean);
  const disjunction = (): boolean => separated('||', conjunction).some(Boolean);

  function operand(): boolean {
    if (accept('!')) return !operand();
    if (accept('(')) {
      const value = disjunction();
      if (!accept(')')) throw malformed;
      return value;
    }
    const feature = tokens.pop() ?? '';
    if (!/^[\w{*]/.test(feature)) throw malformed;
    return AVAILABLE.test(feature) || features.includes(feature);
  }

  if (tokens.length > MAX_TOKENS) throw malformed;
  const value = disjunction();
  if (tokens.length > 0) throw malformed;
  return value;
}
