/** A root's ledger, joined to whatever can be asked about its calls. */
import type { Call } from "../call.js";
import { commandProvider, commandRegistry } from "../command/command.js";
import { Jobs } from "../command/jobs.js";
import { responsesRegistry } from "../http/responses.js";
import { scopeOf } from "../http/server.js";
import { Ledger } from "../ledger/ledger.js";
import { Reconciler } from "../ledger/reconciler.js";
import { stateFolder } from "../ledger/state-folder.js";
import type { Provider, Registry } from "../provider.js";
import { type Choice, serverFor } from "./choice.js";

export interface BooksOptions {
  create: boolean;
  /** As given by the flag, before the environment is asked. */
  endpoint: string | undefined;
}

export class Books {
  readonly ledger: Ledger;
  readonly reconciler: Reconciler;
  private readonly folder: string;
  private openJobs: Jobs | undefined;

  constructor(
    root: string,
    private readonly options: BooksOptions,
  ) {
    this.folder = stateFolder(root);
    this.ledger = new Ledger(this.folder, options);
    this.reconciler = new Reconciler(this.ledger, (call) => this.registryOf(call));
  }

  get jobs(): Jobs {
    this.openJobs ??= new Jobs(this.folder);
    return this.openJobs;
  }

  providerFor(choice: Choice): Provider {
    return "provider" in choice ? choice.provider : commandProvider(choice.line, this.jobs);
  }

  /** A key is never sent to an endpoint only because a stored call names it. */
  private registryOf({ provider, handle }: Call): Registry | null {
    if (provider.name === "command") return commandRegistry(this.jobs);
    const server = handle === null ? null : serverFor("openai", this.options.endpoint, process.env);
    return server && scopeOf(server) === provider.scope ? responsesRegistry(server) : null;
  }
}
