/** The engines that the settings name. A row holds an engine's name, and nothing of what is written beside it. */

import type { ServiceKind } from "../../../contract/inventory.js";
import type { ServiceUse } from "../../../model/inventory.js";
import { type InventoryContext, originOf } from "../../rules/inventory.js";
import { type SettingString, settingStrings } from "./settings-files.js";

const engine = (names: string): RegExp => new RegExp(String.raw`^[\w.]+\.db\.backends\.(${names})$|^(${names})://`);

const ENGINES: [written: RegExp, name: string, kind: ServiceKind][] = [
  [engine("postgres(ql(_psycopg2)?)?|postgis|psql"), "PostgreSQL", "database"],
  [engine("mysql"), "MySQL", "database"],
  [engine("sqlite3?|spatialite"), "SQLite", "database"],
  [engine("oracle"), "Oracle", "database"],
  [/^(django_redis|redis_cache|[\w.]+\.cache\.backends\.redis)\.[\w.]*RedisCache$/, "Redis", "cache"],
  [/^[\w.]+\.cache\.backends\.memcached\.\w+$/, "Memcached", "cache"],
  [/^channels_redis\.[\w.]+Layer$/, "Redis", "queue"],
  [/^django\.core\.mail\.backends\.smtp\.EmailBackend$/, "SMTP", "mail"],
  [/^(anymail\.backends\.amazon_ses|django_ses)\.\w+$/, "Amazon SES", "mail"],
  [/^anymail\.backends\.mailgun\.\w+$/, "Mailgun", "mail"],
  [/^anymail\.backends\.sendgrid\.\w+$/, "SendGrid", "mail"],
  [/^anymail\.backends\.postmark\.\w+$/, "Postmark", "mail"],
  [/^storages\.backends\.s3(boto3?)?\.\w+$/, "S3", "storage"],
  [/^storages\.backends\.gcloud\.\w+$/, "Google Cloud Storage", "storage"],
  [/^storages\.backends\.azure_storage\.\w+$/, "Azure Blob Storage", "storage"],
  [/\.elasticsearch\d*_backend\.\w+$/, "Elasticsearch", "search"],
  [/^haystack\.backends\.solr_backend\.\w+$/, "Solr", "search"],
];
const SENDS_MAIL = /^django\.core\.mail\.(send_(mass_)?mail|mail_(admins|managers)|(message\.)?Email\w+\(\)\.send)$/;

export function djangoServices({ program, calls }: InventoryContext): ServiceUse[] {
  const strings = settingStrings(program);
  const named = strings.flatMap(({ text, file, statement }: SettingString) =>
    ENGINES.filter(([written]) => written.test(text)).map(([, name, kind]) => {
      return { name, kind, origin: { unit: file.unitOf(statement), statement } };
    }),
  );
  // SMTP is Django's default, so it holds where the settings are known and choose no backend.
  const isDefault = strings.length > 0 && !strings.some(({ setting }) => /^(EMAIL_BACKEND|MAILERS)$/.test(setting));
  const mailers = isDefault ? ["SMTP"] : new Set(named.flatMap(({ name, kind }) => (kind === "mail" ? name : [])));
  const sends = [...mailers].flatMap((name) =>
    calls(SENDS_MAIL).map((site): ServiceUse => ({ name, kind: "mail", origin: originOf(site) })),
  );
  return [...named, ...sends];
}
