/** Past some size, several passes take a shorter way. These functions are just large enough. */
import { expect, test } from 'vitest';
import { run } from '../../src/library';

const repeat = (count: number, each: (id: number) => string) =>
  Array.from({ length: count }, (_, id) => each(id)).join('\n');

const occurrences = (text: string, part: string) => text.split(part).length - 1;

async function optimize(passes: string, body: string, before = '', attributes = '') {
  const stdin = `declare void @use(i32)\ndeclare i32 @next()\n${before}
    define void @f(i32 %a, i32 %b) ${attributes} {\nentry:\n${body}\n}`;
  const { status, stdout, stderr } = await run(['opt', '-S', `-passes=${passes},verify`], {
    stdin,
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  return stdout;
}

test('gvn finds the one leader of many that is available', async () => {
  const arm = (id: number) => `%x${id} = call i32 @next()
    %c${id} = icmp slt i32 %x${id}, 0
    br i1 %c${id}, label %arm${id}, label %on${id}
    arm${id}: %first${id} = mul i32 %a, %b
    call void @use(i32 %first${id})
    br i1 %other, label %inner${id}, label %on${id}
    inner${id}: %again${id} = mul i32 %a, %b
    call void @use(i32 %again${id})
    br label %on${id}
    on${id}:`;
  const body = `%other = icmp ult i32 %a, 9\n${repeat(80, arm)}\nret void`;
  const text = await optimize('gvn<no-pre>', body);
  expect(occurrences(text, ' = mul ')).toBe(80);
  expect(occurrences(text, 'call void @use(i32 %first79)')).toBe(2);
});

test('lcssa gives a value a phi only at the exits that need it', async () => {
  const exit = (id: number) => `%x${id} = call i32 @next()
    %c${id} = icmp eq i32 %x${id}, 0
    br i1 %c${id}, label %exit${id}, label %on${id}
    exit${id}: call void @use(i32 %x${id})
    br label %${id < 298 ? 'done' : 'late'}
    on${id}:`;
  const body = `br label %loop\nloop:\n${repeat(300, exit)}\nbr label %loop
    late: call void @use(i32 %x7)\nbr label %done\ndone: ret void`;
  const text = await optimize('lcssa', body);
  expect(occurrences(text, '.lcssa = phi')).toBe(300);
  // %x7 is needed at the last two exits as well.
  expect(text.match(/%x7\.lcssa\d+ = phi/g)).toHaveLength(2);
  expect(text).toMatch(/late:.*\n {2}(%\S+) = phi .*\n {2}call void @use\(i32 \1\)/);
});

test('simplifycfg removes a ladder of empty blocks, and keeps each value on its edge', async () => {
  const last = 399;
  const open = (id: number) => `%x${id} = call i32 @next()
    %c${id} = icmp slt i32 %x${id}, 0
    br i1 %c${id}, label %test${id + 1}, label %end${id}
    test${id + 1}:`;
  const close = (id: number) => {
    const inner = id === last ? `%a, %test${id + 1}` : `%v${id + 1}, %end${id + 1}`;
    return `br label %end${id}\nend${id}: %v${id} = phi i32 [ ${id}, %test${id} ], [ ${inner} ]`;
  };
  const body = `call void @use(i32 %b)\nbr label %test0\ntest0:\n${repeat(last + 1, open)}
    call void @use(i32 %b)\n${repeat(last + 1, (id) => close(last - id))}
    call void @use(i32 %v0)\nret void`;
  const text = await optimize('simplifycfg', body);
  expect(occurrences(text, ' = phi ')).toBe(1);
  for (let id = 1; id <= last; id++) expect(text).toContain(`[ ${id}, %test${id} ]`);
});

test('always-inline turns thousands of calls in one block into invokes', async () => {
  const callee = `declare i32 @personality(...)
    define internal void @many() alwaysinline {
    ${repeat(2000, (id) => `call void @use(i32 ${id})`)}\nret void }`;
  const body = `invoke void @many() to label %done unwind label %pad
    pad: %e = landingpad { ptr, i32 } cleanup\nresume { ptr, i32 } %e\ndone: ret void`;
  const text = await optimize('always-inline', body, callee, 'personality ptr @personality');
  const called = [...text.matchAll(/invoke void @use\(i32 (\d+)\)/g)].map(([, id]) => Number(id));
  expect(called).toEqual(Array.from({ length: 2000 }, (_, id) => id));
});

test('a switch has fuel for each of its cases', async () => {
  const cases = repeat(6000, (id) => `i32 ${id}, label %done`);
  const text = await optimize('reg2mem', `switch i32 %a, label %done [\n${cases}]\ndone: ret void`);
  expect(occurrences(text, 'br label %done')).toBe(6001);
});

test('mem2reg follows a chain of slots that hold each other', async () => {
  const link = (id: number) => `%s${id + 1} = alloca ptr\nstore ptr %s${id}, ptr %s${id + 1}`;
  const body = `%s0 = alloca i32\nstore i32 %a, ptr %s0\n${repeat(50, link)}
    %p50 = load ptr, ptr %s50
    ${repeat(49, (id) => `%p${49 - id} = load ptr, ptr %p${50 - id}`)}
    %value = load i32, ptr %p1\ncall void @use(i32 %value)\nret void`;
  expect(await optimize('mem2reg', body)).toContain('entry:\n  call void @use(i32 %a)\n  ret void');
});

test('inline cuts a long block at each of its calls, and its loop stays whole', async () => {
  const callee = `define i32 @step(i32 %x) {
    entry: %zero = icmp eq i32 %x, 0
    br i1 %zero, label %fresh, label %same
    fresh: %y = call i32 @next()
    ret i32 %y
    same: ret i32 %x }`;
  const body = `br label %loop
    loop: %v0 = phi i32 [ %a, %entry ], [ %v300, %loop ]
    ${repeat(300, (id) => `%v${id + 1} = call i32 @step(i32 %v${id})`)}
    br label %loop`;
  const output = await optimize('inline', body, callee);
  expect(occurrences(output, 'call i32 @next()')).toBe(301);
  expect(output).toMatch(
    /^loop:.*\n {2}%v0 = phi i32 \[ %a, %entry \], \[ %v\d+, %step.exit\d+ \]/m,
  );
});
