import { isNeverStarted, isWholeStatement } from "../graph/implicit.js";
import { foreignName, type Site } from "../graph/sites.js";
import type { PythonCode } from "../graph/unit-code.js";

/** The closers that are coroutines in their libraries. */
const ASYNC_CLOSER =
  /\.aclose$|^(aiohttp\.(client\.)?ClientSession|asyncpg|aiosqlite|aiofiles|aioredis|redis\.asyncio|sqlalchemy\.ext\.asyncio|psycopg(_pool)?\.Async\w+|(elasticsearch|pymongo)\.Async\w+)\b.*\.(close|dispose)$/;

/** Whether a call makes a coroutine or generator and drops it, so that none of its code runs. */
export function isNeverAwaited(site: Site, code: PythonCode): boolean {
  if (site.verdict.is === "foreign")
    return foreignName(site, ASYNC_CLOSER) !== undefined && isWholeStatement(site, code);
  return code.links.some((link) => link.site === site && isNeverStarted(link, code));
}
