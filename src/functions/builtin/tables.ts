import type { Table } from '../table/row.js';

export const TABLES: readonly Table[] = [];
