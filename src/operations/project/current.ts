import { CannotRun } from "../../contract/diagnostic.js";
import type { Sealed } from "../../pack/seal.js";
import type { Today } from "./snapshot.js";

const NOTICES = {
  stale: "The committed pack is stale, so this is what `kpack recertify` would seal.",
  broken: "The committed pack is damaged, so this is what `kpack recertify` would seal.",
  absent: "There is no pack yet, so this is what `kpack build` would seal.",
};

/** A word on today's core, if there is one and it is not the committed one. */
export function noticeOf({ core: { sealed, origin } }: Today): string | null {
  return sealed && origin !== "sealed" ? NOTICES[origin] : null;
}

/** A core that is true of today's source. */
export function currentPack({ core }: Today): Sealed {
  const { sealed, diagnostics, status } = core;
  if (sealed) return sealed;
  const [cause = { code: status.value, message: `the pack is ${status.value}` }] = diagnostics;
  throw new CannotRun(cause);
}
