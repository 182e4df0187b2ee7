import { convertResult, convertSources, type Resizer } from './action';

/** Loads or stores the same bits as another type. */
export const bitcast: Resizer = (cx, type) => {
  const { inst, b } = cx;
  inst.memory = inst.memory.replace(/\(<[^>]*>\)/, `(${type.text})`);
  if (inst.opcode === 'G_STORE') convertSources(cx, [0], (value) => b.cast(type, value));
  else convertResult(cx, type, (old, result) => b.cast(old, result));
};
