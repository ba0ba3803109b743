import { lookupIn, type Compiled } from '../compile.js';
import { DATA } from './data/index.js';
import { FILES } from './files/index.js';
import { FORGES } from './forges/index.js';
import { GIT } from './git/index.js';
import { INFRASTRUCTURE } from './infrastructure/index.js';
import { INTERPRETER_TABLES } from './interpreters/index.js';
import { NETWORK } from './network/index.js';
import { PACKAGES } from './packages/index.js';
import { RELEASES } from './publishing/releases.js';
import { SECRETS } from './secrets/index.js';
import { SHELL } from './shell/index.js';
import { DISKS } from './system/disks.js';
import { QUERIES } from './system/queries.js';
import { TOOLCHAINS } from './toolchains/index.js';
import { TOOLS } from './tools.js';

/** The most used come first. */
export const FAMILIES = [
  GIT,
  ...SHELL,
  ...FILES,
  ...INTERPRETER_TABLES,
  ...PACKAGES,
  ...TOOLCHAINS,
  ...FORGES,
  QUERIES,
  DISKS,
  ...NETWORK,
  ...DATA,
  ...INFRASTRUCTURE,
  ...SECRETS,
  RELEASES,
  TOOLS,
];

/** Defined by the agent's build, since a hook would spend longer on building every table than on its decision. */
declare const FAMILY_KEYS: string[][] | undefined;

const lookup = lookupIn(FAMILIES, typeof FAMILY_KEYS === 'undefined' ? {} : { keys: FAMILY_KEYS });

/** `python3.12` and `pip3` have the rows of `python` and `pip`. */
export function findProgram(name: string): Compiled | undefined {
  const stem = /^([a-z]+)-?[\d.]+$/.exec(name)?.[1];
  return lookup(name) ?? (stem === undefined ? undefined : lookup(stem));
}

/** Only of these is it usual to have several versions installed. */
const VERSIONED = /^(python|pip|pypy|ruby|perl|php|lua|node|gcc|clang|pytest|go|pylint|mypy)-?[\d.]+$/;

/** The name is the program's own, and not just like it. */
export function isPlainName(name: string): boolean {
  return lookup(name) !== undefined || VERSIONED.test(name);
}
