/** MIR is YAML, so its indentation has meaning, and mail and web pages do not keep that. */
import { mended, type Mender } from './mender';

const DOCUMENT_START = /^\s*(---(\s|$)|name:|# RUN:)/;
const DOCUMENT_EDGE = /^\s*(---(\s|$)|\.\.\.\s*$)/;

export const proseAroundMachineIr: Mender = (text) => {
  const lines = text.split('\n');
  const start = Math.max(
    0,
    lines.findIndex((line) => DOCUMENT_START.test(line)),
  );
  const close = lines.findLastIndex((line) => line.trim() === '...');
  const lastBody = lines.findLastIndex((line) => /^\s*body:/.test(line));
  const end = close > lastBody ? close + 1 : lines.length;
  const outside = [...lines.slice(0, start), ...lines.slice(end)];
  if (outside.every((line) => /^\s*(#|$)/.test(line))) return undefined;
  return mended(`${lines.slice(start, end).join('\n')}\n`, 'Left out the text around the MIR');
};

export const machineIndentation: Mender = (text) => {
  let part: 'keys' | 'ir' | 'body' = 'keys';
  let margin = 0;
  const lines = text.split('\n').map((line) => {
    const content = line.trim();
    if (DOCUMENT_EDGE.test(line)) {
      part = content.endsWith('|') ? 'ir' : 'keys';
      return content;
    }
    if (content === '') return line;
    if (part === 'ir') return line.startsWith('  ') ? line : `  ${content}`;
    if (part === 'body') return `${content.startsWith('bb.') ? '  ' : '    '}${content}`;
    const indentation = line.length - line.trimStart().length;
    if (content.startsWith('name:')) margin = indentation;
    if (!content.startsWith('body:')) return line.slice(Math.min(margin, indentation));
    part = 'body';
    return content;
  });
  const result = lines.join('\n');
  return result === text ? undefined : mended(result, 'Restored the indentation of the MIR');
};
