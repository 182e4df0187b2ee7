/** The verdicts on the rules of the user's pass. They are proved one by one, and each text once. */
import { create } from 'zustand';
import type { RuleReview } from '../../workers/check/protocol';
import { RuleClient } from '../../workers/client/rule-client';
import type { WrittenRule } from '../../workers/engine/protocol';
import { useResults } from '../results';

export interface ReviewedRule extends WrittenRule {
  /** Absent until it is known. */
  readonly review?: RuleReview;
}

export const useRuleReviews = create<{ readonly rules: readonly ReviewedRule[] }>(() => ({
  rules: [],
}));

const NO_WORKER: RuleReview = { kind: 'unknown', sentence: 'The prover could not be started.' };

const client = new RuleClient();
const reviews = new Map<string, RuleReview>();
/** The rule that is being proved. */
let job: { readonly text: string } | undefined;

function update(): void {
  const written = useResults.getState().catalog?.rules ?? [];
  const rules = written.map((rule) => ({ ...rule, review: reviews.get(rule.text) }));
  useRuleReviews.setState({ rules });
  if (written.some(({ text }) => text === job?.text)) return;
  if (job) client.stop();
  const next = rules.find(({ review }) => !review);
  job = next && { text: next.text };
  if (job) void prove(job);
}

async function prove(own: { readonly text: string }): Promise<void> {
  const review = await client.review(own.text);
  if (job !== own) return;
  reviews.set(own.text, review ?? NO_WORKER);
  job = undefined;
  update();
}

useResults.subscribe(({ catalog }, previous) => catalog !== previous.catalog && update());
update();
