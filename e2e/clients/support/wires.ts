/** What the scripted model can do in one answer. */
export type Step =
  | { say: string }
  | { shell: string }
  | { write: string; text: string }
  | { tool: string; input: object }
  | { delegate: string };

/** A request's body, which the wires read as each provider's API shapes it. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any
type Json = any;

/** One provider's streaming API, as far as a client uses it. */
export interface Wire {
  readonly path: RegExp;
  /** Undefined for a request on the side, such as for a title. */
  history(body: Json): Json[] | undefined;
  isFromModel(item: Json): boolean;
  isToolResult(item: Json): boolean;
  /** The server-sent events that carry a step. */
  events(step: Step, id: string, body: Json): Json[];
}

const anthropic: Wire = {
  path: /^\/v1\/messages(\?|$)/,
  history: (body) => (body.tools?.length ? body.messages : undefined),
  isFromModel: (item) => item.role === "assistant",
  isToolResult: (item) => item.content[0]?.type === "tool_result",
  events(step, id) {
    const use = (name: string, input: object) => ({
      block: { type: "tool_use", id: `toolu_${id}`, name, input: {} },
      delta: { type: "input_json_delta", partial_json: JSON.stringify(input) },
    });
    const { block, delta } = match(step, {
      say: (text) => ({ block: { type: "text", text: "" }, delta: { type: "text_delta", text } }),
      shell: (command) => use("Bash", { command }),
      write: (file_path, content) => use("Write", { file_path, content }),
      tool: (name, input) => use(`mcp__mycelium__${name}`, input),
      delegate: (prompt) => use("Agent", { description: "Help", prompt, run_in_background: false }),
    });
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: `msg_${id}`, role: "assistant", model: "scripted", content: [], usage };
    const stop_reason = "say" in step ? "end_turn" : "tool_use";
    return [
      { type: "message_start", message: { type: "message", ...message } },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason }, usage },
      { type: "message_stop" },
    ];
  },
};

const responses: Wire = {
  path: /^\/v1\/responses$/,
  history: (body) => (body.text?.format ? undefined : body.input),
  isFromModel: (item) => item.role === "assistant" || /_call$/.test(item.type),
  isToolResult: (item) => /_output$/.test(item.type),
  events(step, id) {
    const exec = (tool: string, input: unknown) => ({
      type: "custom_tool_call",
      call_id: `call_${id}`,
      name: "exec",
      input: `// @exec: {"yield_time_ms": 120000}\ntext(await tools.${tool}(${JSON.stringify(input)}))`,
    });
    const item = match(step, {
      say: (text) => ({
        type: "message",
        role: "assistant",
        content: [{ type: "output_text", text }],
      }),
      shell: (cmd) => exec("exec_command", { cmd, login: false, yield_time_ms: 30_000 }),
      write: (file, text) =>
        exec("apply_patch", `*** Begin Patch\n*** Add File: ${file}\n+${text}\n*** End Patch`),
      tool: (name, input) => exec(`mcp__mycelium__${name}`, input),
      delegate: (message) => ({
        type: "function_call",
        call_id: `call_${id}`,
        namespace: "collaboration",
        name: "spawn_agent",
        arguments: JSON.stringify({ task_name: "help", message, fork_turns: "none" }),
      }),
    });
    const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id, usage } },
    ];
  },
};

const gemini: Wire = {
  path: /:streamGenerateContent/,
  history: (body) => body.contents,
  isFromModel: (item) => item.role === "model",
  isToolResult: (item) => item.parts[0]?.functionResponse !== undefined,
  events(step, _, body) {
    const isSubAgent = JSON.stringify(body.tools ?? []).includes('"complete_task"');
    const call = (name: string, args: object) => ({ functionCall: { name, args } });
    const part = match(step, {
      say: (text) =>
        isSubAgent ? call("complete_task", { result: { response: text } }) : { text },
      shell: (command) => call("run_shell_command", { command }),
      write: (file_path, content) => call("write_file", { file_path, content }),
      tool: (name, input) => call(`mcp_mycelium_${name}`, input),
      delegate: (prompt) => call("invoke_agent", { agent_name: "generalist", prompt }),
    });
    return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
  },
};

/** Gemini CLI asks for its summaries without a stream. */
export const GEMINI_SUMMARY = JSON.stringify(gemini.events({ say: "Noted." }, "", {})[0]);

const chat: Wire = {
  path: /^\/v1\/chat\/completions$/,
  history: (body) => (body.tools?.length ? body.messages : undefined),
  isFromModel: (item) => item.role === "assistant",
  isToolResult: (item) => item.role === "tool",
  events(step, id) {
    const call = (name: string, input: object) => ({
      tool_calls: [
        { index: 0, id, type: "function", function: { name, arguments: JSON.stringify(input) } },
      ],
    });
    const delta = match(step, {
      say: (content) => ({ content }),
      shell: (command) => call("bash", { command, description: "Run" }),
      write: (filePath, content) => call("write", { filePath, content }),
      tool: (name, input) => call(`mycelium_${name}`, input),
      delegate: (prompt) => call("task", { description: "Help", prompt, subagent_type: "general" }),
    });
    const finish_reason = "say" in step ? "stop" : "tool_calls";
    return [
      { id, choices: [{ index: 0, delta }] },
      { id, choices: [{ index: 0, delta: {}, finish_reason }] },
    ];
  },
};

export const WIRES = [anthropic, responses, gemini, chat];

interface Cases {
  say(text: string): Json;
  shell(command: string): Json;
  write(file: string, text: string): Json;
  tool(name: string, input: object): Json;
  delegate(prompt: string): Json;
}

function match(step: Step, cases: Cases): Json {
  if ("say" in step) return cases.say(step.say);
  if ("shell" in step) return cases.shell(step.shell);
  if ("write" in step) return cases.write(step.write, step.text);
  return "tool" in step ? cases.tool(step.tool, step.input) : cases.delegate(step.delegate);
}
