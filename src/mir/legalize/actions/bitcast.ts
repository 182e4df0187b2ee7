/** Does an operation on the same bits, seen as another type. */
import { partOf } from '../../memory';
import { byOpcode } from '../../opcodes';
import { convertResult, convertSources, noWay, type Resizer } from './action';
import { extractFromOtherLanes, insertIntoWiderLanes } from './lanes';

const access: Resizer = (cx, type) => {
  const { inst, b } = cx;
  const [old] = inst.memory;
  if (old.type?.bits !== type.bits) noWay();
  if (inst.opcode === 'G_STORE') convertSources(cx, [0], (value) => b.reinterpret(type, value));
  else convertResult(cx, type, (value, result) => b.reinterpret(value, result));
  b.fn.change(inst, { memory: [partOf(old, 0, type)] });
};

export const BITCAST = byOpcode<Resizer>({
  'LOAD STORE': access,
  EXTRACT_VECTOR_ELT: extractFromOtherLanes,
  INSERT_VECTOR_ELT: insertIntoWiderLanes,
});
