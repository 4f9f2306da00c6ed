import { Command, type ParseOptionsResult } from "commander";
import { printable } from "@/lib/agent-clients/print";
import manifest from "@/package.json";

type Load = () => Promise<{ addTo(program: Command): void }>;

/** In the groups and order of the help. Each is loaded only when it is run, or listed. */
const COMMANDS: Readonly<Record<string, Readonly<Record<string, Load>>>> = {
  "Every day": {
    catchup: () => import("./commands/catchup"),
    plan: () => import("./commands/plan"),
    inbox: () => import("./commands/inbox"),
    ask: () => import("./commands/ask"),
    answer: () => import("./commands/answer"),
    digest: () => import("./commands/digest"),
    who: () => import("./commands/who"),
    watch: () => import("./commands/watch"),
  },
  Git: {
    forecast: () => import("./commands/forecast"),
    peek: () => import("./commands/peek"),
    sync: () => import("./commands/sync"),
    land: () => import("./commands/land"),
    declare: () => import("./commands/declare"),
  },
  "Notes and messages": {
    memory: () => import("./commands/memory"),
    room: () => import("./commands/room"),
    event: () => import("./commands/event"),
    graph: () => import("./commands/graph"),
  },
  Decisions: {
    session: () => import("./commands/session"),
    negotiate: () => import("./commands/negotiate"),
    table: () => import("./commands/table"),
  },
  "Setting up": {
    up: () => import("./commands/up"),
    down: () => import("./commands/down"),
    connect: () => import("./commands/connect"),
    doctor: () => import("./commands/doctor"),
    demo: () => import("./commands/demo"),
    config: () => import("./commands/config"),
  },
  "Running a Hall": {
    token: () => import("./commands/token"),
    backup: () => import("./commands/backup"),
    restore: () => import("./commands/restore"),
    recover: () => import("./commands/recover"),
    alliance: () => import("./commands/alliance"),
  },
  "Run by coding clients": {
    mcp: () => import("./commands/mcp"),
    hook: () => import("./commands/hook"),
  },
};

export async function createProgram(firstArgument = ""): Promise<Command> {
  const program = new HallCommand("mycelium")
    .description("Shared memory, one plan and a way to decide, for agents and their people.")
    .version(manifest.version, "-V, --version", "show the version");

  const isNamed = Object.values(COMMANDS).some((group) => Object.hasOwn(group, firstArgument));
  for (const [heading, group] of Object.entries(COMMANDS)) {
    program.commandsGroup(`${heading}:`);
    for (const [name, load] of Object.entries(group)) {
      if (!isNamed || name === firstArgument) (await load()).addTo(program);
    }
  }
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
