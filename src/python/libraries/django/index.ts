/** Django, with REST framework and Channels. */

import { callsProject } from "../../../model/calls.js";
import { NOTABLE } from "../../../model/findings.js";
import type { Library } from "../../rules/library.js";
import type { CodeRule } from "../../rules/rule.js";
import { sqlDriver } from "../stdlib/sql.js";
import { djangoMiddleware } from "./middleware.js";
import { djangoModel, djangoWrite } from "./models.js";
import { djangoSettings } from "./settings.js";
import { djangoSignals } from "./signals.js";
import { djangoUrls, urlTables } from "./urls.js";
import { djangoValues } from "./values.js";

/** The `handle` of a management command, which Django finds by its file's place. */
const command: CodeRule = {
  id: "django-command",
  role: "entry",
  *find({ unit, program, sites }) {
    const name = unit.name === "handle" && /management\/commands\/(\w+)\.py$/.exec(unit.file.path)?.[1];
    if (!name || unit.parent?.kind !== "class") return;
    if (!program.hierarchy.of(unit.parent).foreignBases.some((base) => base.startsWith("django.core.management.")))
      return;
    const statements = [sites.find(callsProject)?.statement ?? unit.header];
    yield { effect: { kind: "start", action: "management-command", name }, statements, weight: NOTABLE };
  },
};

const database = sqlDriver(String.raw`django\.db`);

export const django: Library = {
  rules: [command, djangoMiddleware, djangoModel, djangoSettings, djangoWrite, ...database.rules],
  registrars: [djangoSignals, djangoUrls],
  values: djangoValues,
  applications: {
    wsgi: /^django\.core\.(wsgi\.get_wsgi_application|handlers\.wsgi\.WSGIHandler)$/,
    asgi: /^(django\.core\.asgi\.get_asgi_application|channels\.routing\.ProtocolTypeRouter)$/,
  },
  entries: urlTables,
  mayWrite: database.mayWrite,
};
