/** Statements that branch. Every loop is counted, so every generated function ends. */
import { condition, scalarInteger } from './arithmetic';
import type { Block, Body } from './body';
import { BOOLEAN, integerText, notableInteger, type NumberType } from './types';

function someTypes(body: Body): NumberType[] {
  const { random, type } = body;
  return random.pick([[], [type], [type], [type], [type, type], [type, BOOLEAN]]);
}

function branch(body: Body, test: string, ifTrue: Block, ifFalse: Block): void {
  body.perform(`br i1 ${test}, ${body.edgeTo(ifTrue)}, ${body.edgeTo(ifFalse)}`);
}

/** Writes a few statements. Of the values that they leave unused, phis will take the last. */
function fill(body: Body, most: number): void {
  const start = body.locals.length;
  body.statements(body.random.below(most + 1));
  for (const local of body.unused(start).slice(0, -1)) {
    if (body.random.chance(0.4)) body.observe(local);
  }
}

function arm(body: Body, block: Block, next: Block, most = 2): void {
  body.nested(() => {
    body.enter(block);
    fill(body, most);
    body.jump(next);
  });
}

/** `if`, with or without `else`, on one condition or on two that are joined by `&&` or `||`. */
export function conditional(body: Body): void {
  const { random } = body;
  const then = body.newBlock('then');
  const join = body.newBlock('join', someTypes(body));
  const otherwise = random.chance(0.5) ? body.newBlock('else') : join;
  const test = condition(body);
  if (random.chance(0.3)) {
    const second = body.newBlock('test');
    if (random.chance(0.5)) branch(body, test, second, otherwise);
    else branch(body, test, then, second);
    body.nested(() => {
      body.enter(second);
      body.simpleStatements(random.below(2));
      branch(body, condition(body), then, otherwise);
    });
  } else if (random.chance(0.7)) branch(body, test, then, otherwise);
  else branch(body, test, otherwise, then);
  arm(body, then, join);
  if (otherwise !== join) arm(body, otherwise, join);
  body.enter(join);
}

export function earlyExit(body: Body): void {
  const [leave, stay] = [body.newBlock('leave'), body.newBlock('stay')];
  const isImpossible = body.random.chance(0.15);
  const type = scalarInteger(body);
  const rare = (): string =>
    body.define(BOOLEAN, `icmp eq ${type.text} ${body.safeVariable(type)}, 6`);
  branch(body, isImpossible ? rare() : condition(body), leave, stay);
  body.nested(() => {
    body.enter(leave);
    fill(body, 1);
    if (isImpossible) body.perform('unreachable');
    else body.returns(body.operand());
  });
  body.enter(stay);
}

/** Arms that begin or end with nearly the same instructions, to be hoisted or sunk. */
function similarArms(body: Body, arms: readonly Block[], join: Block): void {
  const { random } = body;
  const [start, length] = [body.locals.length, 1 + random.below(2)];
  const common = body.alike(() => body.simpleStatements(length));
  const [differsFirst, differsLast] = [random.chance(0.4), random.chance(0.15)];
  const own = (): void => body.nested(() => fill(body, 1));
  for (const block of arms) {
    body.nested(() => {
      body.enter(block);
      if (differsFirst) own();
      common();
      for (const local of body.unused(start).slice(0, -1)) body.observe(local);
      if (differsLast) own();
      body.jump(join);
    });
  }
}

export function diamond(body: Body): void {
  const arms = [body.newBlock('left'), body.newBlock('right')];
  const join = body.newBlock('join', [body.type]);
  const test = condition(body);
  if (body.random.chance(0.25)) {
    // A third way into the join, which does not share the tail.
    const fork = body.newBlock('fork');
    branch(body, condition(body), fork, join);
    body.enter(fork);
  }
  branch(body, test, arms[0], arms[1]);
  similarArms(body, arms, join);
  body.enter(join);
}

export function multiway(body: Body): void {
  const { random } = body;
  const type = scalarInteger(body);
  const isMasked = random.chance(0.5);
  const whole = body.safeVariable(type);
  const tested = isMasked ? body.define(type, `and ${type.text} ${whole}, 3`) : whole;
  const [isDense, lowest] = [random.chance(0.7), isMasked ? 0 : random.below(4) - 2];
  const values = Array.from({ length: 1 + random.below(5) }, (_, index) =>
    integerText(type, isDense ? lowest + index : notableInteger(random, type)),
  );
  const join = body.newBlock('join', random.chance(0.7) ? [body.type] : someTypes(body));
  const arms = Array.from({ length: 1 + random.below(3) }, () => body.newBlock('case'));
  const coversAll = isMasked && isDense && values.length >= 4;
  const impossible = coversAll && random.chance(0.6) ? body.newBlock('never') : undefined;
  const destination = (index: number): string =>
    body.edgeTo(arms.at(index) ?? random.pick([...arms, join]));
  const cases = [...new Set(values)].map(
    (value, at) => `${type.text} ${value}, ${destination(at)}`,
  );
  const usual = impossible ? body.edgeTo(impossible) : destination(cases.length);
  body.perform(`switch ${type.text} ${tested}, ${usual} [\n    ${cases.join('\n    ')}\n  ]`);
  if (impossible) {
    body.enter(impossible);
    body.perform('unreachable');
  }
  if (random.chance(0.25)) similarArms(body, arms, join);
  else {
    for (const [index, block] of arms.entries()) {
      const fallsThrough = random.chance(0.2) ? arms.at(index + 1) : undefined;
      arm(body, block, fallsThrough ?? join, random.below(2));
    }
  }
  body.enter(join);
}

