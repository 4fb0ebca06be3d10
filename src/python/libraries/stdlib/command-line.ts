import { callRule, MAJOR } from "../../rules/rule.js";

export const commandLine = callRule("command-line", "config", [
  {
    names: /^(argparse|optparse)\..*\.parse_(known_)?(intermixed_)?args$|^getopt\.(gnu_)?getopt$|^docopt\.docopt$/,
    weight: MAJOR,
    says: "parses the command line",
  },
]);
