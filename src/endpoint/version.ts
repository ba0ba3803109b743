/** Defined by the build, from package.json. */
declare const KEYSTONE_AGENT_VERSION: string | undefined;

export const VERSION: string = typeof KEYSTONE_AGENT_VERSION === 'string' ? KEYSTONE_AGENT_VERSION : 'unbundled';
