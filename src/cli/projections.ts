import { Command } from 'commander';

export function projectionsCommand(): Command {
  return new Command('projections');
}
