import type { ServiceKind } from "../../contract/inventory.js";

const SERVICES: readonly [images: RegExp, name: string, kind: ServiceKind][] = [
  [/^(postgres(ql)?|postgis|pgvector|timescaledb(-ha)?|pgautoupgrade)$/, "PostgreSQL", "database"],
  [/^mysql(-server)?$/, "MySQL", "database"],
  [/^mariadb$/, "MariaDB", "database"],
  [/^mongo(db(-community-server)?)?$/, "MongoDB", "database"],
  [/^clickhouse(-server)?$/, "ClickHouse", "database"],
  [/^cassandra$/, "Cassandra", "database"],
  [/^neo4j$/, "Neo4j", "database"],
  [/^influxdb$/, "InfluxDB", "database"],
  [/^redis(-stack(-server)?)?$/, "Redis", "cache"],
  [/^valkey$/, "Valkey", "cache"],
  [/^memcached$/, "Memcached", "cache"],
  [/^rabbitmq$/, "RabbitMQ", "queue"],
  [/^(cp-)?kafka$/, "Kafka", "queue"],
  [/^nats$/, "NATS", "queue"],
  [/^eclipse-mosquitto$/, "Mosquitto", "queue"],
  [/^elasticsearch(-oss)?$/, "Elasticsearch", "search"],
  [/^opensearch$/, "OpenSearch", "search"],
  [/^solr$/, "Solr", "search"],
  [/^meilisearch$/, "Meilisearch", "search"],
  [/^qdrant$/, "Qdrant", "search"],
  [/^minio$/, "MinIO", "storage"],
  [/^postfix$/, "Postfix", "mail"],
  [/^tika$/, "Tika", "http"],
  [/^gotenberg$/, "Gotenberg", "http"],
];

/** An image's name without its registry, owner and tag. */
function imageName(image: string): string {
  return image.replace(/\$\{\w+:?-([^}]*)\}/g, "$1").replace(/^.*\/|[:@][^/]*$/g, "");
}

export function serviceOfImage(image: string): { name: string; kind: ServiceKind } | undefined {
  const found = SERVICES.find(([images]) => images.test(imageName(image)));
  return found && { name: found[1], kind: found[2] };
}
