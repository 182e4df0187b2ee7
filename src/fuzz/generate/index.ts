/**
 * Makes a small, valid module from a seed. It is written as text, so that passes see exactly what
 * they will see when somebody pastes it.
 */
import { Random } from '../../core/support/random';
import { PROFILE_NAMES, type ProfileName } from '../protocol';
import { scalarInteger, workingType } from './arithmetic';
import { Body, type Callee, type Surroundings } from './body';
import { callDefined, recurse } from './calls';
import { OBJECT_SIZE } from './memory';
import { PROFILES, type Profile } from './profiles';
import { BOOLEAN, type NumberType } from './types';

type Role = 'main' | 'inlined' | 'recursive' | 'internal';

const NAMES: Readonly<Record<Role, string>> = {
  main: '@f',
  inlined: '@helper',
  recursive: '@again',
  internal: '@inner',
};

const TARGET = 'target triple = "x86_64-unknown-linux-gnu"';

/** Most passes that people write are about arithmetic, so every other seed is. The rest take turns. */
function profileFor(seed: number): ProfileName {
  return seed % 2 === 0 ? 'arithmetic' : PROFILE_NAMES[(seed >>> 1) % PROFILE_NAMES.length];
}

export function generateModule(seed: number, chosen?: ProfileName): string {
  const name = chosen ?? profileFor(seed);
  const profile = PROFILES[name];
  const random = new Random(seed, name);
  const type = random.pick(profile.types);
  const surroundings: Surroundings = { globals: new Set(), callees: [] };
  const plain = profile.isWholeProgram ? 'internal' : 'inlined';
  const helpers = random.pick<Role[]>([[plain], ['recursive'], ['recursive', plain]]);
  const roles: Role[] = random.chance(profile.helpers) ? [...helpers, 'main'] : ['main'];
  const functions = roles.map((role) => {
    return writeFunction(new Body(random, surroundings, profile, type), role, profile);
  });
  const globals = [...surroundings.globals].toSorted().join('\n');
  const title = `; irlab fuzz --seed ${seed} --profile ${name}`;
  return `${[title, profile.hasTarget && TARGET, globals, ...functions].filter(Boolean).join('\n\n')}\n`;
}

function writeFunction(body: Body, role: Role, profile: Profile): string {
  const { random, type, surroundings } = body;
  const self = { name: NAMES[role], result: type, parameters: parameterTypes(body, profile) };
  const parameters = self.parameters.map((one, index) => declareParameter(body, one, index, role));
  const most = role === 'main' ? profile.length : 2;
  body.statements(
    role === 'recursive' ? random.below(2) : most - random.below(Math.ceil(most / 2)),
  );
  if (role === 'recursive') recurse(body, self);
  else {
    if (surroundings.callees.length > 0) callDefined(body);
    if (random.chance(0.5)) body.simpleStatements(1);
    finish(body);
  }
  surroundings.callees.push(self);
  const mayBeInternal = role === 'inlined' || (role !== 'main' && profile.isWholeProgram);
  const linkage = mayBeInternal && random.chance(role === 'inlined' ? 0.5 : 0.9) ? 'internal ' : '';
  const header = `${linkage}${type.text} ${self.name}(${parameters.join(', ')})`;
  return `define ${header} ${role === 'inlined' ? 'alwaysinline ' : ''}${body.personality}{\n${body.text}\n}`;
}

function parameterTypes(body: Body, { pointers }: Profile): Callee['parameters'] {
  const { random, type } = body;
  return [
    ...Array.from({ length: 2 + random.below(2) }, () => type),
    ...new Set([workingType(body), scalarInteger(body)].filter((other) => other !== type)),
    ...(random.chance(0.3) ? [BOOLEAN] : []),
    ...[undefined, undefined].filter(() => random.chance(pointers)),
  ];
}

/** Only the main function makes promises that a generated call could break. */
function declareParameter(
  body: Body,
  type: NumberType | undefined,
  index: number,
  role: Role,
): string {
  const { random } = body;
  const name = `%${'abcdefgh'[index]}`;
  if (type) {
    body.locals.push({ name, type });
    return `${type.text} ${role === 'main' && random.chance(0.4) ? 'noundef ' : ''}${name}`;
  }
  body.objects.push(name);
  const isOwn = role === 'main' && random.chance(0.25);
  const size = random.chance(0.8) ? `dereferenceable(${OBJECT_SIZE}) ` : '';
  return `ptr ${isOwn ? 'noalias ' : ''}align 8 ${size}${name}`;
}

/** Returns the newest value, and shows most other unused ones to the outside. The rest are dead. */
function finish(body: Body): void {
  const unused = body.unused();
  const result = unused.findLast(({ type }) => type === body.type);
  for (const local of unused) if (local !== result && body.random.chance(0.85)) body.observe(local);
  body.returns(result?.name ?? body.variable());
}
