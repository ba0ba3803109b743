import type { Action, Files, Kind, PolicySettings, Rule } from '../policy-engine/model.js';
import type { SandboxPlan } from '../sandbox/plan.js';
import type { HookEvent, HookSlot } from './hook-events.js';
import type { LaterEvents } from './later-events.js';
import type { ToolOptions } from './run-tools.js';

export type Platform = 'linux' | 'darwin';

export type Settings = Readonly<Record<string, unknown>>;

/** What an engine is about to do. */
export interface HookCall {
  /**
   * `tool` comes before a tool runs, `prompt` before a request goes to the model. `escalation` follows a `tool` event
   * that let a command through, when the engine is about to ask whether it may leave the engine's sandbox.
   */
  readonly event: 'tool' | 'prompt' | 'escalation';
  readonly session: string;
  /** The file in which the engine records the session, where the answer depends on it. */
  readonly transcript?: string;
  /** Where the session works, which gives its project. */
  readonly sessionDir: string;
  /** The other folders of a workspace that has several. Each is a project of its own. */
  readonly otherDirs?: readonly string[];
  /** Where this call's commands run. */
  readonly cwd: string;
  readonly tool: string | null;
  /** The tool's arguments, as the engine gave them. */
  readonly input?: unknown;
  /**
   * The strictest decision among them counts. Empty for a prompt, and for a tool that touches nothing governed.
   * Paths are absolute or start with `~/`, and keep their `..` segments. A network target is `host:port`.
   */
  readonly actions: readonly Action[];
  /** Matches a character that the engine has written as `_` in the name of an MCP server or tool. */
  readonly lostInNames?: RegExp;
  /** Judged apart from the actions, since every call names it: a model can stop a call but never grants one. */
  readonly model: string | null;
  /** The actions may not tell the whole story, so an allow leaves the engine's own prompt on. */
  readonly partial: boolean;
}

/** `allow` switches the engine's own prompt off. `silent` leaves the call to the engine's own settings. */
export type Verdict =
  { readonly effect: 'deny' | 'ask' | 'allow'; readonly reason: string } | { readonly effect: 'silent' };

export interface HookAnswer {
  readonly stdout: string;
  readonly stderr: string;
  readonly status: 0 | 2;
}

/** The option that `EngineSetup.files` may add to the enforcement hook's command line. */
export const NATIVE_STAMP_OPTION = '--native-stamp';

export interface PromptContext {
  readonly native: Settings;
  /** The value of `NATIVE_STAMP_OPTION`. It names the native rules that the running engine has loaded. */
  readonly stamp: string | undefined;
  /** The first few kilobytes of a file. Empty when it cannot be read. */
  readonly startOf: (path: string) => string;
}

/** What an engine consults to make sense of its own call. */
export interface Surroundings {
  readonly files?: Files;
  readonly home?: string;
}

/** How an engine talks to the enforcement hook. */
export interface HookProtocol {
  /** How long the engine waits for the hook. The hook must answer at least ten seconds sooner. */
  readonly timeoutSeconds: number;
  /** Takes the parsed JSON of the hook's stdin. Throws when it is broken. */
  read(payload: unknown, surroundings?: Surroundings): HookCall;
  /** Whether an `ask` answer is certain to reach the person, or else to stop the call. */
  prompts(call: HookCall, context?: PromptContext): boolean;
  /** `call` is null when the payload could not be read. An ask for which `prompts` is false becomes a denial. */
  answer(verdict: Verdict, call: HookCall | null, context?: PromptContext): HookAnswer;
}

export interface Installation {
  readonly platform: Platform;
  /** Null before the first manifest: the hook and the locks are written all the same. */
  readonly policy: { readonly native: Settings; readonly hook_slots: readonly HookSlot[] } | null;
  /** The enforcement hook's program, by absolute path, and its arguments. */
  readonly enforce: readonly string[];
  /** The script that asks the daemon, and runs `enforce` when that gives no answer. */
  readonly client: string;
  /** Paths as shell patterns. While none of them exists, no prompt is open. */
  readonly promptSigns: readonly string[];
  /** Like `enforce`, for an approved hook. It must do nothing where the project's manifest does not list that hook. */
  readonly approvedHook: (slot: HookSlot) => readonly string[];
  /** Like `enforce`, for a run's tools. Outside a run it serves none. */
  readonly runTools: readonly string[];
}

export interface ManagedFile {
  /** Absolute. */
  readonly path: string;
  readonly format: 'json' | 'toml';
  /** Govern's part of the file. */
  readonly content: Settings;
  /** A folder beside it, whose files the engine reads after it. */
  readonly dropIns?: string;
  /** Lists, as dotted keys, that loosen Govern's part when such a file adds to them. */
  readonly openings?: readonly string[];
}

