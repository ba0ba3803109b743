import { hash } from 'node:crypto';
import {
  Document,
  isMap,
  isNode,
  isScalar,
  isSeq,
  LineCounter,
  parseDocument,
  visit,
  type ScalarTag,
  type Tags,
  type YAMLError,
} from 'yaml';
import { escapedJson, escapedProse } from '../../core/terminal-text.js';
import type { Remark } from '../../server/features/policy/files/dto.js';
import { POLICY_FILE_LIMITS } from '../../server/features/policy/files/limits.js';
import { readTextFile } from '../text-file.js';

/** Fields that hold text, where YAML would read `1.10`, `007` or `true` as something else. */
const TEXT_FIELDS = new Set(['pattern', 'target', 'scope_id', 'description', 'name', 'branch', 'project']);

const ADVICE: Partial<Record<YAMLError['code'], string>> = {
  MULTIPLE_DOCS: 'A policy file holds one YAML document.',
};

/** A policy file as it was written, so that what the server says of a field can be shown with its line. */
export class PolicyFile {
  /** Of the text with LF line ends and no byte order mark. */
  readonly sha256: string;
  private readonly lines = new LineCounter();
  private readonly document: Document;

  private constructor(
    readonly path: string,
    text: string,
  ) {
    this.sha256 = hash('sha256', text);
    this.document = parseDocument(text, {
      lineCounter: this.lines,
      prettyErrors: false,
      merge: true,
      stringKeys: true,
    });
  }

  static read(path: string): Promise<PolicyFile> {
    return readTextFile(path, POLICY_FILE_LIMITS.fileBytes, (text) => new PolicyFile(path, text));
  }

  /** The content, or else every syntax error with its line. */
  parse(): { policy: object } | { errors: string[] } {
    const { errors, warnings, contents } = this.document;
    const flaws = [...errors, ...warnings].map(({ code, pos, message }) => ({
      at: pos[0],
      message: ADVICE[code] ?? message,
    }));
    visit(this.document, {
      Alias: (_, alias) => {
        if (alias.resolve(this.document)) return;
        const message = `Put "*${alias.source}" in quotes: YAML reads a leading * as a reference.`;
        flaws.push({ at: alias.range?.[0] ?? 0, message });
      },
      Pair: (_, { key, value }) => {
        if (isScalar(key) && TEXT_FIELDS.has(String(key.value)) && isScalar(value) && value.value !== null) {
          value.value = value.source;
        }
      },
    });
    if (flaws.length === 0 && !isMap(contents))
      flaws.push({ at: 0, message: 'A policy file needs a "rules:" section.' });
    if (flaws.length === 0) return { policy: this.document.toJS() as object };
    return { errors: flaws.sort((a, b) => a.at - b.at).map(({ at, message }) => this.located(at, message)) };
  }

  /** In the order of the file. */
  describe(remarks: readonly Remark[], prefix = ''): string[] {
    return remarks
      .map(({ field, message }) => ({ at: field === '' ? Infinity : this.offsetOf(field), message: prefix + message }))
      .sort((a, b) => (a.at < b.at ? -1 : Number(a.at > b.at)))
      .map(({ at, message }) => (at === Infinity ? `${this.path}: ${message}` : this.located(at, message)));
  }

  /** The server stores no tests, so an export over this file takes them from here. */
  testsToKeep(): unknown {
    if (this.document.contents === null) return undefined;
    const parsed = this.parse();
    if ('errors' in parsed) {
      throw new Error(`The file was not replaced, because any tests in it would be lost. ${parsed.errors.join(' ')}`);
    }
    const tests = this.document.get('tests', true);
    let refersElsewhere = false;
    if (isNode(tests)) visit(tests, { Alias: () => void (refersElsewhere = true) });
    // As written, with its comments, unless an anchor that it needs might go.
    return refersElsewhere ? (parsed.policy as { tests: unknown }).tests : tests;
  }

  private located(offset: number, message: string): string {
    return `${this.path}:${Math.max(this.lines.linePos(offset).line, 1)}: ${message}`;
  }

  /** Where the field is written, or else the nearest part that holds it. */
  private offsetOf(field: string): number {
    let node: unknown = this.document.contents;
    let offset = 0;
    for (const step of field.split('.')) {
      const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
      const start: unknown = isSeq(node) ? node.items[Number(step)] : pair?.key;
      if (!isNode(start)) break;
      offset = start.range?.[0] ?? offset;
      node = pair ? pair.value : start;
    }
    return offset;
  }
}

/** A reviewer has to see every character, so text with a hidden one is written with escapes. */
const ESCAPED_TEXT: ScalarTag = {
  tag: 'tag:yaml.org,2002:str',
  default: true,
  identify: (value) => typeof value === 'string' && escapedProse(value) !== value,
  resolve: (text) => text,
  stringify: ({ value }) => escapedJson(value),
};

export function yamlOf(policy: object, tests?: unknown): string {
  const options = { aliasDuplicateObjects: false, customTags: (tags: Tags) => [ESCAPED_TEXT, ...tags] };
  return new Document({ ...policy, tests }, options).toString({ lineWidth: 0 });
}
