/** Rules about how Python itself is written, whatever the libraries. */
import type { CodeRule } from "../rules/rule.js";
import { cleansUp, closesResource } from "./clean-up.js";
import { buildsChosenClass, buildsComponent, buildsSettings } from "./construction.js";
import { branchDispatch, runTimeDispatch } from "./dispatch.js";
import { handlesError, raisesOwnError, runsOnError } from "./failures.js";
import { fillsRegistry, handsOverFunction } from "./wiring.js";
import { workLoop } from "./work-loop.js";

export const IDIOMS: readonly CodeRule[] = [
  branchDispatch,
  buildsChosenClass,
  buildsComponent,
  buildsSettings,
  closesResource,
  raisesOwnError,
  cleansUp,
  fillsRegistry,
  handlesError,
  handsOverFunction,
  runTimeDispatch,
  runsOnError,
  workLoop,
];
