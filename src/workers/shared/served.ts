/** Runs the programs of `irlab serve -opt=PROGRAM`, by asking the server. */
import { looksLikeMir } from '../../core/support/looks-like-mir';
import { ENDPOINT, type ProgramResult, type RunProgram } from '../../tools/llvm/protocol';
import { ToolError } from '../../tools/tool';
import type { Access } from '../build/protocol';
import { flagWords } from './command';

/** To end the worker ends its requests, and with them the programs. */
export function servedHost({ site, token }: Access): { readonly runProgram: RunProgram } {
  return {
    async runProgram({ command, input, seconds }) {
      const response = await fetch(new URL(`${ENDPOINT}/run`, site), {
        method: 'POST',
        headers: { Authorization: `Bearer ${token}` },
        body: JSON.stringify({ command, input, seconds }),
      }).catch(() => undefined);
      const answer: unknown = await response?.json().catch(() => undefined);
      if (response?.ok && answer) return answer as ProgramResult;
      const { error } = (answer ?? {}) as { error?: string };
      throw new ToolError(error ?? "'irlab serve -opt=PROGRAM' does not answer: start it again");
    },
  };
}

/** The bar may have a pipeline on several lines, which a real `opt` does not take. */
export function buildPipeline(pipeline: string): string {
  return pipeline.replace(/\s+/g, '');
}

/** The words of the bar's flags. Machine IR is for amdgcn unless something says otherwise. */
export function buildFlags(flags: string, source: string): string[] {
  const words = flagWords(flags);
  const hasTarget = /-m(triple|arch)\b/.test(flags) || source.includes('target triple');
  return looksLikeMir(source) && !hasTarget ? ['-mtriple=amdgcn', ...words] : words;
}
