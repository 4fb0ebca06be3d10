import { argumentText } from "../../graph/unit-code.js";
import { callRule, MAJOR, NOTABLE } from "../../rules/rule.js";

/** Opens a socket or a server, or starts to listen. */
export const network = callRule("network", "resource", [
  {
    names: /^socket\.(socket|create_connection|create_server|fromfd)$/,
    weight: NOTABLE,
    says: "opens a socket",
    acquires: { methods: ["close", "detach"] },
  },
  {
    names: /^socket\.socket(\(\))?\.bind$/,
    weight: MAJOR,
    says: (site) => `binds a socket to ${argumentText(site, 0)}`,
  },
  { names: /^socket\.socket(\(\))?\.listen$/, weight: MAJOR, says: "listens on a socket" },
  {
    names:
      /^((socketserver|http\.server|xmlrpc\.server|wsgiref\.simple_server)\.\w*Server|wsgiref\.simple_server\.make_server)$/,
    weight: MAJOR,
    says: "opens a server",
    acquires: { methods: ["server_close"] },
  },
  {
    names: /^asyncio\.(start_(unix_)?server|.*\.create_(unix_)?server)$/,
    weight: MAJOR,
    says: "opens a server",
    acquires: { methods: ["close"] },
  },
  { names: /^asyncio\.open_(unix_)?connection$/, weight: NOTABLE, says: "opens a connection" },
  {
    names:
      /^(http\.client\.HTTPS?Connection|smtplib\.SMTP(_SSL)?|ftplib\.FTP|imaplib\.IMAP4(_SSL)?|requests\.Session|httpx\.(Async)?Client|aiohttp\.ClientSession)$/,
    weight: NOTABLE,
    says: "opens a connection",
    acquires: { methods: ["close", "aclose", "quit", "logout"] },
  },
]);
