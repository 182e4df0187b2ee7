// Modules of any size, each stretched in one direction. `SHAPES[name](n)` gives the text of a valid
// module of about `n` instructions, or `n` metadata nodes.
//
// Each leaves the passes work to do: variables in memory, repeated loads and sums, dead values,
// constant branches, loops that test at the top and compute invariants.

const DECLARATIONS = `
declare void @use(i32)
declare i32 @next() memory(inaccessiblemem: readwrite) nounwind willreturn
define internal i32 @clamp(i32 %v) alwaysinline {
entry:
  %low = icmp slt i32 %v, 0
  br i1 %low, label %zero, label %same
zero:
  ret i32 0
same:
  ret i32 %v
}`;

/** The text of `each(0)`, `each(1)` and so on. */
function repeat(count, each, separator = '\n') {
  const length = Math.max(Math.round(count), 1);
  return Array.from({ length }, (_, index) => each(index)).join(separator);
}

/** One function with a variable `%var` in memory. The body ends in an open block. */
function program(body) {
  return `${DECLARATIONS}
define i32 @main(i32 %a, i32 %b, ptr noalias %p, ptr noalias %q) {
entry:
  %var = alloca i32
  store i32 %a, ptr %var
${body}
  %result = load i32, ptr %var
  ret i32 %result
}
`;
}

/** Adds `value` to `%var`, in three instructions whose names end in `id`. */
function accumulate(id, value) {
  return `  %old${id} = load i32, ptr %var
  %new${id} = add i32 %old${id}, ${value}
  store i32 %new${id}, ptr %var`;
}

/** A loop with no preheader, whose exit is shared, and whose counter is used after it. */
function loop(id, inside = '') {
  return `  br label %guard${id}
guard${id}:
  %n${id} = call i32 @next()
  %skip${id} = icmp eq i32 %n${id}, 0
  br i1 %skip${id}, label %after${id}, label %test${id}
test${id}:
  %i${id} = phi i32 [ 0, %guard${id} ], [ %step${id}, %latch${id} ]
  %more${id} = icmp slt i32 %i${id}, %n${id}
  br i1 %more${id}, label %body${id}, label %after${id}
body${id}:
  %scale${id} = load i32, ptr %q
  %fixed${id} = mul i32 %scale${id}, %n${id}
${inside}
  br label %latch${id}
latch${id}:
${accumulate(id, `%fixed${id}`)}
  %step${id} = add i32 %i${id}, 1
  br label %test${id}
after${id}:
  %count${id} = phi i32 [ 0, %guard${id} ], [ %i${id}, %test${id} ]
  store i32 %count${id}, ptr %p`;
}

/** A branch whose arms end alike, and of which one computes what is needed again after it. */
function diamond(id) {
  return `  %x${id} = call i32 @next()
  %c${id} = icmp slt i32 %x${id}, %b
  br i1 %c${id}, label %left${id}, label %right${id}
left${id}:
  %early${id} = mul i32 %x${id}, %a
  store i32 %early${id}, ptr %var
  br label %join${id}
right${id}:
  %unused${id} = add i32 %x${id}, 0
  store i32 %x${id}, ptr %var
  br label %join${id}
join${id}:
  %late${id} = mul i32 %x${id}, %a
${accumulate(id, `%late${id}`)}
  store i32 %new${id}, ptr %p`;
}

function functions(n) {
  const define = (id) => `
define i32 @f${id}(i32 %a, i32 %b, ptr noalias %p, ptr noalias %q) {
entry:
  %var = alloca i32
  %start = call i32 @clamp(i32 %a)
  store i32 %start, ptr %var
${diamond('.d')}
${loop('.l')}
  %result = load i32, ptr %var
  %again = call i32 @f${id}(i32 %result, i32 %b, ptr %p, ptr %q)
  ret i32 %again
}`;
  return DECLARATIONS + repeat(n / 40, define);
}

function chain(n) {
  const link = (id) => `  %known${id} = icmp ne i32 ${id}, -1
  br i1 %known${id}, label %link${id}, label %never${id}
never${id}:
  call void @use(i32 ${id})
  br label %link${id}
link${id}:
${accumulate(id, '%b')}
  br label %plain${id}
plain${id}:`;
  return program(repeat(n / 8, link));
}

function diamonds(n) {
  return program(repeat(n / 15, diamond));
}

