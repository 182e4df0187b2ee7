/** The verdict on a rule that a user has written, in the rule's own terms. */
import { parseRules } from '../../core/rules';
import type { Solver } from '../solver';
import type { Counterexample, Side } from '../verdict';
import { proveRule } from '.';

export interface RuleReview {
  readonly kind: 'proved' | 'counterexample' | 'unknown';
  readonly sentence: string;
}

/** `text` is one rule, with no placeholder left in it. */
export async function reviewRule(text: string, solve: Solver): Promise<RuleReview> {
  const verdict = await proveRule(parseRules(text)[0], solve, { triesWidest: true });
  switch (verdict.kind) {
    case 'proved':
      return { kind: 'proved', sentence: `Proved ${verdict.detail}.` };
    case 'counterexample':
      return { kind: 'counterexample', sentence: refutation(verdict.example, verdict.types) };
    case 'never applies':
      return { kind: 'unknown', sentence: `It seems never to apply: ${verdict.detail}.` };
    default:
      return { kind: 'unknown', sentence: `Not proved: ${verdict.detail}.` };
  }
}

/** "Wrong for i8 with x = -1 and C = 2: the left side is 0, but the right side is -1." */
function refutation({ args, source, target }: Counterexample, types: string): string {
  const values = new Map(args.map(({ name, text }) => [name.slice(1), text]));
  const facts = [...values].flatMap(([name, text]) => {
    const [, subject] = /^(.*)\.is\.poison$/.exec(name) ?? [];
    if (subject) return text === 'true' && !values.has(subject) ? `${subject} = poison` : [];
    return `${name} = ${values.get(`${name}.is.poison`) === 'true' ? 'poison' : text}`;
  });
  const given = facts.length > 0 ? ` with ${facts.join(', ')}` : '';
  return `Wrong for ${types}${given}: the left side ${outcomeOf(source)}, but the right side ${outcomeOf(target)}.`;
}

function outcomeOf({ story }: Side): string {
  const returned = story.find((line) => line.startsWith('returns '));
  return returned?.replace('returns', 'is') ?? 'has undefined behaviour';
}
