import { expect, test } from 'vitest';
import { OUT_OF_MEMORY } from '../../../src/check/solver';
import { solveInProcess } from '../../../src/in-process-solver';

test(
  'a script that fills the memory of Z3 costs only its own answer',
  { timeout: 120_000 },
  async () => {
    const names = ['x', 'y', 'z'].map((name) => `(declare-const ${name} (_ BitVec 2048))`).join('');
    const huge = `${names}(assert (= (bvmul x y) (bvudiv z x)))(check-sat-using (then bit-blast sat))`;
    const answers = await Promise.all([huge, '(assert false)(check-sat)'].map(solveInProcess));
    expect(answers.map((answer) => answer.trim())).toEqual([OUT_OF_MEMORY, 'unsat']);
  },
);
