/** What a link holds of the Graph tab. */
export const GRAPH_FIELDS = {};
