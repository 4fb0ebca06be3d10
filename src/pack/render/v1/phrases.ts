/** The words for what a rule found. They are sealed as a role's `says`. */

import { quoted } from "../../../contract/text.js";
import { type Action, type Actions, type Effect, isEndpoint, labelOf } from "../../../model/effects.js";

type Phrases = { [Kind in keyof Actions]: Record<Actions[Kind], string | [string, string]> };
/** What a later renderer says in other words. */
export type Rewordings = { [Kind in keyof Actions]?: Partial<Phrases[Kind]> };

/** `{target}` and `{detail}` stand for quoted source, and `{name}` for a plain name. The second of two is for a finding that lacks them. */
const PHRASES: Phrases = {
  start: {
    script: "starts {target}",
    public: "is public",
    other: "is an entry",
    "management-command": "is the management command `{name}`",
  },
  gateway: { wsgi: "takes WSGI requests", asgi: "takes ASGI requests" },
  build: {
    component: "builds {name}",
    "chosen-class": "builds a class that is chosen at run time",
    "web-application": "builds the web application",
    application: "builds the {name} application",
    "task-search": "looks for task modules",
    extension: "sets up the extension {target}",
  },
  wire: {
    route: "registers routes",
    command: "registers commands",
    task: "registers tasks",
    mount: "brings in {name}",
    registry: "registers in {target}",
    callback: "hands over {name}",
    middleware: "passes requests through {target}",
    import: "imports {target} by name",
    "plug-ins": "looks for installed plug-ins",
    "send-signal": "sends the signal {target}",
    "schedule-task": "schedules the task {target}",
    "name-in-setting": "names {name} in {target}",
    "queue-task": "queues the task {target}",
    "prepare-task": "prepares the task {target}",
  },
  hook: {
    signal: ["runs on the signal {target} of {detail}", "runs on the signal {target}"],
    setting: "is named in the setting {target}",
    dependency: "is injected as a dependency",
    lifespan: "runs at startup and shutdown",
    event: "runs at {name}",
    template: "gives values to every template",
    "context-end": "runs when an application context ends",
    "first-request": "runs before the first request",
    "before-serving": "runs before serving",
    "after-serving": "runs after serving",
    "before-request": "runs before each request",
    "after-request": "runs after each request",
    "around-request": "runs around each request",
    "before-group-request": "runs before each request to its blueprint",
    "after-group-request": "runs after each request to its blueprint",
    "group-template": "gives values to the templates of its blueprint",
    "before-command": "runs before each command",
  },
  middleware: {
    "around-request": "is middleware that runs around each request",
    "before-request": "is middleware that runs before each request",
    "before-view": "is middleware that runs before each view",
    "after-request": "is middleware that runs after each request",
    "view-error": "is middleware that runs when a view raises",
  },
  "process-hook": {
    "handle-signal": "handles {target} with {detail}",
    "ignore-signal": "ignores {target}",
    "reset-signal": "resets {target}",
    exit: "runs {target} at exit",
  },
  loop: {
    "bounded-retry": "tries again after an error",
    retry: "tries until it succeeds",
    while: "loops",
    once: "has a loop that ends in its first round",
    each: ["calls {target} for each item", "calls a function for each item"],
  },
  "event-loop": {
    poll: "waits for I/O",
    serve: "serves until it is stopped",
    "web-server": "starts a web server",
    accept: "accepts connections",
    run: "runs the event loop",
    pool: "hands work to a pool",
  },
  dispatch: {
    branch: "branches on {target}",
    "look-up": "picks what to call at run time",
    override: "leaves to subclasses `{name}`",
  },
  "file-write": {
    write: "writes {target}",
    dump: "writes {name} to {target}",
    move: "moves a file to {target}",
    copy: "copies to {target}",
    keep: "keeps state in {target}",
    log: "logs to {target}",
    create: "creates {target}",
    "create-folder": "creates the folder {target}",
    remove: "removes {target}",
  },
  "row-write": {
    save: "saves {target} to the database",
    update: "updates {target} in the database",
    delete: "deletes {target} from the database",
    "insert-many": "inserts into the table of {target}",
    "update-many": "updates the table of {target}",
    "delete-many": "deletes from the table of {target}",
  },
  "sql-write": {
    write: ["writes the table `{name}`", "writes a table"],
    create: ["creates the table `{name}`", "creates a table"],
    alter: ["alters the table `{name}`", "alters a table"],
    drop: ["drops the table `{name}`", "drops a table"],
    delete: ["deletes from the table `{name}`", "deletes from a table"],
    commit: "commits to the database",
    "create-all": "creates the database's tables",
  },
  "key-write": {
    write: "writes the {name} key {target}",
    delete: "deletes the {name} key {target}",
    remove: "removes from the {name} key {target}",
    expire: "sets the lifetime of the {name} key {target}",
    flush: "empties the {name} database",
    "write-many": "writes {name} keys",
    "set-item": "writes to {name}",
  },
  "document-write": {
    write: ["writes to {target} in {name}", "writes to {name}"],
    delete: ["deletes from {target} in {name}", "deletes from {name}"],
  },
  "object-write": {
    write: ["stores {target} in {name}", "stores an object in {name}"],
    delete: ["deletes {target} from {name}", "deletes from {name}"],
  },
  send: {
    http: ["sends a request to {target}", "sends an HTTP request"],
    mail: "sends mail",
    message: "sends a message through {name}",
  },
  declared: {
    assembly: "calls `{name}`, declared to build a component",
    wiring: "calls `{name}`, declared to wire components",
    dispatch: "calls `{name}`, declared to dispatch work",
    persistence: "calls `{name}`, declared to write",
    resource: "calls `{name}`, declared to use a resource",
    config: "calls `{name}`, declared to read settings",
    failure: "calls `{name}`, declared to deal with a failure",
  },
  model: {
    stored: ["is stored in the table {target}", "is stored in the database"],
    abstract: "gives stored fields to its subclasses",
  },
  acquire: {
    file: "opens {target}",
    pipe: "opens a pipe",
    "temporary-file": "makes a temporary file",
    "temporary-folder": "makes a temporary folder",
    socket: "opens a socket",
    address: "binds a socket to {target}",
    listener: "listens on a socket",
    server: "opens a server",
    connection: "opens a connection",
    client: "makes a client",
    database: ["connects to the database {target}", "connects to a database"],
    session: "opens a database session",
    service: "connects to {name}",
    component: "opens {name}",
    thread: "makes a thread",
    "daemon-thread": "makes a daemon thread",
    pool: "starts a pool of workers",
    "idle-pool": "makes a pool of workers",
    task: "starts a task",
    "event-loop": "makes an event loop",
    lock: "takes a lock",
    "file-lock": "locks a file",
  },
  process: {
    start: ["starts the process {target}", "starts a process"],
    make: "makes a process",
    run: "runs {target}",
    fork: "forks",
    exec: "executes another program",
    reap: "reaps a child process",
    signal: "signals a process",
    probe: "checks that a process lives",
  },
  release: { close: "closes {target}", stop: "stops {target}" },
  "clean-up": { finally: "cleans up in `finally`", context: "holds a context for its caller" },
  "parse-settings": {
    "command-line": "parses the command line",
    ini: "reads settings from {target}",
    toml: "reads TOML settings",
    yaml: "reads YAML",
    dotenv: "reads a .env file",
  },
  setting: {
    "read-variable": "reads {target} from the environment",
    "default-variable": "gives {target} a default in the environment",
    read: "reads the setting {target}",
    "look-up": "looks up settings",
    define: "defines {name}'s settings",
    "define-class": "defines the settings that are read from the environment",
    "fill-class": "reads {target} from the environment",
    reader: "makes the settings reader {name}",
    options: "takes command-line options",
    configure: "configures {name}",
    load: "loads the application's settings",
    logging: "sets up logging",
  },
  catch: {
    continue: ["catches {target}", "catches everything"],
    exit: ["catches {target} and exits", "catches everything and exits"],
  },
  fail: {
    raise: "raises {name}",
    exit: "exits with {target}",
    "on-error": "runs when {name} catches an error",
    request: "answers a request that fails with {target}",
  },
};
const SLOT = /\{(target|detail|name)\}/g;

