import { argumentText } from "../../graph/unit-code.js";
import { callRule, MAJOR, MINOR } from "../../rules/rule.js";

/** A pipeline's commands return the pipeline; a client's return data, whose `append` is no command. */
const CLIENT = String.raw`^(redis|aioredis|valkey|django_redis|flask_redis)\.(.*\.)?((\w*Redis(Cluster)?|Valkey|from_url|from_pool|master_for|get_redis_connection)\(\)|[pP]ipeline\(\)(\.(?!execute)\w+\(\))*)\.`;

function commands(list: string): RegExp {
  return new RegExp(`${CLIENT}(${list.split(/\s+/).join("|")})$`);
}

/** Changes a Redis key, through a client or a pipeline. */
export const redisWrite = callRule("redis-write", "persistence", [
  {
    names: commands(`set setex setnx psetex mset getset append incr incrby decr decrby hset hmset hsetnx hincrby
      hincrbyfloat lpush rpush lset linsert sadd zadd zincrby xadd`),
    weight: MAJOR,
    says: (site) => `writes the Redis key ${argumentText(site, 0, "name")}`,
  },
  { names: commands("delete unlink"), weight: MINOR, says: (site) => `deletes the Redis key ${argumentText(site, 0)}` },
  {
    names: commands("hdel lrem ltrim lpop rpop srem spop zrem zremrangebyscore zremrangebyrank xdel xtrim"),
    weight: MINOR,
    says: (site) => `removes from the Redis key ${argumentText(site, 0, "name")}`,
  },
  {
    names: commands("p?expire(at)? persist"),
    weight: MINOR,
    says: (site) => `sets the lifetime of the Redis key ${argumentText(site, 0, "name")}`,
  },
  { names: commands("flushdb flushall"), weight: MINOR, says: "empties the Redis database" },
]);
