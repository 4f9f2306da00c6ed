import { Command, type ParseOptionsResult } from "commander";
import { printable } from "@/lib/agent-clients/print";
import manifest from "@/package.json";

type Load = () => Promise<{ addTo(program: Command): void }>;

/** In the order of the help. Each is loaded only when it is run, or listed. */
const COMMANDS = new Map<string, Load>([
  ["up", () => import("./commands/up")],
  ["down", () => import("./commands/down")],
  ["doctor", () => import("./commands/doctor")],
  ["connect", () => import("./commands/connect")],
  ["catchup", () => import("./commands/catchup")],
  ["inbox", () => import("./commands/inbox")],
  ["ask", () => import("./commands/ask")],
  ["answer", () => import("./commands/answer")],
  ["digest", () => import("./commands/digest")],
  ["who", () => import("./commands/who")],
  ["declare", () => import("./commands/declare")],
  ["forecast", () => import("./commands/forecast")],
  ["peek", () => import("./commands/peek")],
  ["sync", () => import("./commands/sync")],
  ["land", () => import("./commands/land")],
  ["watch", () => import("./commands/watch")],
  ["room", () => import("./commands/room")],
  ["memory", () => import("./commands/memory")],
  ["graph", () => import("./commands/graph")],
  ["plan", () => import("./commands/plan")],
  ["event", () => import("./commands/event")],
  ["session", () => import("./commands/session")],
  ["negotiate", () => import("./commands/negotiate")],
  ["table", () => import("./commands/table")],
  ["alliance", () => import("./commands/alliance")],
  ["token", () => import("./commands/token")],
  ["config", () => import("./commands/config")],
  ["backup", () => import("./commands/backup")],
  ["restore", () => import("./commands/restore")],
  ["recover", () => import("./commands/recover")],
  ["demo", () => import("./commands/demo")],
  ["mcp", () => import("./commands/mcp")],
  ["hook", () => import("./commands/hook")],
]);

export async function createProgram(firstArgument = ""): Promise<Command> {
  const program = new HallCommand("mycelium")
    .description("Shared memory, one plan and a way to decide, for agents and their people.")
    .version(manifest.version, "-V, --version", "show the version");

  const named = COMMANDS.get(firstArgument);
  for (const load of named ? [named] : COMMANDS.values()) (await load()).addTo(program);
  return program;
}

/** No argument can hold a NUL, so one that starts with it was marked here. */
const MARK = "\0";
/** Starts with a dash but has a space where a flag cannot, as "- [ ] task" does. */
const TEXT_WITH_DASH = /^-[^=]*\s/;

/** A command that takes the common flags, and reads markdown in an argument as text. */
class HallCommand extends Command {
  constructor(name?: string) {
    super(name);
    this.enablePositionalOptions()
      .exitOverride()
      .configureOutput({ outputError: (text, write) => write(printable(text)) })
      .configureHelp({
        subcommandTerm: (command) =>
          `${command.name()} ${command.usage().replace(/\[(options|command)\] ?/g, "")}`.trim(),
      })
      .optionsGroup("Common options:")
      .option("-r, --room <name>", "the room; else MYCELIUM_ROOM, else the one from `room use`")
      .option("-H, --handle <name>", "act as this agent; else MYCELIUM_AGENT_HANDLE")
      .option("--json", "print the result as one line of JSON")
      .helpOption("-h, --help", "show this help")
      .optionsGroup("Options:")
      .showHelpAfterError("Add --help to see how this command is used.");
  }

  override createCommand(name?: string): HallCommand {
    return new HallCommand(name);
  }

  override parseOptions(args: string[]): ParseOptionsResult {
    const marked = args.map((arg, index) =>
      TEXT_WITH_DASH.test(arg) && !this.takesValue(args[index - 1]) ? MARK + arg : arg,
    );
    const { operands, unknown } = super.parseOptions(marked);
    const unmark = (arg: string): string => arg.replace(MARK, "");
    return { operands: operands.map(unmark), unknown: unknown.map(unmark) };
  }

  private takesValue(flag = ""): boolean {
    return this.options.some(
      ({ required, short, long }) => required && [short, long].includes(flag),
    );
  }
}
