import { Command } from 'commander';
import { call } from './api.js';

export function signInCommand(): Command {
  return new Command('sign-in')
    .description('print a one-time link that signs in to the console as KEYSTONE_TOKEN')
    .action(async () => console.log((await call<{ url: string }>('POST', '/sign-in-links')).url));
}
