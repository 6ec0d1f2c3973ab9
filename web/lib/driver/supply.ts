// How a computation gets its input. A table is one way: a model whose input is small sends it all in the opening.
import type { Session } from '../../engine/session.js';
import type { Features } from '../data/features.js';
import { upload, type Layout, type PerRow } from '../data/transfer.js';

export interface Supply {
  /** Further members of the message that opens the session. They must be `plain`. */
  readonly input: object;
  /** Sends whatever is too large for that message, in the layout that the core asks for. */
  readonly send?: (session: Session, layout: Layout) => Promise<void>;
}

/** A table's shape opens the session, and its rows follow in chunks. */
export const tableSupply = (features: Features, perRow: readonly PerRow[] = []): Required<Supply> => ({
  input: {
    columns: features.names,
    rows: features.length,
    levels: features.levels,
    resolved: features.resolved,
  },
  send: (session, layout) => upload(session, layout, features, perRow),
});
