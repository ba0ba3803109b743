import { afterReading, DAY_MS, type Belief } from '../../../src/server/platform/clock.js';

/** The day that is believed after the clock has shown these days, starting from day 100. */
const believed = (...days: number[]) =>
  days.reduce<Belief>((belief, day) => afterReading(belief, day * DAY_MS), { settled: 100 * DAY_MS, doubted: null })
    .settled / DAY_MS;

test.each([
  ['follows steps of up to a day', [100.5, 101.5, 102], 102],
  ['does not believe a jump ahead', [140, 141, 142], 100],
  ['does not believe a jump back', [60, 61, 62], 100],
  ['goes on when the clock is put right', [140, 100.5], 100.5],
  ['starts the probation anew for the next jump', [140, 100.5, 143], 100.5],
  ['believes a new time after three days of it', [140, 141, 142, 143], 143],
  ['keeps one start behind a server that runs once a week', [107, 114, 121], 114],
  ['does not believe a jump back for a jump ahead that follows it', [60, 140], 100],
  ['does not believe a jump back for a smaller one that follows it', [20, 60], 100],
  ['does not count the time behind towards the probation of a jump ahead', [98, 101.5], 100],
  ['believes an earlier time after three days of it', [60, 61, 62, 63], 63],
])('%s', (_, days, day) => expect(believed(...days)).toBe(day));

test('keeps to the true time in every order of six readings that are right, behind or ahead', () => {
  let orders: number[][] = [[]];
  for (let readings = 0; readings < 6; readings++) {
    orders = orders.flatMap((days) => [20, 60, 100, 140].map((day) => [...days, day]));
  }
  expect(orders.filter((days) => believed(...days) !== 100)).toEqual([]);
});
