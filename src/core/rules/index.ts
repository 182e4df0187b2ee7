/**
 * Rules: rewrites written as equations. One line is the code, the reason on screen and the theorem
 * that a test hands to the prover.
 *
 *   x * C = x << log2(C)        if C is a power of two
 *   ~{x & y} = ~x | ~y
 *
 * Both sides are formulas (`core/pattern/pattern.ts`). A line that starts with `=`, `if`, `and`,
 * `unless` or `where` goes on with the rule above it, and `//` starts a comment.
 *
 * On the left:
 *
 *   {x + y}            the operation has no other use, so the rewrite makes it dead
 *   it                 the whole left side, for conditions
 *   C  F               have no lanes of poison here; `S` is a `C` that may, and so may `K` and literals
 *   x +[in order] y    operands that commute are otherwise tried both ways
 *   a &&[commuted] b   a `select` does not commute, as it stops poison from `b`, unless so marked
 *   (x <s 0) ?[commuted] a : b   also the opposite comparison with the arms exchanged: `(x >s -1) ? b : a`
 *
 * On the right, an operation on constants is folded, lane by lane. Any other is a new instruction,
 * and they are made from left to right. Only a name such as `t` reuses one that was matched.
 *
 *   x +[nsw] y                 always has the flag
 *   x +[nsw?] y                has it if every operation on the left that could have it does
 *   x +[nuw if t has nuw] y    has it on a condition; commas part the items
 *   x fadd y                   takes the fast-math flags of `it`; also `[fast?]` and `[]`
 *   x fadd[flags of t u] y     takes those that both have; also `flags of t but nsz`, `nnan of t`
 *   x <u[in order] y           is otherwise turned round if the comparison on the left matched so
 *   umin[in place](x, y)       edits `it`, which so keeps its attributes and metadata
 *   zext(x to y)               a cast to the type of `y`, or `to i8`, where nothing else tells the type
 *   zfit(x)  sfit(x)           extends or truncates, as the types require
 *   width(x)                   the number of bits in the type of `x`
 *   a | b where b = …, a = …   shares parts, and makes them in this order
 *
 * Conditions are joined by `and`. One is any of these, and holds if irlab can show that it does:
 *
 *   C1 <u C2   (x & C) == 0    a comparison: exact for constants, by known bits for other values
 *   t has nsw                  a flag of a matched operation
 *   x + y is nsw               that operation could have the flag; also `nuw`, `exact`, `disjoint`
 *   C is a power of two        a phrase of `vocabulary.ts`, which `is not` turns round
 *   t has one use              also `a and b have one use`, `either a or b has one use`
 *   either A or B
 *   unless A                   the rule gives way where `A` is known
 *
 * A rule does not apply where its right side would be ill-typed, or a number does not fit its type.
 * For a family of rules, see `templates.ts`.
 */
import { PatternError } from '../pattern/pattern';
import { RuleReader } from './reader';
import type { Rule, Vocabulary } from './rule';
import { expandLines, type RuleLine } from './templates';
import { BASIC_VOCABULARY } from './vocabulary';

export class RuleError extends Error {
  /** `source` is the first line of the rule, as it is written. */
  constructor(
    problem: string,
    readonly source: string,
  ) {
    super(`in the rule '${source}', ${problem}`);
  }
}

/** `vocabularies` add phrases and functions to the basic ones. Throws {@link RuleError}. */
export function parseRules(text: string, ...vocabularies: readonly Vocabulary[]): Rule[] {
  return listRules(text, ...vocabularies).map(({ read }) => read());
}

/** There are thousands of rules, and a run needs only those of the operators that it meets. */
export interface UnreadRule {
  readonly text: string;
  /** Reads it the first time. Throws {@link RuleError}. */
  readonly read: () => Rule;
}

export function listRules(text: string, ...vocabularies: readonly Vocabulary[]): UnreadRule[] {
  const all = [...vocabularies, BASIC_VOCABULARY];
  return expandLines(text, (problem, source) => new RuleError(problem, source)).map((line) => {
    let rule: Rule | undefined;
    return { text: line.text, read: () => (rule ??= readRule(line, all)) };
  });
}

function readRule({ text, source }: RuleLine, vocabularies: readonly Vocabulary[]): Rule {
  try {
    return new RuleReader(text, vocabularies).rule(source);
  } catch (error) {
    throw error instanceof PatternError ? new RuleError(error.message, source) : error;
  }
}
