import { type Launcher, parseCommandLine } from "../../rules/launcher.js";
import { webServer } from "../servers/launcher.js";

const FLAGS = /^--(no-.*|reload|proxy-headers|verbose)$/;
const DEFAULT_FILES = ["main.py", "app.py", "api.py", "app/main.py", "app/app.py", "app/api.py"];

export const fastapiLauncher: Launcher = {
  programs: /^fastapi$/,
  launch(args, context) {
    const line = parseCommandLine(args, FLAGS);
    const [command, path] = line.operands;
    if (command !== "run" && command !== "dev") return { name: "fastapi", lifetime: null, target: null };
    const named =
      line.value("--entrypoint", "-e") ??
      path ??
      context.configuredApplication("fastapi") ??
      DEFAULT_FILES.find((file) => context.file(file));
    const given = line.value("--app");
    return webServer(
      context.object(named, given ? [given] : ["app", "api"]),
      command === "dev" || line.has("--reload"),
    );
  },
};
