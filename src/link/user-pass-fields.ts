/** What a link holds of the user's own pass. */
export const USER_PASS_FIELDS = {};
