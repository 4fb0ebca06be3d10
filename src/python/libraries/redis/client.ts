import { callRule, NOTABLE } from "../../rules/rule.js";

/** Makes a Redis client. Its pool closes its own connections, so no release is asked for. */
export const redisClient = callRule("redis-client", "resource", [
  {
    names:
      /^(redis|aioredis|valkey)\.(\w+\.)*((Strict)?Redis(Cluster)?|Valkey|from_url|from_pool|Sentinel|(Blocking)?ConnectionPool)$/,
    weight: NOTABLE,
    says: "connects to Redis",
  },
]);
