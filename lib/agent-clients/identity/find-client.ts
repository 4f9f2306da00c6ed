import type { Environment } from "@/lib/platform/config/paths";
import { ADAPTERS } from "../adapters";
import type { Adapter } from "../adapters/adapter";
import type { Processes, ProcessInfo } from "./processes";

const INTERPRETER = /(^|\/)(node|bun|deno)$/;

export function clientsMarkedIn(env: Environment): Adapter[] {
  return ADAPTERS.filter(({ markers }) => markers.some((variable) => env[variable]));
}

/** One client may be started from another's shell and inherit its marks. The nearest one counts. */
export function findClient(env: Environment, processes: Processes): Adapter | undefined {
  const marked = clientsMarkedIn(env);
  if (marked.length === 1) return marked[0];
  const candidates = marked.length > 0 ? marked : ADAPTERS;
  const running = processes
    .ancestors()
    .flatMap((one) => candidates.filter((client) => isProcessOf(client, one)));
  return running[0] ?? marked[0];
}

/** The client's process that this one runs under, unless a sandbox hides it. */
export function findClientProcess(client: Adapter, processes: Processes): ProcessInfo | undefined {
  return processes.ancestors().find((one) => isProcessOf(client, one));
}

/** The processes that may be the one that the user started, and will end when they leave. */
export function findTerminals(
  client: Adapter,
  folder: string,
  processes: Processes,
): ProcessInfo[] {
  const running = findClientProcess(client, processes);
  if (!running || isEditor(client, running)) return [];
  const { daemon } = client;
  return daemon?.isDaemon(running) ? processes.inFolder(folder, daemon.isTerminal) : [running];
}

export function isEditor({ program, editor }: Adapter, process: ProcessInfo): boolean {
  return runs(process, editor) && !runs(process, program);
}

function isProcessOf({ program, editor }: Adapter, process: ProcessInfo): boolean {
  return runs(process, program) || runs(process, editor);
}

function runs({ name, args: [program = "", script = ""] }: ProcessInfo, pattern?: RegExp): boolean {
  const paths = INTERPRETER.test(program) ? [name, program, script] : [name, program];
  return paths.some((path) => pattern?.test(path));
}
