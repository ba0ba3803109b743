import { PostgresEventStore } from '../../src/event-store/postgres/store.js';
import { eventStoreContract } from './contract.js';
import { createEventDatabase } from './database.js';

describe('Postgres', () => {
  let database;
  beforeAll(async () => {
    database = await createEventDatabase();
  });
  afterAll(() => database.drop());
  describe('contract', () => {
    eventStoreContract(() => new PostgresEventStore({ url: database.url, onError: () => undefined }), '999999999');
  });
});