/** A row of checks that can all leave for one block. */
function earlyExits(n) {
  const check = (id) => `${accumulate(id, '%b')}
  %bad${id} = icmp eq i32 %new${id}, ${id}
  br i1 %bad${id}, label %out, label %good${id}
good${id}:
  call void @use(i32 %new${id})`;
  return program(`${repeat(n / 6, check)}\n  br label %out\nout:`);
}

function loops(n) {
  return program(repeat(n / 18, (id) => loop(id)));
}

/** Nests of five loops, one after another inside one more loop. */
function nestedLoops(n) {
  const five = (id) => [0, 1, 2, 3, 4].reduce((inner, depth) => loop(`${id}.${depth}`, inner), '');
  return program(loop('.outer', repeat(n / 90, five)));
}

function longLoop(n) {
  return program(loop('.outer', repeat(n / 15, diamond)));
}

function bigSwitch(n) {
  const arm = (id) => `case${id}:\n${accumulate(id, id)}\n  br label %done`;
  return program(`  switch i32 %b, label %done [
${repeat(n / 4, (id) => `    i32 ${id * 3}, label %case${id}`)}
  ]
${repeat(n / 4, arm)}
done:`);
}

function widePhis(n) {
  const count = n / 3;
  const test = (id) => `test${id}:
  %v${id} = add i32 %a, ${id}
  %hit${id} = icmp ult i32 %v${id}, %b
  br i1 %hit${id}, label %done, label %test${id + 1}`;
  const last = `test${Math.round(count)}`;
  const phi = (value) =>
    `phi i32 ${repeat(count, (id) => `[ ${value(id)}, %test${id} ]`, ', ')}, [ %a, %${last} ]`;
  return program(`  br label %test0
${repeat(count, test)}
${last}:
  br label %done
done:
  %which = ${phi((id) => id)}
  %value = ${phi((id) => `%v${id}`)}
  %same = ${phi(() => '%a')}
  call void @use(i32 %which)
  call void @use(i32 %value)
  call void @use(i32 %same)`);
}

function arithmetic(n) {
  const round = (id) => `  %pair${id} = add i32 %v${id}, %a
  %twin${id} = add i32 %a, %v${id}
  %part${id} = add i32 %v${id}, %b
  %all${id} = add i32 %part${id}, %a
  %same${id} = or i32 %twin${id}, 0
  %dead${id} = mul i32 %same${id}, 3
  %mix${id} = mul i32 %pair${id}, %all${id}
  %v${id + 1} = xor i32 %mix${id}, %same${id}`;
  const count = Math.round(n / 8);
  return program(`  %v0 = add i32 1, 2\n${repeat(count, round)}\n  store i32 %v${count}, ptr %var`);
}

/** One expression, with as many terms as there are instructions. */
function longSum(n) {
  const term = (id) => `  %t${id} = call i32 @next()
  %u${id} = add i32 %s${id}, ${id}
  %s${id + 1} = add i32 %u${id}, %t${id}`;
  const count = Math.round(n / 3);
  return program(
    `  %s0 = add i32 %a, %b\n${repeat(count, term)}\n  store i32 %s${count}, ptr %var`,
  );
}

function accesses(n) {
  const round = (id) => `  %from${id} = getelementptr i32, ptr %q, i64 ${id}
  %to${id} = getelementptr i32, ptr %p, i64 ${id}
  %read${id} = load i32, ptr %from${id}
  store i32 %read${id}, ptr %to${id}
  %back${id} = load i32, ptr %to${id}
${accumulate(id, `%back${id}`)}`;
  return program(repeat(n / 8, round));
}

function allocas(n) {
  const slots = (id) => `  %one${id} = alloca i32\n  %two${id} = alloca { i32, i32 }`;
  const round = (id) => `  store i32 %a, ptr %one${id}
  %x${id} = load i32, ptr %one${id}
  %field${id} = getelementptr { i32, i32 }, ptr %two${id}, i32 0, i32 1
  store i32 %x${id}, ptr %field${id}
  %y${id} = load i32, ptr %field${id}
  call void @use(i32 %y${id})`;
  return program(`${repeat(n / 8, slots)}\n${repeat(n / 8, round)}`);
}

function calls(n) {
  const round = (id) => `  %r${id} = call i32 @clamp(i32 %b)\n${accumulate(id, `%r${id}`)}`;
  return program(repeat(n / 4, round));
}

