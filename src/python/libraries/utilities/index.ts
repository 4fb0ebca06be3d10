/** Common packages that compute, parse or print, and keep nothing; and clients of which only the service is known. */

import type { Library } from "../../rules/library.js";
import { allBut, allOf, wholeName } from "../../rules/name-patterns.js";
import { servicesOf } from "../../rules/services.js";

const PURE = String.raw`annotated_types argon2 arrow babel\.(dates|numbers|units|lists) backoff bcrypt bleach blinker bs4
  cachetools cattrs? cerberus certifi chardet charset_normalizer colorama colorlog croniter cronsim cryptography dateparser
  dateutil defusedxml email_validator emoji html5lib humanize idna inflect inflection isodate itsdangerous jmespath jose
  jsonschema jwt markdown_it markupsafe marshmallow mistune more_itertools msgpack natsort orjson packaging passlib pathspec
  pendulum phonenumbers prettytable pyotp pyparsing pytz rapidfuzz regex semver slugify sortedcontainers structlog tabulate
  tenacity termcolor toolz tqdm tzlocal unidecode validators voluptuous wcwidth wrapt xmltodict`;

export const utilities: Library = {
  harmless: wholeName(
    allOf(PURE),
    allBut("jinja2", String.raw`dump compile_templates \w*BytecodeCache`),
    allBut("lxml", "write write_c14n write_output xmlfile htmlfile open_in_browser"),
    allBut("markdown", "markdownFromFile convertFile"),
    allBut("pygments", String.raw`cmdline \w*HtmlFormatter \w+ImageFormatter`),
    allBut("rich", String.raw`save_\w+ pager`),
    // A sink that is added may be a file.
    allBut("loguru", "add configure"),
  ),
  inventory: servicesOf([
    { names: /^(pymemcache|pylibmc|memcache)\.(\w+\.)*\w*Client$/, kind: "cache", name: "Memcached" },
    { names: /^(pika\.\w*Connection|aio_pika\.connect(_robust)?)$/, kind: "queue", name: "AMQP" },
    { names: /^(kafka|aiokafka|confluent_kafka)\.\w*(Producer|Consumer)$/, kind: "queue", name: "Kafka" },
  ]),
};
