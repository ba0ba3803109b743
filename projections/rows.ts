import type { EntityManager, EntitySchema } from 'typeorm';

/**
 * Inserts any number of rows in one statement with one parameter. `tail` is SQL such as an ON CONFLICT clause; it
 * refers to the table as `existing`.
 */
export async function insertRows<Row extends object>(
  db: EntityManager,
  entity: EntitySchema<Row>,
  rows: readonly Row[],
  tail = '',
): Promise<void> {
  if (rows.length === 0) return;
  const table = entity.options.name;
  await db.query(`INSERT INTO ${table} AS existing SELECT * FROM json_populate_recordset(NULL::${table}, $1) ${tail}`, [
    JSON.stringify(rows),
  ]);
}
