import { isUtf8 } from 'node:buffer';
import { RUN_TOOLS_SERVER } from '../../core/engines/run-tools.js';
import { isObject } from '../../core/is-object.js';
import { COPY_DIGEST_HEADER } from '../../working-copy/run.js';
import { EndpointError, messageOf } from '../errors.js';
import { LIMITS } from '../limits.js';
import { WorkingCopy } from './copy.js';
import { callAgent, type RunRecord } from './record.js';

const PARSE_ERROR = -32700;
const NO_SUCH_METHOD = -32601;
const INTERNAL_ERROR = -32603;

/** Split as bytes: readline would replace what is not UTF-8, and can end a line inside a JSON string. */
async function* lines(input: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let rest = Buffer.alloc(0);
  for await (const chunk of input) {
    rest = Buffer.concat([rest, chunk]);
    for (let end; (end = rest.indexOf('\n')) >= 0; rest = rest.subarray(end + 1)) yield rest.subarray(0, end);
    if (rest.length > LIMITS.payloadBytes)
      throw new EndpointError(`a message is larger than ${LIMITS.payloadBytes} bytes`);
  }
  yield rest;
}

function failure(id: unknown, code: number, message: string): string {
  return JSON.stringify({ jsonrpc: '2.0', id, error: { code, message } });
}

/** Managed settings start the bridge in every session. Outside a run it is a server with no tools. */
function answerIdly(body: unknown): string {
  if (!isObject(body) || !('id' in body)) return '';
  const { id, method, params } = body;
  if (method === 'ping') return JSON.stringify({ jsonrpc: '2.0', id, result: {} });
  if (method !== 'initialize' || !isObject(params)) return failure(id, NO_SUCH_METHOD, 'This is not a run.');
  const serverInfo = { name: RUN_TOOLS_SERVER, version: '1' };
  return JSON.stringify({
    jsonrpc: '2.0',
    id,
    result: { protocolVersion: params.protocolVersion, capabilities: {}, serverInfo },
  });
}

/** The answer to one message. It is empty for a notification. */
async function relay(run: RunRecord | undefined, line: Buffer): Promise<string> {
  let body: unknown;
  try {
    body = JSON.parse(line.toString());
  } catch {
    return failure(null, PARSE_ERROR, 'The message is not JSON.');
  }
  if (!run) return answerIdly(body);
  try {
    if (!isUtf8(line)) throw new EndpointError('INSTRUCTION_CONTENT_INVALID: the message is not valid UTF-8');
    const digest = await new WorkingCopy(run).digest();
    const headers = { accept: 'application/json, text/event-stream', [COPY_DIGEST_HEADER]: digest ?? '' };
    return (await callAgent(run, run.agentId, run.token, `/runs/${run.id}/mcp`, { body, headers })).toString();
  } catch (error) {
    return isObject(body) && 'id' in body ? failure(body.id, INTERNAL_ERROR, messageOf(error)) : '';
  }
}

/** Carries MCP between standard I/O and the server's tools, adding the run's token and its working copy's digest. */
export async function bridgeTools(run?: RunRecord): Promise<void> {
  for await (const line of lines(process.stdin)) {
    const answer = line.toString().trim() && (await relay(run, line));
    if (answer) process.stdout.write(`${answer}\n`);
  }
}
