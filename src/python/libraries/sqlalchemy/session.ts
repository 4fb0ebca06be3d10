import { argumentText } from "../../graph/unit-code.js";
import { callRule, NOTABLE } from "../../rules/rule.js";
import { ALCHEMY } from "./write.js";

/** Makes an engine, which pools its own connections, or opens a session, which must be closed. */
export const sqlalchemySession = callRule("sqlalchemy-session", "resource", [
  {
    names: new RegExp(`${ALCHEMY}(\\w+\\.)*create_(async_)?engine$`),
    weight: NOTABLE,
    says: (site) => `connects to the database ${argumentText(site, 0, "url")}`,
  },
  {
    names: new RegExp(
      `${ALCHEMY}(\\w+\\.)*((Async)?Session|(async_)?sessionmaker\\(\\)|(create_(async_)?engine|(Async)?Engine)\\(\\)\\.connect|(async_)?sessionmaker\\(\\)\\.begin)$`,
    ),
    weight: NOTABLE,
    says: "opens a database session",
    acquires: { methods: ["close"] },
  },
]);
