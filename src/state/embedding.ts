/** irlab inside somebody else's page, which `?embed` or `?embed=readonly` asks for. */
const embed = new URLSearchParams(location.search).get('embed');

/** An embedded irlab neither reads nor writes anything that the visitor's own irlab keeps. */
export const IS_EMBEDDED = embed !== null;
export const IS_READ_ONLY = embed === 'readonly';
