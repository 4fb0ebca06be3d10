/** Sealed in each pack. After a release, raise it with any change that can alter a row, here or in the front end. */
export const RULES_VERSION = 2;
