/** Clients of HTTP: requests, httpx and aiohttp. */
import type { Library } from "../../rules/library.js";
import { opensConnection } from "../stdlib/network.js";

export const httpClients: Library = {
  rules: [opensConnection(/^(requests\.Session|httpx\.(Async)?Client|aiohttp\.ClientSession)$/)],
};
