import { MAJOR, MINOR, NOTABLE } from "../../../model/findings.js";
import type { Library } from "../../rules/library.js";
import { type CallRow, callRule } from "../../rules/rule.js";

/** A pipeline's commands return the pipeline; a client's return data, whose `append` is no command. */
const CLIENT = String.raw`^(redis|aioredis|valkey|django_redis|flask_redis)\.(.*\.)?((\w*Redis(Cluster)?|Valkey|from_url|from_pool|master_for|get_redis_connection)\(\)|[pP]ipeline\(\)(\.(?!execute)\w+\(\))*)\.`;
const CONNECTS =
  /^(redis|aioredis|valkey)\.(\w+\.)*((Strict)?Redis(Cluster)?|Valkey|from_url|from_pool|Sentinel|(Blocking)?ConnectionPool)$/;
const WRITES = `set setex setnx psetex mset getset append incr incrby decr decrby hset hmset hsetnx hincrby
  hincrbyfloat lpush rpush lset linsert sadd zadd zincrby xadd`;
const REMOVES = "hdel lrem ltrim lpop rpop srem spop zrem zremrangebyscore zremrangebyrank xdel xtrim";

function commands(list: string): Pick<CallRow, "names" | "name"> {
  return { names: new RegExp(`${CLIENT}(${list.split(/\s+/).join("|")})$`), name: "Redis" };
}

export const redis: Library = {
  rules: [
    // A client's pool closes its own connections, so no release is asked for.
    callRule({ id: "redis-client", role: "resource", kind: "acquire" }, [
      { names: CONNECTS, action: "service", name: "Redis", weight: NOTABLE },
    ]),
    callRule({ id: "redis-write", role: "persistence", kind: "key-write" }, [
      { ...commands(WRITES), action: "write", target: [0, "name"], weight: MAJOR },
      { ...commands("delete unlink"), action: "delete", target: [0], weight: MINOR },
      { ...commands(REMOVES), action: "remove", target: [0, "name"], weight: MINOR },
      { ...commands("p?expire(at)? persist"), action: "expire", target: [0, "name"], weight: MINOR },
      { ...commands("flushdb flushall"), action: "flush", weight: MINOR },
    ]),
  ],
};
