import { Command } from 'commander';

export function storeCommand(): Command {
  return new Command('store');
}
