import { expect, test } from 'vitest';
import { run } from '../../src/library';

const NESTED = `define void @f(i1 %c, i32 %x, ptr %p) {
entry:
  br i1 %c, label %outer, label %done
outer:
  br label %inner
inner:
  %twice = add i32 %x, %x
  store i32 %twice, ptr %p
  br i1 %c, label %inner, label %latch
latch:
  br i1 %c, label %outer, label %done
done:
  ret void
}
define i32 @g(i32 %x) {
  %dead = add i32 %x, 1
  ret i32 %x
}
declare void @h()
`;

function runPass(unit: string, body: string, passes = 'mine') {
  const pass = `import * as ir from 'irlab/pass';
    export default ir.definePass({ name: 'mine', unit: '${unit}', run(unit, cx) { ${body} } });`;
  const io = { stdin: NESTED, files: { 'p.ts': pass }, allowPlugins: true };
  return run(['opt', '-S', `-passes=${passes}`, '-load-pass-plugin=p.ts'], io);
}

test('a module pass runs once, between the function passes around it', async () => {
  const body = 'console.log(unit.definitions.map((fn) => fn.instructions.length));';
  const { stderr } = await runPass('module', body, 'mine,dce,mine');
  expect(stderr).toBe('p.ts:2: [7, 2]\np.ts:2: [7, 1]\n');
});

test('a module pass cannot be inside function(...)', async () => {
  const { status, stderr } = await runPass('module', '', 'function(mine)');
  expect(status).toBe(1);
  expect(stderr).toContain('mine is a module pass');
});

test('each function that a module pass edits is verified', async () => {
  const body = 'cx.rewrite(ir.why`Oops`, () => ir.erase(unit.definitions[1].entry.terminator));';
  const { status, stderr } = await runPass('module', body);
  expect(status).toBe(1);
  expect(stderr).toContain('mine made invalid IR of @g');
});

test('a loop pass sees inner loops first, and each has a preheader', async () => {
  const { stderr } = await runPass('loop', 'console.log(unit.header, unit.preheader);');
  expect(stderr).toBe('p.ts:2: %inner %outer\np.ts:2: %outer %outer.preheader\n');
});

test('what a loop pass hoists from the inner loop, it meets again in the outer one', async () => {
  const body = `for (const inst of [...unit.blocks].flatMap((block) => block.instructions)) {
    if (inst.opcode !== 'add') continue;
    cx.rewrite(ir.why\`Hoisted\`, () => ir.move(inst, unit.preheader.terminator));
  }`;
  const { stdout } = await runPass('loop', body);
  expect(stdout).toMatch(/outer\.preheader:.*\n {2}%twice = add/);
});

test('the passes after a loop pass get the loops as it left them', async () => {
  const body = `if (unit.header.name !== 'inner') return;
    cx.rewrite(ir.why\`Split\`, () => ir.splitBlock(unit.header.instructions[1]));`;
  const { status, stdout } = await runPass('loop', body, 'loop-mssa(mine,licm)');
  expect(status).toBe(0);
  expect(stdout).toMatch(/outer\.preheader:.*\n {2}%twice = add/);
});

test('any other unit is refused', async () => {
  const { stderr } = await runPass('scc', '');
  expect(stderr).toContain("the unit of mine must be 'module', 'function' or 'loop'");
});
