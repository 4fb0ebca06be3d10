/** Sockets, servers, and the loops that wait on them. */

import { MAJOR, NOTABLE } from "../../../model/findings.js";
import { type CallRule, callRule } from "../../rules/rule.js";

const OPENS = { id: "network", role: "resource", kind: "acquire" } as const;
const WAITS = { id: "event-loop", role: "dispatch", kind: "event-loop" } as const;
const SOCKET = /^socket\.(socket|create_connection|create_server|fromfd)$/;
const SERVER =
  /^((socketserver|http\.server|xmlrpc\.server|wsgiref\.simple_server)\.\w*Server|wsgiref\.simple_server\.make_server)$/;
const ASYNC_SERVER = /^asyncio\.(start_(unix_)?server|.*\.create_(unix_)?server)$/;
const POLLS = /^select\.(select|(e?poll|devpoll)\(\)\.poll|kqueue\(\)\.control)$|^selectors\.\w+\(\)\.select$/;
const RUNS_LOOP = /^(asyncio|trio|anyio)\.run$|^asyncio\.(.*\.run_until_complete|Runner\(\)\.run)$/;
const SUBMITS = /^concurrent\.futures\..*\.(submit|map)$|^multiprocessing\..*Pool\(\)\.(i?map|apply|starmap)\w*$/;

export function opensConnection(names: RegExp): CallRule {
  const acquires = { methods: ["close", "aclose", "quit", "logout"] };
  return callRule(OPENS, [{ names, action: "connection", weight: NOTABLE, acquires }]);
}

export function startsWebServer(names: RegExp): CallRule {
  return callRule(WAITS, [{ names, action: "web-server", weight: MAJOR }]);
}

export const NETWORK = [
  callRule(OPENS, [
    { names: SOCKET, action: "socket", weight: NOTABLE, acquires: { methods: ["close", "detach"] } },
    { names: /^socket\.socket(\(\))?\.bind$/, action: "address", target: [0], weight: MAJOR },
    { names: /^socket\.socket(\(\))?\.listen$/, action: "listener", weight: MAJOR },
    { names: SERVER, action: "server", weight: MAJOR, acquires: { methods: ["server_close"] } },
    { names: ASYNC_SERVER, action: "server", weight: MAJOR, acquires: { methods: ["close"] } },
    { names: /^asyncio\.open_(unix_)?connection$/, action: "connection", weight: NOTABLE },
  ]),
  opensConnection(/^(http\.client\.HTTPS?Connection|smtplib\.SMTP(_SSL)?|ftplib\.FTP|imaplib\.IMAP4(_SSL)?)$/),
];

export const eventLoop = callRule(WAITS, [
  { names: POLLS, action: "poll", weight: MAJOR },
  { names: /\.(serve_forever|run_forever|mainloop|cmdloop)$|^asyncore\.loop$/, action: "serve", weight: MAJOR },
  { names: /^socket\.(socket|create_server)\(\)\.accept$/, action: "accept", weight: MAJOR },
  { names: RUNS_LOOP, action: "run", weight: NOTABLE },
  { names: SUBMITS, action: "pool", weight: NOTABLE },
]);
