import { callRule, MAJOR, NOTABLE } from "../../rules/rule.js";

/** Waits for events, or hands control to a loop that does. */
export const eventLoop = callRule("event-loop", "dispatch", [
  {
    names: /^select\.(select|(e?poll|devpoll)\(\)\.poll|kqueue\(\)\.control)$|^selectors\.\w+\(\)\.select$/,
    weight: MAJOR,
    says: "waits for I/O",
  },
  {
    names: /\.(serve_forever|run_forever|mainloop|cmdloop)$|^asyncore\.loop$/,
    weight: MAJOR,
    says: "serves until it is stopped",
  },
  {
    names:
      /^(uvicorn\.run|waitress\.serve|werkzeug\.serving\.run_simple|aiohttp\.web\.run_app|(flask\.(app\.)?Flask|quart\.Quart)\(\)\.run)$/,
    weight: MAJOR,
    says: "starts a web server",
  },
  { names: /^socket\.(socket|create_server)\(\)\.accept$/, weight: MAJOR, says: "accepts connections" },
  {
    names: /^(asyncio|trio|anyio)\.run$|^asyncio\.(.*\.run_until_complete|Runner\(\)\.run)$/,
    weight: NOTABLE,
    says: "runs the event loop",
  },
  {
    names: /^concurrent\.futures\..*\.(submit|map)$|^multiprocessing\..*Pool\(\)\.(i?map|apply|starmap)\w*$/,
    weight: NOTABLE,
    says: "hands work to a pool",
  },
]);
