// Cuts a tool's output into the units that are compared. Each gives a map from name to text.

export function wholeModule(text) {
  return new Map([['module', text]]);
}

/** Numbers whatever `pattern` finds in the order of its first appearance. */
function renumber(text, pattern, sigil) {
  const numbers = new Map();
  return text.replace(pattern, (found) => {
    if (!numbers.has(found)) numbers.set(found, numbers.size);
    return sigil + numbers.get(found);
  });
}

/** Attribute groups and metadata are numbered across the module, which is no part of a function. */
export function irFunctions(text) {
  const groups = new Map(
    [...text.matchAll(/^attributes (#\d+) = (.*)$/gm)].map(([, name, group]) => [name, group]),
  );
  const definitions = text.matchAll(/^define [^@\n]*(@"[^"]*"|@[^(]+)[^]*?^}$/gm);
  return new Map(
    [...definitions].map(([definition, name]) => {
      const spelledOut = definition.replace(/#\d+/g, (group) => groups.get(group) ?? group);
      return [name, renumber(spelledOut, /!\d+/g, '!')];
    }),
  );
}

/** The bodies. The numbers of virtual registers depend on temporaries that are long gone. */
export function machineFunctions(text) {
  const functions = new Map();
  for (const document of text.split(/^(?:---|\.\.\.).*$/m)) {
    const [, name, body] = /^name: *(.*)$[^]*?^body: *\|$([^]*)/m.exec(document) ?? [];
    if (name === undefined) continue;
    const lines = body.split('\n').map((line) => line.trim());
    functions.set(name, renumber(lines.filter(Boolean).join('\n'), /%\d+/g, '%'));
  }
  return functions;
}

/** Values and blocks are numbered as they appear. Comments and the numbers of metadata say nothing. */
export function upToNames(text) {
  const numbers = new Map();
  const number = (name) => numbers.get(name) ?? numbers.set(name, `%${numbers.size}`).get(name);
  return text
    .replace(/ +; (preds = .*|No predecessors!)$/gm, '')
    .replace(/^("[^"]*"|[-\w$.]+):/gm, '%$1:')
    .replace(/%(?:"[^"]*"|[-\w$.]+)/g, number);
}
