import { Command, type ParseOptionsResult } from "commander";
import { printable } from "./terminal/print";

/** No argument can hold a NUL, so one that starts with it was marked here. */
const MARK = "\0";
/** Starts with a dash but has a space where a flag cannot, as "- [ ] task" does. */
const TEXT_WITH_DASH = /^-[^=]*\s/;

/** A command that takes the common flags, and reads markdown in an argument as text. */
export class HallCommand extends Command {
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