/** Variables that are all set at the start, and of which each is then used in one place. */
function locals(n) {
  const slot = (id) => `  %slot${id} = alloca i32\n  store i32 0, ptr %slot${id}`;
  const round = (id) => `  %x${id} = call i32 @next()
  %c${id} = icmp slt i32 %x${id}, %b
  br i1 %c${id}, label %set${id}, label %join${id}
set${id}:
  %same${id} = mul i32 %a, %b
  store i32 %same${id}, ptr %slot${id}
  br label %join${id}
join${id}:
  %y${id} = load i32, ptr %slot${id}
  call void @use(i32 %y${id})`;
  return program(`${repeat(n / 10, slot)}\n${loop('.outer', repeat(n / 10, round))}`);
}

/** Opens `count` levels, and closes them from the innermost out. */
function nest(count, open, middle, close) {
  const last = Math.round(count) - 1;
  return [repeat(count, open), middle, repeat(count, (id) => close(last - id))].join('\n');
}

function nestedIfs(n) {
  const open = (id) => `  %x${id} = call i32 @next()
  %c${id} = icmp slt i32 %x${id}, %b
  br i1 %c${id}, label %then${id}, label %end${id}
then${id}:
  store i32 %x${id}, ptr %var`;
  return program(nest(n / 5, open, '', (id) => `  br label %end${id}\nend${id}:`));
}

/** Each step that fails jumps into a ladder that undoes the steps before it. */
function cleanups(n) {
  const step = (id) => `  %x${id} = call i32 @next()
  store i32 %x${id}, ptr %var
  %failed${id} = icmp slt i32 %x${id}, 0
  br i1 %failed${id}, label %undo${id}, label %good${id}
good${id}:`;
  const undo = (id) => `  br label %undo${id}\nundo${id}:\n  call void @use(i32 %x${id})`;
  return program(nest(n / 6, step, '  ret i32 0\nunused:', undo));
}

/** One loop with many ways out, each with a value of its own. */
function loopExits(n) {
  const check = (id) => `  %x${id} = call i32 @next()
  %stop${id} = icmp eq i32 %x${id}, 0
  br i1 %stop${id}, label %exit${id}, label %on${id}
exit${id}:
  ret i32 %x${id}
on${id}:`;
  return program(loop('.outer', repeat(n / 3, check)));
}

/** One loop that carries many values round. */
function phiRow(n) {
  const each = (line) => repeat(n / 3, line);
  return program(`  br label %head
head:
${each((id) => `  %v${id} = phi i32 [ ${id}, %entry ], [ %w${id}, %body ]`)}
  %x = call i32 @next()
  %more = icmp ne i32 %x, 0
  br i1 %more, label %body, label %done
body:
${each((id) => `  %w${id} = add i32 %v${id}, %x`)}
  br label %head
done:
${each((id) => `  call void @use(i32 %v${id})`)}`);
}

/** Global variables that point at each other, each with a type and a function of its own. */
function globals(n) {
  const count = Math.round(n / 4);
  const define = (id) => `%node${id} = type { i32, ptr }
@g${id} = internal global %node${id} { i32 ${id}, ptr @g${(id + 1) % count} }
declare void @f${id}(i32) "number"="${id}"`;
  const use = (id) => `  %x${id} = load i32, ptr @g${id}\n  call void @f${id}(i32 %x${id})`;
  return repeat(count, define) + program(repeat(count, use));
}

/** Variables with debug info: each has a description, a location, and a value to salvage. */
function metadata(n) {
  const variable = (id) => `!${10 + 2 * id}`;
  const place = (id) => `!${11 + 2 * id}`;
  const describe = (id) => `${variable(id)} = !DILocalVariable(name: "v${id}", scope: !3, type: !4)
${place(id)} = !DILocation(line: ${id + 1}, scope: !3)`;
  const round = (id) => `  %slot${id} = alloca i32
    #dbg_declare(ptr %slot${id}, ${variable(id)}, !DIExpression(), ${place(id)})
  store i32 %a, ptr %slot${id}, !dbg ${place(id)}
  %dead${id} = add i32 %a, ${id}, !dbg ${place(id)}
    #dbg_value(i32 %dead${id}, ${variable(id)}, !DIExpression(), ${place(id)})`;
  return withDebugInfo(repeat(n / 2, round), repeat(n / 2, describe));
}

/** A chain that nothing uses, in which every value is that of a variable. */
function deadChain(n) {
  const link = (id) => `  %v${id} = add i32 ${id === 0 ? '%a' : `%v${id - 1}`}, ${id + 1}, !dbg !11
    #dbg_value(i32 %v${id}, !${12 + id}, !DIExpression(), !11)`;
  const variable = (id) => `!${12 + id} = !DILocalVariable(name: "v${id}", scope: !3, type: !4)`;
  return withDebugInfo(
    repeat(n, link),
    `!11 = !DILocation(line: 1, scope: !3)\n${repeat(n, variable)}`,
  );
}

