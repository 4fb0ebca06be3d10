/** Clients of HTTP: requests, httpx, aiohttp's, urllib3 and pycurl. */

import { textsOf } from "../../constants/folded.js";
import { NONE } from "../../facts/model.js";
import { argumentText } from "../../graph/arguments.js";
import { foreignName } from "../../graph/sites.js";
import type { Library } from "../../rules/library.js";
import { allBut, allOf, wholeName } from "../../rules/name-patterns.js";
import { hostOf, servicesOf } from "../../rules/services.js";
import { opensOnUse } from "../stdlib/network.js";
import { hosts, sendsRequests, type UrlCall } from "../stdlib/sending.js";

const VERB = "(get|post|put|patch|delete|head|options)";
const SESSION = String.raw`(requests\.(sessions\.)?[sS]ession|httpx\.(Async)?Client|aiohttp\.(client\.)?ClientSession)`;
const CLIENT = String.raw`(requests(\.api)?|httpx|${SESSION}\(\))`;
const POOL = String.raw`urllib3(\.(\w+\.)?((Pool|Proxy)Manager|HTTPS?ConnectionPool)\(\))?`;

const REQUESTS: UrlCall[] = [
  [wholeName(String.raw`${CLIENT}\.(${VERB}|ws_connect)`), 0, "url"],
  [
    wholeName(String.raw`${CLIENT}\.(request|stream)`, String.raw`${POOL}\.(request|urlopen)`, "aiohttp\\.request"),
    1,
    "url",
  ],
];

export const httpClients: Library = {
  rules: [
    opensOnUse(
      /^(requests\.Session|httpx\.(Async)?Client|aiohttp\.ClientSession)$/,
      wholeName(String.raw`${SESSION}\(\)\.(${VERB}|request|stream|send|ws_connect)`),
    ),
    sendsRequests(
      REQUESTS,
      wholeName(String.raw`${SESSION}\(\)\.send`, String.raw`pycurl\.Curl\(\)\.perform(_r[bs])?`),
    ),
  ],
  harmless: wholeName(
    allOf("requests httpx urllib3 requests_oauthlib yarl"),
    allBut("pycurl", "setopt"),
    String.raw`aiohttp\.(client\.)?(Client\w+|TCPConnector|BasicAuth|FormData|request)\b.*`,
  ),
  mayWrite: (site) =>
    foreignName(site, /^pycurl\.Curl\(\)\.setopt$/) ? /COOKIEJAR|ALTSVC|HSTS/.test(argumentText(site, 0)) : undefined,
  inventory: servicesOf([
    ...REQUESTS.map(hosts),
    hosts([/^httpx\.(Async)?Client$/, NONE, "base_url"]),
    hosts([/^aiohttp\.(client\.)?ClientSession$/, 0, "base_url"]),
    {
      names: /^pycurl\.Curl\(\)\.setopt$/,
      kind: "http",
      name: (site, frame, { constants }) =>
        /(^|\.)URL$/.test(argumentText(site, 0)) ? textsOf(constants.argumentsOf(site, frame).at(1)).map(hostOf) : [],
    },
  ]),
};
