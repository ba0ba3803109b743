import { isObject } from '../../../../../core/is-object.js';
import { withinSteps } from '../../../../../core/policy-engine/index.js';
import { ApiError } from '../../../../platform/errors.js';
import { GATEWAY_LIMITS } from '../limits.js';

export type Shows = (tool: unknown) => boolean;

/** A message without the tools that may not be shown. Any other message keeps its text. */
export function hideTools(text: string, shows: Shows): string {
  const limit = GATEWAY_LIMITS.stepsPerToolList;
  const filtered = withinSteps(limit, () => withoutHidden(text, shows));
  if (filtered !== undefined) return filtered;
  throw new ApiError(
    502,
    'limit_exceeded',
    `Judging the MCP server’s list of tools is past the limit of ${limit} steps.`,
  );
}

function withoutHidden(text: string, shows: Shows): string {
  let message: unknown;
  try {
    message = JSON.parse(text);
  } catch {
    return text;
  }
  const lists = [message].flat().flatMap((one) => (isObject(one) && isObject(one.result) ? [one.result] : []));
  let changed = false;
  for (const result of lists) {
    if (!Array.isArray(result.tools)) continue;
    result.tools = result.tools.filter((tool) => isObject(tool) && shows(tool.name));
    // The list is now one person's.
    if ('cacheScope' in result) result.cacheScope = 'private';
    changed = true;
  }
  return changed ? JSON.stringify(message) : text;
}