function withDebugInfo(body, nodes) {
  return `define i32 @main(i32 %a) !dbg !3 {
${body}
  ret i32 %a
}
!llvm.module.flags = !{!0}
!llvm.dbg.cu = !{!1}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C11, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "main.c", directory: "")
!3 = distinct !DISubprogram(name: "main", file: !2, type: !5, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
!5 = !DISubroutineType(types: !{})
${nodes}
`;
}

/** One ever deeper nest of loops. */
function deepNest(n) {
  const open = (id) => `  br label %head${id}\nhead${id}:\n  call void @use(i32 ${id})`;
  const close = (id) => `  %x${id} = call i32 @next()
  %again${id} = icmp eq i32 %x${id}, 0
  br i1 %again${id}, label %head${id}, label %out${id}
out${id}:`;
  return program(nest(n / 5, open, '', close));
}

/** One loop with many breaks to one exit, whose phi takes a value from each. */
function breaks(n) {
  const test = (id) => `  %x${id} = call i32 @next()
  %stop${id} = icmp eq i32 %x${id}, %b
  br i1 %stop${id}, label %exit, label %on${id + 1}
on${id + 1}:`;
  return program(`  br label %on0
on0:
${repeat(n / 3, test)}
  br label %on0
exit:
  %found = phi i32 ${repeat(n / 3, (id) => `[ %x${id}, %on${id} ]`, ', ')}
  store i32 %found, ptr %var`);
}

/** One condition, tested again and again. */
function sameTest(n) {
  const test = (id) => `  br i1 %flag, label %then${id}, label %end${id}
then${id}:
  call void @use(i32 ${id})
  br label %end${id}
end${id}:`;
  return program(`  %flag = icmp eq i32 %a, %b\n${repeat(n / 3, test)}`);
}

/** One block that calls many different functions, each of several blocks. */
function callees(n) {
  const define = (id) => `define internal void @f${id}(i32 %v) alwaysinline {
entry:
  %low = icmp slt i32 %v, ${id}
  br i1 %low, label %then, label %end
then:
  call void @use(i32 ${id})
  br label %end
end:
  ret void
}`;
  return repeat(n / 6, define) + program(repeat(n / 6, (id) => `  call void @f${id}(i32 %b)`));
}

/** A chain of identities that is laid out backwards. */
function backwards(n) {
  const count = Math.round(n / 3);
  const link = (id) => `b${id}:
  %v${id} = add i32 ${id === 0 ? '%a' : `%v${id - 1}`}, 0
  call void @use(i32 %v${id})
  br label %b${id + 1}`;
  return program(`  br label %b0
${repeat(count, (at) => link(count - 1 - at))}
b${count}:
  store i32 %v${count - 1}, ptr %var`);
}

export const SHAPES = {
  functions,
  chain,
  diamonds,
  'early-exits': earlyExits,
  'nested-ifs': nestedIfs,
  cleanups,
  loops,
  'nested-loops': nestedLoops,
  'long-loop': longLoop,
  'loop-exits': loopExits,
  switch: bigSwitch,
  'wide-phis': widePhis,
  'phi-row': phiRow,
  arithmetic,
  'long-sum': longSum,
  accesses,
  allocas,
  locals,
  calls,
  globals,
  metadata,
  callees,
  backwards,
};

/** A chain of `else if` on one value. Each test is held against all those above it. */
function elseIfs(count) {
  const test = (id) => `test${id}:
  %is${id} = icmp eq i32 %x, ${3 * id}
  br i1 %is${id}, label %then${id}, label %test${id + 1}
then${id}:
  ret i32 ${id}`;
  return `define i32 @f(i32 %x) {\n${repeat(count, test)}\ntest${count}:\n  ret i32 -1\n}`;
}

/**
 * LLVM's way with these takes quadratic time, and shows in its result: each rewrite moves all the
 * uses, edges or debug records that those before it have gathered. So they are timed beside `opt`.
 */
export const QUADRATIC = [
  { name: 'dead-chain', text: deadChain(600), pass: 'dce' },
  { name: 'deep-nest', text: deepNest(2500), pass: 'loop-simplify,lcssa' },
  { name: 'breaks', text: breaks(1800), pass: 'reg2mem' },
  { name: 'same-test', text: sameTest(6000), pass: 'simplifycfg' },
  { name: 'else-ifs', text: elseIfs(1000), pass: 'instcombine' },
];