/** What an MCP server must be for an engine to load it. At most one of the two is set. */
export interface McpPin {
  readonly pinned_url?: string;
  /** The program and all its arguments. */
  readonly pinned_command?: readonly string[];
}

/** What an engine's own settings are made from. It has no project: a machine has one managed file for all. */
export interface NativeSource {
  readonly settings: PolicySettings;
  /** Of every scope, oldest first. */
  readonly rules: readonly Rule[];
  /** The ids of those that an exception lifts in some project. */
  readonly lifted?: ReadonlySet<string>;
  readonly mcpServers: readonly ({ readonly name: string; readonly url: string | null } & McpPin)[];
  /** `https://…/api/v1/orgs/{org}/gateway` while the organisation has the gateways on. */
  readonly gatewayUrl: string | null;
}

export interface EngineSetup {
  /** Where the managed files lie. Linux's folder is closed to the agent on every platform. */
  readonly folders: Readonly<Record<Platform, string>>;
  /** The policy's part of the managed settings. */
  native(org: NativeSource): Settings;
  /** Always the same paths for a platform. A file that the policy does not need has empty content. */
  files(installation: Installation): readonly ManagedFile[];
  readonly runTools?: ToolOptions;
}

/** Something that cannot be enforced on an engine, or is enforced more strictly than the policy says. */
export interface Shortfall {
  readonly kind: Kind | null;
  readonly reason: string;
  /** What holds the policy all the same. */
  readonly covered_by?: 'hook' | 'gateway';
  /** The one policy format that it concerns. The text of a format 1 policy never changes, and this is part of it. */
  readonly format?: number;
}

/** An engine's own sandbox, as far as managed settings can govern it. */
export interface EngineSandbox {
  /** Top-level keys of the managed settings. */
  settings(plan: SandboxPlan): Settings;
  /** How much of a file rule that asks or denies they hold. */
  holds(rule: Rule): 'all' | 'part' | 'none';
  /** What a user's or a project's settings would add to it, where no managed setting forbids that. */
  additions?(settings: (path: string) => unknown, place: { home: string; root: string }): Addition[];
  readonly shortfalls: readonly Shortfall[];
}

export interface Addition {
  readonly file: string;
  readonly entry: string;
  /** What a command could then do. */
  readonly action: Action;
}

/** What it takes to run the whole engine in a sandbox. Paths are `file_write` patterns. */
export interface EngineProgram {
  readonly name: string;
  /** What it has to write in order to run. */
  readonly home: readonly string[];
  /** The user's and the project's files that say what it may do, or what it starts. */
  readonly settings: readonly string[];
  /** Why it cannot run in one on Linux. */
  readonly obstacle?: string;
  /** A managed file that it skips unless root owns it, which no file does inside, and the user's own under the home folder. */
  readonly distrusted?: { readonly managed: string; readonly user: string };
}

export interface CoverageFacts {
  /** The release that was run. Null when support rests on documentation. */
  readonly tested_version: string | null;
  /** How a person is asked to confirm. */
  readonly asks: string;
  /** Kinds of which the engine's own settings hold some rules. */
  readonly native: readonly Kind[];
  readonly gateway: readonly Kind[];
  /** Kinds that the endpoint agent has no hold on. */
  readonly unenforced: readonly Kind[];
  readonly shortfalls: readonly Shortfall[];
}

/** All that Govern knows of one engine. The hook loads every engine's, so loading one must do no work. */
export interface Engine {
  readonly name: string;
  readonly hook: HookProtocol;
  /** Left out where the engine never prompts for Govern. */
  readonly laterEvents?: LaterEvents;
  readonly setup: EngineSetup;
  readonly coverage: CoverageFacts;
  readonly program: EngineProgram;
  /** Left out where managed settings cannot hold a sandbox. */
  readonly sandbox?: EngineSandbox;
  /** `file_write` patterns of the user's and the repository's settings that can switch the enforcement hook off. */
  readonly switchFiles?: readonly string[];
  /** `file_write` patterns of the plans and memories that it keeps for itself. Never settings, instructions or code. */
  readonly notes?: readonly string[];
  /** Left out where approved hooks are not delivered. */
  readonly approvedHooks?: {
    readonly events: readonly HookEvent[];
    /** Whether a matcher may use lookarounds and backreferences. */
    readonly lookaround: boolean;
    /** The events at which it ends a hook sooner than any timeout could say. */
    readonly longestSeconds: Readonly<Partial<Record<HookEvent, number>>>;
  };
  /** How the gateways tell its requests. Left out where it is not pointed at them. */
  readonly gatewayClient?: { readonly userAgent: RegExp; readonly sessionHeader: string };
}
