/** The language's tests of a path. Apart from load.ts, so that a cached verdict loads no more than these. */
export { interestIn, isSourcePath } from "../../python/text/source-paths.js";