export function phraseOf(effect: Effect): string {
  return reworded(effect, {});
}

export function reworded(effect: Effect, rewordings: Rewordings): string {
  const { via, inLambda, released } = effect;
  const own = isEndpoint(effect)
    ? `${effect.kind === "route" ? "serves" : `is the ${effect.kind}`} ${quoted(labelOf(effect))}`
    : filled(effect, rewordings);
  const place = via ? ` (${via.isConditional ? "conditionally " : ""}in ${via.name})` : "";
  return `${inLambda ? "has a lambda that " : ""}${own}${place}${released ? releasePhrase(released) : ""}`;
}

function filled(effect: Action, rewordings: Rewordings): string {
  const phraseIn = (phrases: Record<string, string | string[]> | undefined): string | string[] | undefined =>
    phrases?.[effect.action];
  const [full = "", bare = full] = [phraseIn(rewordings[effect.kind]) ?? phraseIn(PHRASES[effect.kind]) ?? []].flat();
  const operand = (slot: string | undefined): string | undefined => effect[slot as "target" | "detail" | "name"];
  const isWhole = [...full.matchAll(SLOT)].every(([, slot]) => operand(slot) !== undefined);
  return (isWhole ? full : bare).replace(SLOT, (_, slot) =>
    slot === "name" ? `${effect.name}` : quoted(operand(slot) ?? ""),
  );
}

function releasePhrase({ how, in: unit }: NonNullable<Effect["released"]>): string {
  const when = {
    call: unit ? "" : " here",
    finally: `${unit ? " under" : " in"} \`finally\``,
    handler: " only on an error",
  };
  return `, released${unit ? ` in ${unit}` : ""}${when[how]}`;
}