/** Up to three, as a constant or from a value. */
function smallCount(body: Body, type: NumberType): string {
  if (body.random.chance(0.3)) return String(body.random.below(4));
  return body.define(type, `and ${type.text} ${body.safeVariable(type)}, 3`);
}

/** `while` or `do`, perhaps behind a guard, and perhaps with a `break` or a `continue`. */
export function loop(body: Body): void {
  const { random } = body;
  const type = scalarInteger(body);
  const limit = smallCount(body, type);
  const header = body.newBlock('loop', [type, ...someTypes(body)]);
  const exit = body.newBlock('exit', someTypes(body));
  const counter = header.phis[0].name;
  const [isGuarded, testsFirst] = [random.chance(0.35), random.chance(0.6)];
  const isBelowLimit = (value: string): string =>
    body.define(BOOLEAN, `icmp ${random.pick(['ult', 'slt'])} ${type.text} ${value}, ${limit}`);
  const advance = (): string => {
    const text = `add ${body.flags(['nuw', 'nsw'], 0.4)}${type.text} ${counter}, 1`;
    return body.define(type, text);
  };
  const round = (): void => {
    body.statements(1 + random.below(2));
    if (random.chance(0.4)) {
      const [test, rest] = [condition(body), body.newBlock('rest')];
      const continues = testsFirst && random.chance(0.5);
      const away = continues ? body.edgeTo(header, [advance()]) : body.edgeTo(exit);
      body.perform(`br i1 ${test}, ${away}, ${body.edgeTo(rest)}`);
      body.enter(rest);
      fill(body, 2);
    }
    const next = advance();
    if (testsFirst) body.jump(header, [next]);
    else {
      body.perform(
        `br i1 ${isBelowLimit(next)}, ${body.edgeTo(header, [next])}, ${body.edgeTo(exit)}`,
      );
    }
  };
  const fromHeader = (): void => {
    body.enter(header);
    if (testsFirst) {
      const inside = body.newBlock('body');
      body.simpleStatements(random.below(2));
      branch(body, isBelowLimit(counter), inside, exit);
      body.nested(() => {
        body.enter(inside);
        round();
      });
    } else {
      body.simpleStatements(1);
      body.nested(round);
    }
  };
  if (isGuarded) {
    body.perform(`br i1 ${condition(body)}, ${body.edgeTo(header, ['0'])}, ${body.edgeTo(exit)}`);
    body.nested(fromHeader);
  } else {
    // The header dominates the exit, so what follows the loop may use the header's values.
    body.jump(header, ['0']);
    fromHeader();
  }
  body.enter(exit);
}

/**
 * Blocks with edges at random, which makes loops that share blocks or have two entries, and blocks
 * that nothing reaches. A count is handed from block to block, and going back uses it up.
 */
export function tangle(body: Body): void {
  const { random } = body;
  const type = scalarInteger(body);
  const blocks = Array.from({ length: 3 + random.below(3) }, () =>
    body.newBlock('knot', [type, body.type]),
  );
  const fork = (test: string, count: string, ...targets: Block[]): void =>
    body.perform(`br i1 ${test}, ${targets.map((to) => body.edgeTo(to, [count])).join(', ')}`);
  fork(condition(body), smallCount(body, type), blocks[0], random.pick(blocks));
  for (const [index, block] of blocks.slice(0, -1).entries()) {
    body.nested(() => {
      body.enter(block);
      body.simpleStatements(random.below(2));
      const [count, next] = [block.phis[0].name, blocks[index + 1]];
      if (random.chance(0.5)) {
        fork(condition(body), count, next, random.pick(blocks.slice(index + 1)));
        return;
      }
      const hasMore = body.temporary(`icmp sgt ${type.text} ${count}, 0`);
      const less = body.temporary(`add ${type.text} ${count}, -1`);
      fork(hasMore, less, random.pick(blocks.slice(0, index + 1)), next);
    });
  }
  if (random.chance(0.2)) arm(body, body.newBlock('orphan'), random.pick(blocks), 1);
  body.enter(blocks[blocks.length - 1]);
}
